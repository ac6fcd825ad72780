import numpy as np
from fitmark import dataset, drawn, example, forbid, mistake, reference

forbid("sklearn")


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    yield example("the Lagos flats, with w = 4000 and b = 24000", area, rent, 4000.0, 24000.0)
    for n in (5, 30, 400):
        area = rng.uniform(25, 140, n).round()
        w, b = rng.uniform(2e3, 6e3), rng.uniform(3e4, 6e4)
        rent = (w * area + b + rng.normal(0, 2e4, n)).round(-2)
        yield drawn(f"{n} flats", area, rent, round(w, -2), round(b, -3))


@reference
def squared_error(area, rent, w, b):
    return ((rent - (w * area + b)) ** 2).mean()


@mistake("sum-not-mean", "That is the sum of the squares. Divide by the number of flats.")
def total(area, rent, w, b):
    return squared_error(area, rent, w, b) * len(area)


@mistake("squared-too-late", "You average and then square. Square each residual first.")
def square_of_mean(area, rent, w, b):
    return (rent - (w * area + b)).mean() ** 2


@mistake("squared-too-late")
def square_of_mean_size(area, rent, w, b):
    return absolute(area, rent, w, b) ** 2


@mistake("absolute-errors", "That is the mean absolute error. This loss squares each residual.")
def absolute(area, rent, w, b):
    return np.abs(rent - (w * area + b)).mean()


@mistake("root-taken", "You take a square root at the end. The mean squared error stops at the average.")
def root(area, rent, w, b):
    return squared_error(area, rent, w, b) ** 0.5


@mistake("doubled", "`* 2` doubles the residuals. To square them, write `** 2`.")
def doubled(area, rent, w, b):
    return 2 * (rent - (w * area + b)).mean()
