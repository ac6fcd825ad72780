"""Warm parents come in three weights, because a fork costs more the more its parent holds."""

import re
from enum import IntEnum


class Weight(IntEnum):
    NUMPY = 0
    PANDAS = 1
    FULL = 2  # With SciPy, scikit-learn and Matplotlib.


NEEDS_FULL = re.compile(r"sklearn|scipy|matplotlib|pylab|\.(?:plot|hist|boxplot)\b")


def weight_for(source: str) -> Weight:
    """A wrong guess only costs time: any child can import any of the libraries."""
    if NEEDS_FULL.search(source):
        return Weight.FULL
    return Weight.PANDAS if "pandas" in source else Weight.NUMPY
