"""Reasons for a miss that hold in any exercise, for when no named mistake fits."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from grading.engine.reference import Part
from grading.values.compare import leaves, numbers_in
from grading.values.shape import Misfit
from grading.values.show import number
from grading.values.types import Array, alternatives

NEARLY = 100  # Tolerances.
DIGITS = range(7)
MOST_LOST_BY_ROUNDING = 0.05  # Any coarser, and unrelated answers would round to the same number.
MOST_OUTPUTS_TO_REORDER = 4
MOST_ROWS = 999


class Miss(NamedTuple):
    """An answer, already in the expected shape, beside the expected value."""

    yours: Any
    right: Any


def is_constant(part: Part, misses: list[Miss]) -> bool:
    """Whether the answers stay the same while the right ones vary."""
    first, *others = misses
    return (
        bool(others)
        and all(part.comparison.matches(other.yours, first.yours, part.scale, 1e-6) for other in others)
        and not all(part.comparison.matches(other.right, first.right, part.scale) for other in others)
    )


def are_rounded(part: Part, values: list[Any], targets: list[Any]) -> bool:
    """Whether each value is its target with some of its numbers rounded."""

    def is_rounded(value: Any, target: Any) -> bool:
        try:
            yours, right = numbers_in(part.comparison.conform(value, target)), numbers_in(target)
        except Misfit:
            return False
        with np.errstate(all="ignore"):
            roundings = [right, *(right.round(digits) for digits in DIGITS)]
            explained = np.isclose(yours, roundings, 1e-9, 0).any(axis=0)
            return bool(len(right) and (explained & np.isclose(yours, right, MOST_LOST_BY_ROUNDING, 0)).all())

    return all(
        any(is_rounded(value, answer) for answer in alternatives(target))
        for value, target in zip(values, targets, strict=True)
    )


def are_reordered(part: Part, value: Any, expected: Any) -> bool:
    """For outputs of unlike shapes, which in another order cannot be compared at all."""
    count = len(part.comparison.names)
    return (
        isinstance(value, tuple | list)
        and 1 < len(value) == count <= MOST_OUTPUTS_TO_REORDER
        and not part.script
        and any(part.comparison.matches(order, expected, part.scale) for order in permutations(value))
    )


def general_reason(part: Part, misses: list[Miss]) -> str | None:
    """A pattern must hold on every miss, so that it is more than a coincidence."""
    return numeric_reason(part, misses) or partly_right(part, misses)


@np.errstate(all="ignore")
def numeric_reason(part: Part, misses: list[Miss]) -> str | None:
    pairs = [(numbers_in(yours), numbers_in(right)) for yours, right in misses]
    if not all(len(right) and len(yours) == len(right) for yours, right in pairs):
        return None

    def always(change: Callable[[Array, Array], Array]) -> bool:
        slack = part.comparison.relative or 1e-9
        return all(np.allclose(yours, change(yours, right), slack, 0) for yours, right in pairs)

    if always(lambda yours, right: right):
        return None  # What is wrong is not a number.
    if always(lambda yours, right: np.sort(right)[np.argsort(np.argsort(yours))]):
        names = part.comparison.names
        wanted = (
            f"Return ({', '.join(names)})." if len(names) == len(pairs[0][1]) else "Check what you sort by."
        )
        return f"You have the right numbers, in another order. {wanted}"
    if not any(yours.any() for yours, _ in pairs):
        return "All that you give is 0. Is a placeholder still there, where a calculation should be?"
    if always(lambda yours, right: -right):
        return "Your numbers have the right size and the wrong sign. Is a subtraction the wrong way round?"
    for digits in DIGITS:
        if all(np.allclose(yours, right.round(digits), 1e-12, 0) for yours, right in pairs):
            return "Your answer is the right one, rounded. Return it without rounding."
    if all(np.array_equal(yours, np.trunc(right)) for yours, right in pairs):
        return "Your answer has lost its decimals. Look for `int(...)`, `//`, or an array of integers."
    first_yours, first_right = pairs[0]
    largest = np.abs(first_right).argmax()
    factor, shift = first_yours[largest] / first_right[largest], first_yours[largest] - first_right[largest]
    if sum(len(right) for _, right in pairs) > 1:
        if factor and np.isfinite(factor) and always(lambda yours, right: right * factor):
            times = number(float(f"{factor:.4g}"))
            return f"Your answer is always {times} times the expected one. Look for a factor, or a unit."
        if all(np.allclose(yours - right, shift, 1e-6, 0) for yours, right in pairs):
            off = f"{number(abs(shift))} too {'high' if shift > 0 else 'low'}"
            return f"Your answer is always {off}. Look at what you add or subtract."
    are_whole = all(np.array_equal(right, right.round()) for _, right in pairs)  # So hardly means.
    if not are_whole and all(len(right) == 1 and is_a_count(yours[0] / right[0]) for yours, right in pairs):
        return "Your answer is a whole number of times too large. Is it a total, where a mean is wanted?"
    if all(np.allclose(yours, right, NEARLY * part.comparison.relative, 0) for yours, right in pairs):
        return "Your answer is close, but not close enough. Is something rounded, or stopped too early?"
    return None


def is_a_count(ratio: float) -> bool:
    """Of rows. A hundred times too large is more likely a percentage."""
    return bool(2 <= ratio <= MOST_ROWS and abs(ratio - round(ratio)) < 1e-9 and round(ratio) != 100)


def partly_right(part: Part, misses: list[Miss]) -> str | None:
    names, single = part.comparison.names, replace(part.comparison, names=(), up_to={})
    if len(names) < 2:
        return None
    outputs = {
        f"`{name}`": [Miss(miss.yours[place], miss.right[place]) for miss in misses]
        for place, name in enumerate(names)
    }
    right = [name for name, each in outputs.items() if all(single.close(*miss, part.scale) for miss in each)]
    wrong = [name for name in outputs if name not in right]
    if not right or not wrong:
        return None
    reason = f"You have {' and '.join(right)} right, but not {' or '.join(wrong)}."
    pattern = numeric_reason(part, outputs[wrong[0]]) if len(wrong) == 1 else None
    return f"{reason} {pattern or f'Check each line that goes into {wrong[0]}.'}"


def first_difference(part: Part, miss: Miss) -> str:
    """Where a long answer first goes wrong, since only its start is shown."""
    for yours, right in zip(leaves(miss.yours), leaves(miss.right), strict=True):
        if isinstance(right, np.ndarray) and right.size > 4 and right.dtype.kind in "bif":
            wrong = np.argwhere(~part.comparison.within(yours, right, part.scale))
            if 0 < len(wrong) < right.size:
                at = tuple(wrong[0].tolist())
                return (
                    f"Values that are off: {len(wrong):,} of {right.size:,}. The first is at {list(at)}: "
                    f"yours is {number(float(yours[at]))}, and {number(float(right[at]))} is expected."
                )
    return ""
