"""The values that exist outside the sandbox, beside Python's scalars and containers and NumPy's arrays."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Column:
    """A pandas Series as data, so that judging needs no pandas. `index` is None for the labels 0, 1, 2…"""

    values: Array
    index: list[Any] | None = None
    name: Any = None

    @property
    def labels(self) -> list[Any]:
        return list(range(len(self.values))) if self.index is None else self.index


@dataclass(frozen=True, eq=False)
class Table:
    """A pandas DataFrame as data. Its columns have one length."""

    columns: dict[Any, Array]
    index: list[Any] | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))


class Unordered(list[Any]):
    """What was a set."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data, such as a function or a fitted model."""

    type_name: str


@dataclass(frozen=True, eq=False)
class AnyOf:
    """Several answers, each as good as the others."""

    answers: list[Any]


def alternatives(value: Any) -> list[Any]:
    return value.answers if isinstance(value, AnyOf) else [value]
