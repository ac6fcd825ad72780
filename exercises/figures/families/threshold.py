"""Scores turned into calls of "up" and "down" by a threshold."""

from dataclasses import replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.figures.axes import Axis, accuracy_axis, axis_over
from exercises.figures.declaration import Declaration
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame, frame_of
from exercises.figures.numbers import per_cent
from exercises.figures.panel import CROSS, Panel, Series
from exercises.figures.polynomials import fit_polynomials
from exercises.figures.sliders import Setting, knob_of, stop_text
from exercises.figures.thinning import rows_label, rows_to_draw, spread
from grading.text import counted
from grading.values.types import Array

SCORE_PLACES = 9  # A fitted score that should land on a threshold must not fall a hair short of it.
MOST_STEPS = 200
PILE_WIDTH = 0.03  # Of the axis. Markers closer than this would hide one another.
PILE_HEIGHT, PILE_GAP = 0.8, 0.13  # In lanes.


class ThresholdDeclaration(Declaration):
    model: Literal["threshold"]
    score: str | None = None
    x: str | None = None
    threshold: Setting

    @model_validator(mode="after")
    def has_one_source_of_scores(self) -> Self:
        if (self.score is None) == (self.x is None):
            raise ValueError("Give either `score`, a column of scores, or `x`, a column to fit a line to")
        return self

    def column_names(self) -> list[str]:
        return [name for name in (self.score, self.x, self.y) if name is not None]


class Threshold(Family[ThresholdDeclaration]):
    measures = ("accuracy",)

    def prepare(self) -> None:
        self.knobs = {"threshold": knob_of("threshold", self.declared.threshold)}
        source, label = (self.data[name] for name in self.declared.column_names())
        self.is_up = label > 0
        self.scores = source
        if self.declared.score is None:
            line = fit_polynomials(source, self.is_up.astype(float), 1, np.zeros(1))
            self.scores = line(source)[0].round(SCORE_PLACES)

    def is_right(self, threshold: float) -> Array:
        return np.asarray((self.scores >= threshold) == self.is_up)

    def measure(self, name: str, values: Values) -> float:
        return float(self.is_right(values["threshold"]).mean())

    @cached_property
    def score_axis(self) -> Axis:
        label = self.declared.x_label or self.declared.score or "score"
        return axis_over(label, self.scores, self.knobs["threshold"].stops)

    @cached_property
    def staircase(self) -> tuple[Array, Array]:
        """Accuracy holds from just above one score up to and including the next."""
        scores = np.unique(self.scores)
        ends = np.append(scores[spread(len(scores), MOST_STEPS)], self.score_axis.high)
        thresholds = np.append(self.score_axis.low, np.repeat(ends, 2)[:-1])
        return thresholds, np.repeat([self.is_right(end).mean() for end in ends], 2)

    @cached_property
    def piles(self) -> tuple[Array, Array]:
        """The rows to draw and their heights: a lane for each label, with like scores piled up in it."""
        rows = rows_to_draw(len(self.scores))
        heights = self.is_up[rows].astype(float)
        piles = 2 * np.round(self.score_axis.share(self.scores[rows]) / PILE_WIDTH) + heights
        names, sizes = np.unique(piles, return_counts=True)
        gap = min(PILE_GAP, PILE_HEIGHT / sizes.max())
        for name, size in zip(names, sizes, strict=True):
            heights[piles == name] += gap * (np.arange(size) - (size - 1) / 2)
        return rows, heights

    def rows_panel(self, threshold: float) -> Panel:
        rows, heights = self.piles
        label = rows_label(self.declared.y_label or f"actual {self.declared.y}", rows, len(self.scores))
        panel = Panel(self.score_axis, Axis(label, -0.5, 1.5, [(0, "down"), (1, "up")]))
        panel.shade_from(Series("shade", "Called up"), threshold)
        panel.vertical(Series("now", f"Threshold {stop_text(threshold)}"), threshold)
        scores, right = self.scores[rows], self.is_right(threshold)[rows]
        panel.points(Series("right", "Right"), scores[right], heights[right])
        panel.points(Series("wrong", "Wrong", CROSS), scores[~right], heights[~right])
        return panel

    def accuracy_panel(self, threshold: float, accuracy: float) -> Panel:
        thresholds, accuracies = self.staircase
        panel = Panel(replace(self.score_axis, label="threshold"), accuracy_axis(accuracies))
        panel.vertical(Series("now"), threshold)
        panel.curve(Series("fit", "Accuracy"), thresholds, accuracies)
        panel.points(Series("here"), np.array([threshold]), np.array([accuracy]))
        return panel

    def frame(self, values: Values) -> Frame:
        threshold, accuracy = values["threshold"], self.measure("accuracy", values)
        wrong = ~self.is_right(threshold)
        false_ups, missed_ups = int((wrong & ~self.is_up).sum()), int((wrong & self.is_up).sum())
        readout = [
            ("Accuracy", per_cent(accuracy)),
            ("Wrongly called up", f"{false_ups:,}"),
            ("Wrongly called down", f"{missed_ups:,}"),
        ]
        description = (
            f"Calling “up” at a score of {stop_text(threshold)} or more is right on {(~wrong).sum():,} of "
            f"{counted(len(wrong), 'row')}, an accuracy of {per_cent(accuracy)}. The curve of accuracy "
            f"runs between {per_cent(self.staircase[1].min())} and {per_cent(self.staircase[1].max())}."
        )
        return frame_of(
            [self.rows_panel(threshold), self.accuracy_panel(threshold, accuracy)], readout, description
        )
