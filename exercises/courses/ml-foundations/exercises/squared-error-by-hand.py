import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def shown(make, label, residuals):
    squares = residuals**2
    return make(label, residuals).keep(
        squares=squares,
        total=squares.sum(),
        rounded=round(squares.mean(), 2),
        share=squares.max() / squares.sum(),
    )


def cases(rng):
    size, price = dataset("six-houses").columns("size", "price")
    yield shown(example, "the first agent's line", price - (3 * size + 40))
    sizes = [*rng.integers(0, 9, 5), rng.integers(10, 16)]
    yield shown(drawn, "another line", rng.permutation(sizes) * rng.permutation([1, 1, 1, -1, -1, -1]))


@reference
def error(residuals):
    return (residuals**2).mean()


@mistake("sum-not-mean", "That is the sum of the squares. Divide by the number of houses.")
def total(residuals):
    return (residuals**2).sum()


@mistake("squared-too-late", "You averaged and then squared. Square each residual first.")
def square_of_mean(residuals):
    return residuals.mean() ** 2


@mistake("squared-too-late")
def square_of_mean_size(residuals):
    return np.abs(residuals).mean() ** 2


@mistake("absolute-errors", "That is the mean absolute error. This loss squares each residual.")
def absolute(residuals):
    return np.abs(residuals).mean()


@mistake("root-taken", "You took a square root at the end. The mean squared error stops at the average.")
def root(residuals):
    return error(residuals) ** 0.5
