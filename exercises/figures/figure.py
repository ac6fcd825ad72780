"""A declared figure, which carries its own data and so can be stored and drawn with no dataset at hand."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, ValidationError

from exercises.figures.columns import Columns, columns_for
from exercises.figures.declaration import BadFigure, explained, listed, named
from exercises.figures.families.least_squares import LeastSquares, LeastSquaresDeclaration
from exercises.figures.families.line import Line, LineDeclaration
from exercises.figures.families.neighbours import Neighbours, NeighboursDeclaration
from exercises.figures.families.ridge import Ridge, RidgeDeclaration
from exercises.figures.families.threshold import Threshold, ThresholdDeclaration
from exercises.figures.family import Family, Values
from exercises.figures.frame import Frame
from exercises.figures.sliders import Slider
from grading.text import counted
from grading.values.types import Table
from grading.verdict import Frozen

AnyDeclaration = (
    LineDeclaration
    | LeastSquaresDeclaration
    | RidgeDeclaration
    | ThresholdDeclaration
    | NeighboursDeclaration
)
FAMILIES: dict[str, tuple[type[AnyDeclaration], type[Family[Any]]]] = {
    "line": (LineDeclaration, Line),
    "least-squares": (LeastSquaresDeclaration, LeastSquares),
    "ridge": (RidgeDeclaration, Ridge),
    "threshold": (ThresholdDeclaration, Threshold),
    "neighbours": (NeighboursDeclaration, Neighbours),
}


class Figure(Frozen):
    """Keep an instance between requests: its first frame does the work that later frames share."""

    declaration: Annotated[AnyDeclaration, Field(discriminator="model")]
    columns: Columns

    @cached_property
    def family(self) -> Family[Any]:
        _, family = FAMILIES[self.declaration.model]
        return family(self.declaration, self.columns)

    @property
    def caption(self) -> str:
        if gaps := self.columns.incomplete_rows:
            return (
                f"{self.declaration.caption} (This leaves out {counted(gaps, 'row')} with a missing value.)"
            )
        return self.declaration.caption

    @property
    def sliders(self) -> list[Slider]:
        return [knob.slider for knob in self.family.knobs.values() if knob.slider]

    def frame(self, positions: Sequence[int] | None = None) -> Frame:
        """`positions` holds an index into each slider's stops. None means the start."""
        return self.family.frame(self._values_at(positions))

    def measure(self, name: str, positions: Sequence[int] | None = None) -> float:
        self._check_measure(name)
        return self.family.measure(name, self._values_at(positions))

    def best(self, name: str, lowest: bool) -> tuple[float, list[int]]:
        """The best value of a measure that the sliders can reach, and positions that reach it."""
        self._check_measure(name)
        family, choose = self.family, min if lowest else max
        values = choose(family.candidates(name, lowest), key=lambda values: family.measure(name, values))
        positions = [family.knobs[slider.name].stops.index(values[slider.name]) for slider in self.sliders]
        return family.measure(name, values), positions

    def _check_measure(self, name: str) -> None:
        if name not in self.family.measures:
            raise BadFigure(
                f"This figure has no measure {named(name)}. It has {listed(self.family.measures)}."
            )

    def _values_at(self, positions: Sequence[int] | None) -> Values:
        knobs, sliders = self.family.knobs, self.sliders
        values = {name: knob.start for name, knob in knobs.items()}
        if positions is None:
            return values
        if len(positions) != len(sliders):
            raise ValueError(f"The figure takes {counted(len(sliders), 'position')}, not {len(positions)}.")
        for slider, position in zip(sliders, positions, strict=True):
            if not 0 <= position < len(slider.stops):
                raise ValueError(f"The slider {named(slider.name)} has no position {position}.")
            values[slider.name] = knobs[slider.name].stops[position]
        return values


def read_figure(declaration: dict[str, Any], datasets: Mapping[str, Table]) -> Figure:
    """The keys of `datasets` are lower case."""
    model = declaration.get("model") if isinstance(declaration, dict) else None
    if not isinstance(model, str) or model not in FAMILIES:
        raise BadFigure(f"The figure needs a `model`, which is one of {listed(FAMILIES)}.")
    schema, _ = FAMILIES[model]
    try:
        declared = schema.model_validate(declaration)
    except ValidationError as error:
        raise explained(error, schema.model_fields) from error
    figure = Figure(declaration=declared, columns=columns_for(declared, datasets))
    figure.frame()  # So that the author, and not a reader, meets data that does not suit the model.
    return figure
