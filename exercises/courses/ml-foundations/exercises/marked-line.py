import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    x, marker, y = dataset("ten-months").columns("nakshatra", "sharad", "vasant")
    numbers = np.linalg.lstsq(np.c_[np.ones(len(x)), x, marker, marker * x], y)[0].round(9)
    yield example("the ten months", *numbers, 6)
    changes = rng.integers(3, 30, 2) * rng.choice([-1, 1], 2) / 10
    yield drawn("another model", *rng.integers(5, 40, 2) / 10, *changes, rng.integers(2, 9))


def line(intercept, slope, x):
    return float(intercept), float(slope), float(intercept + slope * x)


@reference(returns="intercept, slope, prediction")
def marked_line(b, w_x, w_marker, w_both, x):
    return line(b + w_marker, w_x + w_both, x)


@mistake("unmarked-line", "That is the line for unmarked months. With the marker at 1, two more terms count.")
def unmarked(b, w_x, w_marker, w_both, x):
    return line(b, w_x, x)


@mistake("changes-only", "Those two coefficients are changes to the unmarked line. Add them to its numbers.")
def changes(b, w_x, w_marker, w_both, x):
    return line(w_marker, w_both, x)


@mistake(
    "no-interaction", "You moved the intercept but kept the slope. The interaction changes the slope too."
)
def parallel(b, w_x, w_marker, w_both, x):
    return line(b + w_marker, w_x, x)
