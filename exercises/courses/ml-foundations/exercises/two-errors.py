import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def houses(rows):
    return np.column_stack(rows.columns("size", "bedrooms", "age")), rows["price"]


def cases(rng):
    yield example(
        "the generated houses", *houses(dataset("houses-train")), *houses(dataset("houses-held-out"))
    )
    for known, unseen, columns in ((7, 5, 2), (25, 40, 4), (120, 60, 3)):
        X = rng.uniform(0, 20, (known + unseen, columns)).round(1)
        y = (X @ rng.uniform(-4, 6, columns) + rng.normal(150, 12, len(X))).round(1)
        yield drawn(
            f"{known} training rows and {unseen} held out", X[:known], y[:known], X[known:], y[known:]
        )


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def residuals(X_fit, y_fit, *sets, columns=with_ones):
    weights = np.linalg.lstsq(columns(X_fit), y_fit)[0]
    return [y - columns(X) @ weights for X, y in ((X_fit, y_fit), *sets)]


def mean_sizes(misses):
    return tuple(np.abs(each).mean() for each in misses)


@reference(returns="training_error, held_out_error")
def two_errors(X_train, y_train, X_held, y_held):
    return mean_sizes(residuals(X_train, y_train, (X_held, y_held)))


@mistake(
    "fitted-on-held-out",
    "You fitted again on the held-out rows, so they are no longer unseen. Fit once, on the training rows.",
)
def fitted_twice(X_train, y_train, X_held, y_held):
    return mean_sizes(residuals(X_train, y_train) + residuals(X_held, y_held))


@mistake(
    "no-intercept",
    "Your model has no intercept. `LinearRegression()` adds one; `lstsq` needs a column of ones.",
)
def through_zero(X_train, y_train, X_held, y_held):
    return mean_sizes(residuals(X_train, y_train, (X_held, y_held), columns=np.asarray))


@mistake("squared-errors", "Those are mean squared errors. Take the size of each miss with `np.abs`.")
def squared(X_train, y_train, X_held, y_held):
    return mean_sizes(each**2 for each in residuals(X_train, y_train, (X_held, y_held)))


@mistake("swapped-order", "Both numbers are right, but the training error should come first.")
def swapped(*arrays):
    return two_errors(*arrays)[::-1]
