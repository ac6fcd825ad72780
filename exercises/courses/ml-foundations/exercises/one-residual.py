from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    size, price = dataset("six-houses").columns("size", "price")
    yield example("the largest house", 3, 40, size[-1], price[-1]).keep(side="above")
    w, b, size = rng.integers(4, 9) / 2, rng.integers(2, 13) * 5, rng.integers(25, 60) * 2
    miss = rng.choice([-1, 1]) * rng.integers(3, 25)
    yield drawn("another house", w, b, size, w * size + b + miss).keep(side="above" if miss > 0 else "below")


@reference(returns="predicted, residual")
def worked(w, b, size, price):
    return w * size + b, price - (w * size + b)


@mistake("sign-reversed", "You subtracted the wrong way round. A residual is the truth minus the prediction.")
def prediction_first(w, b, size, price):
    return w * size + b, w * size + b - price


@mistake("no-offset", "Your prediction leaves out b. The subtraction after it is sound.")
def without_offset(w, b, size, price):
    return worked(w, 0, size, price)
