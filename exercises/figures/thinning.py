"""Choose which rows of a big dataset to draw. Fits and measures always use every row."""

import numpy as np

from grading.values.types import Array

MOST_POINTS = 400


def spread(count: int, most: int) -> Array:
    """At most `most` of the indices below `count`, evenly spaced, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def rows_to_draw(count: int, most: int = MOST_POINTS) -> Array:
    """The same rows every time. Even steps would miss a pattern that repeats, such as alternating labels."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def rows_label(label: str, drawn: Array, count: int) -> str:
    return label if len(drawn) == count else f"{label} ({len(drawn):,} of {count:,} drawn)"
