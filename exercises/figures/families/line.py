"""A line whose slope and offset the reader sets."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np

from exercises.figures.axes import Axis, axis_over, residual_axis
from exercises.figures.declaration import Declaration
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame, frame_of
from exercises.figures.numbers import computed
from exercises.figures.polynomials import fit_polynomials
from exercises.figures.residuals import LOSS_LABELS, LOSSES, Points, fit_panels, residuals_in_words
from exercises.figures.sliders import Setting, knob_of, stop_text
from grading.text import counted
from grading.values.types import Array


class LineDeclaration(Declaration):
    model: Literal["line"]
    x: str
    w: Setting
    b: Setting
    show: list[Literal["mae", "mse"]] = ["mae", "mse"]

    def column_names(self) -> list[str]:
        return [self.x, self.y]


class Line(Family[LineDeclaration]):
    measures = ("mae", "mse")

    def prepare(self) -> None:
        self.knobs = {"w": knob_of("w", self.declared.w), "b": knob_of("b", self.declared.b)}
        self.points = Points(self.data[self.declared.x], self.data[self.declared.y])

    def residuals(self, w: float, b: float) -> Array:
        return self.points.y - (w * self.points.x + b)

    def measure(self, name: str, values: Values) -> float:
        return float(LOSSES[name](self.residuals(values["w"], values["b"])))

    def candidates(self, name: str, lowest: bool) -> Iterator[Values]:
        """Both losses are convex in b: lowest next to the residuals' centre, and highest at an end."""
        offsets = sorted(self.knobs["b"].stops)
        for w in self.knobs["w"].stops:
            residuals = self.residuals(w, 0)
            above = int(np.searchsorted(offsets, np.median(residuals) if name == "mae" else residuals.mean()))
            for b in offsets[max(above - 1, 0) : above + 1] if lowest else (offsets[0], offsets[-1]):
                yield {"w": w, "b": b}

    @cached_property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        x, y = self.points.x, self.points.y
        w, b = self.knobs["w"], self.knobs["b"]
        # b is the line's height at x = 0, so show that place unless it would squash the data.
        along = np.append(x, 0) if np.abs(x).min() <= 1.5 * np.ptp(x) else x
        closest = fit_polynomials(x, y, 1, np.zeros(1))
        at_start = np.abs(self.residuals(w.start, b.start)).max()
        if w.slider or b.slider:
            # Leave room to go wrong, but not so much that the residuals of a good line vanish.
            at_start = np.clip(at_start, np.ptp(y) / 8, np.ptp(y) / 2)
        return (
            axis_over(self.declared.x_label or self.declared.x, along),
            axis_over(self.declared.y_label or self.declared.y, y, closest(along), w.start * along + b.start),
            residual_axis(at_start, y - closest(x)),
        )

    def frame(self, values: Values) -> Frame:
        w, b = values["w"], values["b"]
        formula = f"ŷ = {stop_text(w)}·x {'−' if b < 0 else '+'} {stop_text(abs(b))}"
        readout = [(LOSS_LABELS[name], computed(self.measure(name, values))) for name in self.declared.show]
        description = (
            f"The line {formula} over {counted(len(self.points), 'row')} of {self.axes[1].label} against "
            f"{self.axes[0].label}. {residuals_in_words(self.points, w * self.points.x + b)}"
        )
        return frame_of(
            fit_panels(self.axes, lambda x: w * x + b, formula, self.points), readout, description
        )
