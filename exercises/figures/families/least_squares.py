"""A line or polynomial that is fitted afresh as its degree, penalty or rows change."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from exercises.figures.axes import Axis, axis_over, residual_axis
from exercises.figures.declaration import BadFigure, Declaration
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame, Readout, frame_of
from exercises.figures.numbers import computed, written
from exercises.figures.polynomials import Polynomials, fit_polynomials, settled_terms
from exercises.figures.residuals import LOSS_LABELS, LOSSES, Points, fit_panels, residuals_in_words
from exercises.figures.sliders import Knob, Penalty, Setting, Slider, knob_of, within
from grading.text import counted
from grading.values.types import Array

HIGHEST_DEGREE = 12
MOST_FITS = 30_000  # That `best` may have to try, penalties aside.
BATCH = 2_000_000  # Residuals held at once.
MOST_ROWS_SUMMED = 100


class LeastSquaresDeclaration(Declaration):
    model: Literal["least-squares"]
    x: str
    degree: Annotated[Setting, within(0, HIGHEST_DEGREE, whole=True)] = 1
    penalty: Penalty = 0
    rows: Annotated[Setting, within(1, whole=True)] | None = None
    group: str | None = None
    held_out: str | None = None

    def column_names(self) -> list[str]:
        return [self.x, self.y]

    def held_out_name(self) -> str | None:
        return self.held_out

    def group_name(self) -> str | None:
        return self.group


class LeastSquares(Family[LeastSquaresDeclaration]):
    def prepare(self) -> None:
        declared = self.declared
        self.points = Points(self.data[declared.x], self.data[declared.y])
        self.unseen = Points(self.held_out[declared.x], self.held_out[declared.y]) if self.held_out else None
        self.measures = (*LOSSES, "held_out_mse") if self.unseen else tuple(LOSSES)
        self.knobs = {
            "group": self.split_into_groups(),
            "degree": knob_of("degree", declared.degree),
            "penalty": knob_of("penalty", declared.penalty),
            "rows": knob_of("rows", declared.rows or len(self.points)),
        }
        asked, available = max(self.knobs["rows"].stops), min(map(len, self.groups))
        if declared.rows and asked > available:
            holder = "the smallest group" if declared.group else "the dataset"
            raise BadFigure(f"`rows` asks for {asked:,.0f}, but {holder} has {counted(available, 'row')}.")
        if math.prod(len(self.knobs[name].stops) for name in ("group", "degree", "rows")) > MOST_FITS:
            raise BadFigure(f"`group`, `degree` and `rows` make over {MOST_FITS:,} fits; use fewer stops.")

    def split_into_groups(self) -> Knob:
        """The knob's values are places in `self.groups`, since a group's name may be text."""
        if self.declared.group is None:
            self.groups = [self.points]
            return knob_of("group", 0)
        names, of_rows = list(dict.fromkeys(self.columns.groups)), np.array(self.columns.groups)
        if of_rows.dtype.kind == "f":
            names.sort()
        self.groups = [self.points.take(of_rows == name) for name in names]
        slider = Slider(name="group", label=self.declared.group, stops=names, start=0)
        return Knob(list(range(len(names))), 0, slider)

    def training(self, values: Values) -> Points:
        return self.groups[int(values["group"])].take(slice(int(values["rows"])))

    def fit(self, values: Values, penalties: Array | None = None) -> Polynomials:
        rows = self.training(values)
        penalties = np.array([values["penalty"]]) if penalties is None else penalties
        return fit_polynomials(rows.x, rows.y, int(values["degree"]), penalties)

    def losses(self, name: str, values: Values, fits: Polynomials) -> Array:
        rows = self.unseen if self.unseen and name == "held_out_mse" else self.training(values)
        return LOSSES[name.removeprefix("held_out_")](rows.y - fits(rows.x))

    def measure(self, name: str, values: Values) -> float:
        return float(self.losses(name, values, self.fit(values))[0])

    def candidates(self, name: str, lowest: bool) -> Iterator[Values]:
        penalties = np.array(self.knobs["penalty"].stops)
        per_batch = max(BATCH // max(len(self.points), len(self.unseen or ())), 1)
        for values in self.combinations("group", "degree", "rows"):
            for batch in np.array_split(penalties, math.ceil(len(penalties) / per_batch)):
                losses = self.losses(name, values, self.fit(values, batch))
                yield values | {"penalty": float(batch[losses.argmin() if lowest else losses.argmax()])}

    @cached_property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        """Sized for the stiffest fit, whose residuals are the largest, so that they need never move."""
        stiffest = {"degree": min(self.knobs["degree"].stops)} | {
            name: max(self.knobs[name].stops) for name in ("penalty", "rows")
        }
        shown, residuals = [], []
        for group in self.combinations("group"):
            fit = self.fit(stiffest | group)
            for rows in filter(None, (self.training(stiffest | group), self.unseen)):
                shown.append(rows)
                residuals.append(rows.y - fit(rows.x))
        return (
            axis_over(self.declared.x_label or self.declared.x, *(rows.x for rows in shown)),
            axis_over(self.declared.y_label or self.declared.y, *(rows.y for rows in shown)),
            residual_axis(*residuals),
        )

    def frame(self, values: Values) -> Frame:
        rows, fit, degree = self.training(values), self.fit(values), int(values["degree"])
        shape = "line" if degree <= 1 else f"curve of degree {degree}"
        panels = fit_panels(self.axes, lambda x: fit(x)[0], f"Fitted {shape}", rows, self.unseen)
        # A sum grows with the rows, so it says little where they are many, or their number varies.
        squared = "mse" if self.unseen or self.declared.rows or len(rows) > MOST_ROWS_SUMMED else "sse"
        labels = {name: LOSS_LABELS[name] for name in ("mae", squared)}
        if self.unseen:
            labels["held_out_mse"] = "Held-out mean squared error"
        readout = [(label, computed(self.losses(name, values, fit)[0])) for name, label in labels.items()]
        readout += self.fitted_numbers(values, fit)  # Last, so that a longer list moves nothing else.
        penalty = f", with a penalty of {written(values['penalty'])}" if values["penalty"] else ""
        description = (
            f"The least-squares {shape} through {counted(len(rows), 'row')} of {self.axes[1].label} against "
            f"{self.axes[0].label}{penalty}. {residuals_in_words(rows, fit(rows.x)[0])}"
        )
        return frame_of(panels, readout, description)

    def fitted_numbers(self, values: Values, fit: Polynomials) -> Readout:
        coefficients = fit.coefficients[0]
        count = str(len(coefficients))
        settled = settled_terms(self.training(values).x, int(values["degree"]))
        if settled < len(coefficients) and not values["penalty"]:
            count += f" (the rows settle {settled})"
        if len(coefficients) == 2:
            numbers = [("w", computed(coefficients[1])), ("b", computed(coefficients[0]))]
        else:
            numbers = [
                ("Coefficients of 1, x, x²…", "; ".join(written(number, 3) for number in coefficients))
            ]
        return [("Fitted numbers", count), *numbers]
