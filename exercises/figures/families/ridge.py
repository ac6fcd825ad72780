"""Several features under a ridge penalty, with the path that each coefficient takes."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from exercises.figures.axes import Axis, axis_over, tick_label
from exercises.figures.declaration import BadFigure, Declaration, named
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame, frame_of
from exercises.figures.numbers import computed
from exercises.figures.panel import Panel, Series
from exercises.figures.sliders import Penalty, knob_of, stop_text
from exercises.figures.thinning import rows_label, rows_to_draw, spread
from grading.values.types import Array

MOST_FEATURES = 6  # `figures.css` has this many patterns of dashes.
PATH_SAMPLES = 100
MOST_TICKS = 7


class RidgeDeclaration(Declaration):
    model: Literal["ridge"]
    features: list[str] = Field(min_length=1, max_length=MOST_FEATURES)
    penalty: Penalty

    def column_names(self) -> list[str]:
        return [*self.features, self.y]


class Ridge(Family[RidgeDeclaration]):
    measures = ("r2", "largest_coefficient")

    def prepare(self) -> None:
        self.knobs = {"penalty": knob_of("penalty", self.declared.penalty)}
        self.features = np.column_stack([self.data[name] for name in self.declared.features])
        self.y = self.data[self.declared.y]
        if not np.ptp(self.y) or not self.y.var():
            raise BadFigure(f"The column {named(self.declared.y)} never varies, so there is nothing to fit.")
        # Centring leaves the intercept out of the penalty.
        self.means = self.features.mean(axis=0)
        left, sizes, right = np.linalg.svd(self.features - self.means, full_matrices=False)
        # Where columns copy one another, this shares the weight between them, as scikit-learn does.
        real = sizes > max(1e-13 * np.linalg.norm(self.features), 1e-100)
        self.sizes, self.directions = sizes[real], right[real]
        self.pulls = left[:, real].T @ (self.y - self.y.mean())

    def coefficients(self, penalty: float) -> Array:
        return np.asarray(self.sizes / (self.sizes**2 + penalty) * self.pulls @ self.directions)

    def intercept(self, penalty: float) -> float:
        return float(self.y.mean() - self.means @ self.coefficients(penalty))

    def fitted(self, penalty: float) -> Array:
        return np.asarray(self.features @ self.coefficients(penalty) + self.intercept(penalty))

    def measure(self, name: str, values: Values) -> float:
        if name == "r2":
            return float(1 - np.square(self.y - self.fitted(values["penalty"])).mean() / self.y.var())
        return float(np.abs(self.coefficients(values["penalty"])).max())

    @cached_property
    def penalty_scale(self) -> tuple[Axis, Array, Array]:
        """The axis, some penalties, and their places along it. Stops like 0, 0.1, 1, 10 are spaced evenly."""
        label, stops = self.declared.x_label or "penalty", np.sort(self.knobs["penalty"].stops)
        if len(stops) == 1:
            stops = np.linspace(0, 2 * stops[0] or 1, PATH_SAMPLES)
        if np.allclose(np.diff(stops), stops[1] - stops[0], atol=0):
            return axis_over(label, stops), stops, stops
        places = np.arange(len(stops))
        marked = places[:: math.ceil(len(stops) / MOST_TICKS)]
        ticks = [(float(place), tick_label(stops[place], stops[place], stops[place])) for place in marked]
        return replace(axis_over(label, places), ticks=ticks), stops, places

    @cached_property
    def paths(self) -> Array:
        _, penalties, _ = self.penalty_scale
        return np.array([self.coefficients(penalty) for penalty in penalties])

    def paths_panel(self, penalty: float) -> Panel:
        axis, penalties, places = self.penalty_scale
        panel = Panel(axis, axis_over("coefficient", self.paths, [0]))
        here = float(np.interp(penalty, penalties, places))
        panel.horizontal(Series("guide"), 0)
        drawn = spread(len(places), PATH_SAMPLES)
        for place, name in enumerate(self.declared.features):
            panel.curve(Series(f"path-{place + 1}", name), places[drawn], self.paths[drawn, place])
        panel.vertical(Series("now", f"Penalty {stop_text(penalty)}"), here)
        panel.points(Series("here"), np.full(len(self.declared.features), here), self.coefficients(penalty))
        return panel

    def fitted_panel(self, penalty: float) -> Panel:
        label = self.declared.y_label or self.declared.y
        extent = (self.y, self.fitted(min(self.knobs["penalty"].stops)))
        panel = Panel(axis_over(f"actual {label}", *extent), axis_over(f"fitted {label}", *extent))
        rows = rows_to_draw(len(self.y))
        panel.curve(Series("guide", "Fitted = actual"), panel.x.samples(2), panel.x.samples(2))
        panel.points(
            Series("data", rows_label("Rows", rows, len(self.y))), self.y[rows], self.fitted(penalty)[rows]
        )
        return panel

    def frame(self, values: Values) -> Frame:
        penalty = values["penalty"]
        weights = list(zip(self.declared.features, map(computed, self.coefficients(penalty)), strict=True))
        r2 = f"{max(self.measure('r2', values), 0):.6f}"  # A small penalty moves only the last places.
        readout = [*weights, ("Intercept", computed(self.intercept(penalty))), ("R²", r2)]
        in_words = ", ".join(f"{name} has {text}" for name, text in weights)
        description = (
            f"Each coefficient against the penalty, and fitted against actual {self.declared.y}. "
            f"At a penalty of {stop_text(penalty)}, {in_words} and R² is {r2}."
        )
        return frame_of([self.paths_panel(penalty), self.fitted_panel(penalty)], readout, description)
