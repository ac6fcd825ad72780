import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference, tied_best


def cases(rng):
    houses = dataset("six-houses").columns("size", "price")
    yield example("the six houses and three guesses", *houses, [(3.0, 40.0), (3.5, 10.0), (2.0, 120.0)])
    for n, count in ((5, 4), (12, 6), (60, 9)):
        size = rng.uniform(40, 160, n).round()
        w, b = rng.integers(20, 45) / 10, float(rng.integers(20, 90))
        price = (w * size + b + rng.normal(0, 3, n)).round()
        # A few dear houses, so that one guess suits the absolute error and another the squared error.
        price[rng.choice(n, n // 4, replace=False)] += 100
        others = [
            (round(w + rng.uniform(-1, 1), 1), b + int(rng.integers(-20, 60))) for _ in range(count - 2)
        ]
        guesses = [(w, b), (w, b + 22), *others]
        yield drawn(
            f"{n} houses and {count} guesses", size, price, [guesses[i] for i in rng.permutation(count)]
        )


def residuals(size, price, guesses):
    return np.array([price - (w * size + b) for w, b in guesses])


def chosen(guesses, losses, lowest=True):
    return any_of(tied_best(dict(zip(map(tuple, guesses), losses, strict=True)), lowest=lowest))


@reference
def score_guesses(size, price, guesses):
    return (residuals(size, price, guesses) ** 2).mean(axis=1)


@mistake("absolute-errors", "Those are mean absolute errors. Square each residual instead.")
def absolute(size, price, guesses):
    return np.abs(residuals(size, price, guesses)).mean(axis=1)


@mistake("sum-not-mean", "Those are sums of squares. Divide each by the number of houses.")
def totals(size, price, guesses):
    return score_guesses(size, price, guesses) * len(size)


@reference(returns="w, b")
def best_guess(size, price, guesses):
    return chosen(guesses, score_guesses(size, price, guesses))


@mistake("highest-loss", "That is the guess with the highest loss. For a loss, lower is better.")
def worst(size, price, guesses):
    return chosen(guesses, score_guesses(size, price, guesses), lowest=False)


@mistake(
    "absolute-errors", "You choose by mean absolute error, which can prefer another line. Use the squares."
)
def by_absolute_error(size, price, guesses):
    return chosen(guesses, absolute(size, price, guesses))


@mistake("first-guess", "You return the first guess, whatever its loss. Find where the lowest loss is.")
def first(size, price, guesses):
    return tuple(guesses[0])
