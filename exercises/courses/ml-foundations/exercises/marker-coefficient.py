import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    x, marker, y = dataset("ten-months").columns("nakshatra", "sharad", "vasant")
    intercept, slope, shift = np.linalg.lstsq(np.c_[np.ones(len(x)), x, marker], y)[0].round(9)
    yield example("the ten months", 1, intercept + slope, intercept + slope + shift)
    unmarked = rng.integers(5, 90) / 10
    yield drawn(
        "another model",
        rng.integers(1, 6),
        unmarked,
        unmarked + rng.choice([-1, 1]) * rng.integers(8, 60) / 10,
    )


@reference
def coefficient(x, unmarked, marked):
    return marked - unmarked


@mistake("difference-reversed", "That has the wrong sign. Measure the change as the marker goes from 0 to 1.")
def reversed_difference(x, unmarked, marked):
    return unmarked - marked


@mistake(
    "whole-prediction", "That is the whole prediction for a marked month. The coefficient is only the change."
)
def prediction(x, unmarked, marked):
    return marked
