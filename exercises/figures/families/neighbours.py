"""k-nearest neighbours on two features: what it predicts where, and how well for each k."""

from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from exercises.figures.axes import Axis, accuracy_axis, axis_over
from exercises.figures.declaration import BadFigure, Declaration, named
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame, frame_of
from exercises.figures.numbers import per_cent
from exercises.figures.panel import DOT, SQUARE, Panel, Series
from exercises.figures.sliders import Setting, knob_of, within
from exercises.figures.thinning import rows_label, rows_to_draw
from grading.text import counted
from grading.values.types import Array

MOST_ROWS = 2000  # Every row is measured against every other.
HIGHEST_K = 200
USUAL_KS = 20  # The curve's reach when k is fixed.
MOST_POINTS = 300
GRID_COLUMNS, GRID_ROWS = 96, 60
BATCH = 256  # Places whose distances are held at once.


class NeighboursDeclaration(Declaration):
    model: Literal["neighbours"]
    features: list[str] = Field(min_length=2, max_length=2)
    held_out: str
    k: Annotated[Setting, within(1, HIGHEST_K, whole=True)]

    def column_names(self) -> list[str]:
        return [*self.features, self.y]

    def held_out_name(self) -> str | None:
        return self.held_out


class Neighbours(Family[NeighboursDeclaration]):
    measures = ("accuracy",)

    def prepare(self) -> None:
        declared, k = self.declared, knob_of("k", self.declared.k)
        self.knobs = {"k": k}
        for dataset, columns in ((declared.data, self.data), (declared.held_out, self.held_out)):
            if not np.isin(columns[declared.y], (0, 1)).all():
                raise BadFigure(f"The column {named(declared.y)} of {named(dataset)} may hold only 0 and 1.")
            if len(columns[declared.y]) > MOST_ROWS:
                raise BadFigure(f"{named(dataset)} has over {MOST_ROWS:,} rows, too many for this model.")
        self.first, self.second, self.labels = (self.data[name] for name in declared.column_names())
        count = len(self.labels)
        if max(k.stops) > count:
            raise BadFigure(
                f"`k` reaches {max(k.stops):.0f}, but there are only {counted(count, 'row')} to vote."
            )
        ks = k.stops if k.slider else range(1, min(max(int(k.start), USUAL_KS), count) + 1)
        self.ks = np.sort(ks).astype(int)

    def predictions(self, first: Array, second: Array) -> Array:
        """Whether label 1 wins: a row for each place, and a column for each k from 1. A draw goes to 0."""
        batches = []
        for start in range(0, len(first), BATCH):
            batch = slice(start, start + BATCH)
            distances = (first[batch, None] - self.first) ** 2 + (second[batch, None] - self.second) ** 2
            nearest = np.argsort(distances, axis=1, kind="stable")[:, : self.ks[-1]]
            batches.append(2 * self.labels[nearest].cumsum(axis=1) > np.arange(1, self.ks[-1] + 1))
        return np.concatenate(batches)

    def accuracies(self, columns: dict[str, Array]) -> Array:
        first, second, labels = (columns[name] for name in self.declared.column_names())
        return np.asarray((self.predictions(first, second) == labels[:, None]).mean(axis=0))

    @cached_property
    def on_validation(self) -> Array:
        return self.accuracies(self.held_out)

    @cached_property
    def on_training(self) -> Array:
        return self.accuracies(self.data)

    def measure(self, name: str, values: Values) -> float:
        return float(self.on_validation[int(values["k"]) - 1])

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        return (
            axis_over(self.declared.x_label or self.declared.features[0], self.first),
            axis_over(self.declared.y_label or self.declared.features[1], self.second),
        )

    @cached_property
    def regions(self) -> Array:
        across, up = self.axes
        centres = np.meshgrid(across.samples(2 * GRID_COLUMNS + 1)[1::2], up.samples(2 * GRID_ROWS + 1)[1::2])
        return self.predictions(centres[0].ravel(), centres[1].ravel()).reshape(GRID_ROWS, GRID_COLUMNS, -1)

    def regions_panel(self, k: int) -> Panel:
        panel, y = Panel(*self.axes), self.declared.y
        panel.shade_cells(Series("region", "Predicted 1"), self.regions[:, :, k - 1])
        drawn = rows_to_draw(len(self.labels), MOST_POINTS)
        for label, shape in ((1, DOT), (0, SQUARE)):
            rows = drawn[self.labels[drawn] == label]
            name = rows_label(f"{y} = {label}", rows, int((self.labels == label).sum()))
            panel.points(Series(f"label-{label}", name, shape), self.first[rows], self.second[rows])
        return panel

    def accuracy_panel(self, k: int) -> Panel:
        curves = np.array([self.on_training, self.on_validation])
        training, validation = curves[:, self.ks - 1]
        panel = Panel(axis_over("k", self.ks, whole=True), accuracy_axis([training, validation]))
        panel.curve(Series("fit", "Validation accuracy"), self.ks, validation)
        panel.curve(Series("training", "Training accuracy"), self.ks, training)
        panel.vertical(Series("now", f"k = {k}"), k)
        panel.points(Series("here"), np.full(2, k), curves[:, k - 1])
        return panel

    def frame(self, values: Values) -> Frame:
        k = int(values["k"])
        validation, training = per_cent(self.on_validation[k - 1]), per_cent(self.on_training[k - 1])
        curve = self.on_validation[self.ks - 1]
        description = (
            f"With k = {k}, label 1 is predicted over {self.regions[:, :, k - 1].mean():.0%} of the plot, "
            f"and accuracy is {validation} on the validation rows and {training} on the training rows. "
            f"Validation accuracy peaks at {per_cent(curve.max())}, first at k = {self.ks[curve.argmax()]}."
        )
        readout = [("Validation accuracy", validation), ("Training accuracy", training)]
        return frame_of([self.regions_panel(k), self.accuracy_panel(k)], readout, description)
