import numpy as np
from fitmark import Fit, dataset, drawn, example, mistake, reference


def cases(rng):
    months = dataset("ten-months")
    X = np.column_stack(months.columns("nakshatra", "chandana"))
    yield example("the ten months, with penalty 1", X, months["vasant"], 1.0)
    for rows, columns in ((6, 2), (25, 3), (200, 5)):
        X = rng.normal(rng.uniform(-2, 2, columns), rng.uniform(0.7, 2.5, columns), (rows, columns)).round(2)
        weights = rng.uniform(1, 4, columns) * rng.choice([-1, 1], columns)
        y = (X @ weights + rng.uniform(40, 80) + rng.normal(0, 1, rows)).round(2)
        yield drawn(f"{rows} rows of {columns} features", X, y, round(rng.uniform(2, 20), 1))


def plot(rows, intercept, coefficients):
    return Fit(rows.X[:, 0], rows.y, rows.X @ coefficients + intercept, "first feature", "y", line=False)


def solve(X, y, penalty):
    return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)


# The absolute tolerance lets three decimals pass always, and two never.
@reference(returns="intercept, coefficients", absolute=5.1e-4, plot=plot)
def ridge(X, y, penalty):
    coefficients = solve(X - X.mean(axis=0), y - y.mean(), penalty)
    return y.mean() - X.mean(axis=0) @ coefficients, coefficients


@mistake(
    "penalised-intercept",
    "Your penalty pulls the intercept towards zero too. It should act on the weights alone.",
)
def penalise_everything(X, y, penalty):
    numbers = solve(np.column_stack([np.ones(len(X)), X]), y, penalty)
    return numbers[0], numbers[1:]


@mistake(
    "penalty-ignored",
    "`penalty` has no effect on your fit. Use the value that your function is given. A lower squared error "
    "is not better here, because the penalty counts too.",
)
def least_squares(X, y, penalty):
    return ridge(X, y, 0)


@mistake(
    "penalty-times-n",
    "Your penalty is too strong by the number of rows. It is added to the sum of squared errors, not to "
    "their mean.",
)
def against_the_mean(X, y, penalty):
    return ridge(X, y, penalty * len(X))


@mistake("penalty-ignored")
def default_penalty(X, y, penalty):
    return ridge(X, y, 1)


@mistake("no-intercept", "Your fit has no intercept. It needs one, which the penalty leaves alone.")
def through_zero(X, y, penalty):
    return 0.0, solve(X, y, penalty)
