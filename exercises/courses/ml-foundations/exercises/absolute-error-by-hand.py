import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference


def shown(make, label, area, rent, w, b):
    residuals = rent - (w * area + b)
    return make(label, area, rent, w, b).keep(
        predicted=w * area + b, residuals=residuals, total=np.abs(residuals).sum()
    )


def cases(rng):
    yield shown(example, "the Lagos flats", *dataset("lagos").columns("area", "rent"), 4000, 24000)
    area = np.sort(rng.choice(range(30, 120, 10), 4, replace=False))
    w, b = rng.integers(7, 11) * 500, rng.integers(2, 7) * 5000
    misses = rng.integers(1, 13, 4) * 1000 * rng.permutation([1, -1, *rng.choice([1, -1], 2)])
    yield shown(drawn, "four other flats", area, w * area + b + misses, w, b)


@reference
def error(area, rent, w, b):
    return np.abs(rent - (w * area + b)).mean()


@mistake("signed-errors", "Your misses above the line cancel those below it. Drop each sign before you add.")
def signs_kept(area, rent, w, b):
    mean = (rent - (w * area + b)).mean()
    return any_of([mean, -mean])


@mistake("sum-not-mean", "That is the total of the misses. Divide by the number of flats.")
def total(area, rent, w, b):
    return error(area, rent, w, b) * len(area)
