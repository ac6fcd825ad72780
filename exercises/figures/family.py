"""What a family of models must provide to be a figure."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import product
from typing import Generic, TypeVar

import numpy as np

from exercises.figures.columns import Columns
from exercises.figures.declaration import Declaration
from exercises.figures.frame import Frame
from exercises.figures.sliders import Knob

Values = dict[str, float]  # One for each knob, by name.
D = TypeVar("D", bound=Declaration)


class Family(ABC, Generic[D]):
    """A declaration with its data. What no slider changes is worked out once, and kept."""

    measures: tuple[str, ...]
    knobs: dict[str, Knob]

    def __init__(self, declared: D, columns: Columns) -> None:
        self.declared = declared
        self.columns = columns
        self.data = {name: np.array(values) for name, values in columns.data.items()}
        self.held_out = {name: np.array(values) for name, values in columns.held_out.items()}
        self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Set `knobs`. Raise BadFigure if the data does not suit the declaration."""

    @abstractmethod
    def measure(self, name: str, values: Values) -> float: ...

    @abstractmethod
    def frame(self, values: Values) -> Frame: ...

    def candidates(self, name: str, lowest: bool) -> Iterator[Values]:
        """Values among which the best for a measure is sure to be."""
        return self.combinations(*self.knobs)

    def combinations(self, *names: str) -> Iterator[Values]:
        for stops in product(*(self.knobs[name].stops for name in names)):
            yield dict(zip(names, stops, strict=True))
