import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    houses = dataset("six-houses").columns("size", "price")
    yield example("the six houses, with w = 3 and b = 40", *houses, 3.0, 40.0)
    for n in (4, 12, 200):
        size = rng.uniform(40, 160, n).round()
        w, b = rng.integers(15, 50) / 10, float(rng.integers(10, 120))
        yield drawn(f"{n} houses", size, (w * size + b + rng.normal(0, 15, n)).round(), w, b)


@reference
def residuals(size, price, w, b):
    return price - (w * size + b)


@mistake("sign-reversed", "Every sign is reversed. A residual is the true price minus the prediction.")
def prediction_first(size, price, w, b):
    return -residuals(size, price, w, b)


@mistake("signs-dropped", "Keep the signs. They say whether a house is above the line or below it.")
def sizes_only(size, price, w, b):
    return np.abs(residuals(size, price, w, b))


@mistake("missing-brackets", "`b` is being added to the price. Subtract the whole of `(w * size + b)`.")
def without_brackets(size, price, w, b):
    return price - w * size + b


@mistake("predictions-returned", "Those are the predictions. Subtract them from the true prices.")
def predictions(size, price, w, b):
    return w * size + b
