from fitmark import drawn, example, mistake, reference


def cases(rng):
    yield example("the lesson's grid", 10, 3, 5)
    yield drawn("another grid", rng.integers(5, 21), rng.integers(2, 5), rng.choice([3, 4, 5, 10]))


@reference(returns="fits, with_folds")
def count(ks, metrics, folds):
    return ks * metrics, ks * metrics * folds


@mistake(
    "added-not-multiplied", "You added the two lists. A grid tries every k with every distance, so multiply."
)
def added(ks, metrics, folds):
    return ks + metrics, (ks + metrics) * folds


@mistake(
    "one-fold-short", "Each of the {{ folds }} folds takes a turn at being held out, and each turn is a fit."
)
def one_short(ks, metrics, folds):
    return ks * metrics, ks * metrics * (folds - 1)
