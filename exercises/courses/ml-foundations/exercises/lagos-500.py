import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the lesson's line", 4000, 20000, 500)
    yield drawn(
        "another line", rng.integers(36, 46) * 100, rng.integers(3, 9) * 5000, rng.integers(5, 15) * 50
    )


@reference
def rent(w, b, area):
    return w * area + b


@mistake("no-offset", "That is w times the area. Add b, the base rent, too.")
def without_offset(w, b, area):
    return w * area


@mistake(
    "least-squares-line", "That is what the least-squares line predicts. Use the w and b in the question."
)
def by_least_squares(w, b, area):
    return np.polyval(np.polyfit(*dataset("lagos").columns("area", "rent"), 1), area)
