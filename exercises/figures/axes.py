"""The range of an axis, and round numbers to mark it with."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from exercises.figures.numbers import per_cent, written
from grading.values.types import Array

MOST_INTERVALS = 7
MARGIN = 0.06  # Of the range, at each end, so that no point sits on the edge.
NARROWEST = 1e-5  # Of the values' size: the ticks of a narrower range would need long labels.
SMALLEST = 1e-12
UNITS = ((1e9, "B"), (1e6, "M"), (1e3, "k"))


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, values: ArrayLike) -> Array:
        """How far along the axis the values lie: 0 at its low end and 1 at its high end."""
        return np.asarray(np.subtract(values, self.low) / (self.high - self.low))

    def samples(self, count: int) -> Array:
        return np.linspace(self.low, self.high, count)


def axis_over(label: str, *series: ArrayLike, whole: bool = False) -> Axis:
    """An axis that holds every value. With `whole`, its ticks are whole numbers."""
    values = np.concatenate([np.ravel(part) for part in series])
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    if high - low <= max(NARROWEST * size, SMALLEST):
        room = size / 10 if size > SMALLEST else 1
    else:
        room = MARGIN * (high - low)
    low, high = low - room, high + room
    step = max(round_step(high - low), 1 if whole else 0)
    ticks = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(label, low, high, [(tick, tick_label(tick, step, size)) for tick in ticks])


def residual_axis(*residuals: ArrayLike) -> Axis:
    """Zero is in the middle, so that a lopsided pattern looks lopsided."""
    reach = max(float(np.max(np.abs(part), initial=0)) for part in residuals)
    return axis_over("residual (actual − fitted)", [-reach, reach] if reach > 1e-9 else [-1, 1])


def accuracy_axis(accuracies: ArrayLike) -> Axis:
    lowest = min(math.floor(10 * float(np.min(accuracies))) / 10, 0.9)
    plain = axis_over("accuracy", [lowest, 1])
    return replace(plain, ticks=[(tick, per_cent(tick)) for tick, _ in plain.ticks])


def round_step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / MOST_INTERVALS))
    return next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= MOST_INTERVALS)


def tick_label(tick: float, step: float, size: float) -> str:
    for unit, suffix in UNITS:
        if unit <= abs(tick) < 1e12 and step >= (unit / 100 if size >= 10_000 else unit):
            return written(tick / unit, digits=7) + suffix
    text = written(tick, digits=7)
    return text.replace(",", "") if size < 10_000 else text  # Years take no comma.
