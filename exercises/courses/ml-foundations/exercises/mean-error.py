import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    yield example("the Lagos flats, with w = 4000 and b = 20000", area, rent, 4000.0, 20000.0)
    yield example("the Lagos flats, with errors of both signs", area, rent, 4000.0, 25000.0)
    for n in (5, 30, 400):
        area = rng.uniform(25, 140, n).round()
        w, b = rng.uniform(2e3, 6e3), rng.uniform(1e4, 6e4)
        rent = (w * area + b + rng.normal(0, 2e4, n)).round(-2)
        yield drawn(f"{n} flats", area, rent, round(w, -2), round(b, -3))


@reference
def mean_error(area, rent, w, b):
    return np.abs(rent - (w * area + b)).mean()


@mistake(
    "signed-errors", "Your misses above the line cancel those below it. Drop each sign before you average."
)
def true_minus_predicted(area, rent, w, b):
    return (rent - (w * area + b)).mean()


@mistake("signed-errors")
def predicted_minus_true(area, rent, w, b):
    return -true_minus_predicted(area, rent, w, b)


@mistake("signed-errors")
def sign_dropped_too_late(area, rent, w, b):
    return abs(true_minus_predicted(area, rent, w, b))


@mistake(
    "sum-not-mean", "That is the total error, which grows with every flat. Divide by the number of flats."
)
def total(area, rent, w, b):
    return mean_error(area, rent, w, b) * len(area)


@mistake("squared-errors", "You have squared the errors. This loss takes their absolute values.")
def mean_square(area, rent, w, b):
    return ((rent - (w * area + b)) ** 2).mean()


@mistake("squared-errors")
def root_mean_square(area, rent, w, b):
    return mean_square(area, rent, w, b) ** 0.5


@mistake("squared-errors")
def sum_of_squares(area, rent, w, b):
    return mean_square(area, rent, w, b) * len(area)


@mistake("signed-errors")
def signed_total(area, rent, w, b):
    total = true_minus_predicted(area, rent, w, b) * len(area)
    return any_of([total, -total])


@mistake("missing-brackets", "`rent - w * area + b` adds b. Subtract the whole prediction, `(w * area + b)`.")
def b_added(area, rent, w, b):
    return mean_error(area, rent, w, -b)
