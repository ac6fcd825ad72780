"""Decide whether an answer is the expected value, within a tolerance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grading.values.shape import WHOLE, Misfit, conform
from grading.values.symmetry import ALIGNERS
from grading.values.types import Array, Column, Table, Unordered, alternatives

# Rounding noise grows with the inputs, and is all there is where the right answer is zero.
NOISE = 1e-10
WHOLE_NUMBER_SLACK = 1e-6


@dataclass(frozen=True)
class Comparison:
    """How a part's answers are compared.

    A number may be off by `relative` times its size (in an array, at least the array's median size), plus
    `absolute`. Whole numbers, truth values and text must be equal.
    """

    names: tuple[str, ...] = ()
    relative: float = 1e-4
    absolute: float = 0.0
    up_to: dict[str, str] = field(default_factory=dict)  # By output name; "" stands for every output.

    def conform(self, answer: Any, expected: Any) -> Any:
        """The answer in the expected shape, with any order, sign or labelling that is free undone."""
        if isinstance(answer, Unordered) and len(answer) > 1 and "order" not in self.up_to.values():
            raise Misfit("The result is a set, which has no order. Use round brackets, not curly ones.")
        shaped = conform(
            answer, expected, f"`{self.names[0]}`" if len(self.names) == 1 else WHOLE, self.names
        )
        if not self.up_to:
            return shaped
        if len(self.names) > 1:
            return tuple(map(self.aligned, shaped, expected, self.names))
        return self.aligned(shaped, expected, "".join(self.names))

    def aligned(self, answer: Any, expected: Any, name: str) -> Any:
        freedom = self.up_to.get(name) or self.up_to.get("")
        return ALIGNERS[freedom](answer, expected) if freedom else answer

    def matches(self, answer: Any, target: Any, scale: float, margin: float = 1.0) -> bool:
        """Whether the answer is the target, or one of its alternatives. `scale` is the largest input."""
        for expected in alternatives(target):
            try:
                shaped = self.conform(answer, expected)
            except Misfit:
                continue
            if self.close(shaped, expected, scale, margin):
                return True
        return False

    def close(self, shaped: Any, expected: Any, scale: float, margin: float = 1.0) -> bool:
        for yours, right in zip(leaves(shaped), leaves(expected), strict=True):
            within = self.within(yours, right, scale, margin)
            if not (within if isinstance(within, bool) else within.all()):
                return False
        return True

    def within(self, yours: Any, right: Any, scale: float, margin: float = 1.0) -> Any:
        """For one leaf, whether each number is near enough. NaN fails, and so does an endless tolerance."""
        floor = self.absolute + NOISE * scale
        if isinstance(right, float):
            return abs(yours - right) <= margin * (self.relative * abs(right) + floor) < math.inf
        if isinstance(right, int):
            return abs(yours - right) <= WHOLE_NUMBER_SLACK
        if (
            isinstance(right, str)
            or right.dtype.kind == "O"
            or "f" not in yours.dtype.kind + right.dtype.kind
        ):
            return yours == right
        with np.errstate(over="ignore"):
            gap = np.abs(yours.astype(float) - right)
        if right.dtype.kind != "f" or not right.size:
            return gap <= WHOLE_NUMBER_SLACK
        size = np.abs(right)
        typical = np.partition(size.ravel(), (size.size - 1) // 2)[(size.size - 1) // 2]
        with np.errstate(all="ignore"):
            tolerance = margin * (self.relative * np.maximum(size, typical) + floor)
        return (gap <= tolerance) & np.isfinite(tolerance)


def leaves(value: Any) -> Iterator[Any]:
    """The scalars and arrays inside a value, in a fixed order."""
    match value:
        case tuple() | list():
            for item in value:
                yield from leaves(item)
        case dict():
            for item in value.values():
                yield from leaves(item)
        case Table():
            yield from value.columns.values()
        case Column():
            yield value.values
        case _:
            yield value


def numbers_in(value: Any) -> Array:
    """Every number inside a value, as one flat array of floats."""
    found = [
        np.ravel(np.asarray(leaf, float))
        for leaf in leaves(value)
        if isinstance(leaf, int | float) or (isinstance(leaf, np.ndarray) and leaf.dtype.kind in "bif")
    ]
    return np.concatenate(found) if found else np.empty(0)
