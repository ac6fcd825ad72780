import numpy as np
from fitmark import Fit, dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the ten months", *dataset("ten-months").columns("nakshatra", "sharad", "vasant"))
    for rows in (8, 30, 200):
        x, marker = rng.uniform(-10, 12, rows).round(1), rng.permutation(np.arange(rows) % 2).astype(float)
        numbers = rng.uniform(1, 5, 4) * rng.choice([-1, 1], 4)
        y = columns(x, marker) @ numbers + rng.normal(0, 2, rows)
        yield drawn(f"{rows} months", x, marker, y.round(1))


def columns(x, marker):
    return np.column_stack([np.ones(len(x)), x, marker, marker * x])


def plot(months, *numbers):
    return Fit(months.x, months.y, columns(months.x, months.marker) @ numbers, line=False)


@reference(returns="b, w_x, w_marker, w_both", plot=plot)
def fit_interaction(x, marker, y):
    return tuple(np.linalg.lstsq(columns(x, marker), y)[0])


@mistake(
    "added-not-multiplied",
    "Your last column is `marker + x`, which tells the model nothing new. Multiply them.",
)
def summed(x, marker, y):
    return tuple(np.linalg.lstsq(np.column_stack([np.ones(len(x)), x, marker, marker + x]), y)[0])


@mistake("intercept-last", "Those are the right numbers, but the intercept should come first.")
def ones_last(x, marker, y):
    return tuple(np.roll(fit_interaction(x, marker, y), -1))


@mistake(
    "two-lines",
    "You return the marked months' own line. `w_marker` and `w_both` are its changes from the other.",
)
def separate_lines(x, marker, y):
    b, w_x, w_marker, w_both = fit_interaction(x, marker, y)
    return b, w_x, b + w_marker, w_x + w_both


@mistake(
    "intercept-twice",
    "Your intercept is 0. `LinearRegression` keeps its own in `intercept_`, and ignores a column of ones.",
)
def ones_and_intercept(x, marker, y):
    return 0.0, *fit_interaction(x, marker, y)[1:]
