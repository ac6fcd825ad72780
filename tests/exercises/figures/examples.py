"""The built-in course's datasets, a few generated ones, and a declaration of each family."""

from pathlib import Path

import numpy as np
from hypothesis import settings

import exercises
from exercises.datasets import read_dataset
from exercises.figures import read_figure
from grading.values.types import Table

seeded = settings(derandomize=True, deadline=None, max_examples=40)

DATA = Path(exercises.__file__).parent / "courses/ml-foundations/data"


def table(**columns):
    return Table({name: np.array(values) for name, values in columns.items()})


def two_classes(count, seed):
    rng = np.random.default_rng(seed)
    label = rng.integers(0, 2, count)
    return table(a=rng.normal(label), b=rng.normal(-label), label=label)


def flats(count):
    rng = np.random.default_rng(0)
    area = rng.uniform(20, 220, count)
    return table(area=area, rent=4000 * np.minimum(area, 120) + rng.normal(2e4, 2e4, count))


DATASETS = {
    name: read_dataset((DATA / f"{name}.csv").read_bytes())
    for name in ("anscombe", "lagos", "six-houses", "ten-months")
} | {"training": two_classes(120, 1), "validation": two_classes(60, 2), "flats": flats(50_000)}


def steps(first, to, step=1, **more):
    return {"from": first, "to": to, "step": step, **more}


MONTHS = {"data": "ten-months", "y": "vasant"}
EXAMPLES = {
    "line": {"data": "lagos", "x": "area", "y": "rent", "w": steps(3000, 5000, 250), "b": steps(0, 4e4, 5e3)},
    "least-squares": MONTHS | {"x": "nakshatra", "degree": steps(0, 6), "penalty": {"values": [0, 1, 100]}},
    "ridge": MONTHS | {"features": ["nakshatra", "chandana"], "penalty": {"values": [0, 1, 100]}},
    "threshold": MONTHS | {"x": "nakshatra", "threshold": steps(0, 1, 0.05)},
    "neighbours": {
        "data": "training",
        "held_out": "validation",
        "features": ["a", "b"],
        "y": "label",
        "k": steps(1, 20),
    },
}


def figure(model, datasets=None, **changes):
    """The family's example with some keys changed. None removes a key."""
    declaration = {"model": model, "caption": "A caption.", **EXAMPLES.get(model, {}), **changes}
    kept = {key: value for key, value in declaration.items() if value is not None}
    return read_figure(kept, DATASETS | (datasets or {}))


def readout(shown, positions=None):
    return dict(shown.frame(positions).readout)
