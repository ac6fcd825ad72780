"""An exercise's Python file, and what it says of itself once it has run."""

import hashlib
import hmac
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field

from grading.sandbox.limits import MEGABYTE, Limits
from grading.values.compare import Comparison
from grading.values.types import Array, Table
from grading.verdict import Frozen

Cells = list[float | None] | list[str]  # None is a missing number.


class Exemplar(Frozen):
    """A student's code that stands for a named mistake. It never enters the author's sandbox."""

    id: str
    message: str
    part: str
    source: str


class Reference(Frozen):
    """Everything that decides a mark. Wording that does not, such as the prompt, is no part of it."""

    source: str
    datasets: dict[str, dict[str, Cells]] = {}
    cpu_seconds: float = Field(Limits.cpu_seconds, gt=0, le=60)
    memory_megabytes: int = Field(Limits.memory_bytes // MEGABYTE, ge=64, le=4096)
    # They only explain, so they are left out of the digest, and the same code still meets the same data.
    exemplars: list[Exemplar] = Field([], exclude_if=lambda exemplars: not exemplars)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.model_dump_json(exclude={"exemplars"}).encode()).digest()

    @cached_property
    def limits(self) -> Limits:
        seconds = self.cpu_seconds
        return Limits(seconds, 2 * seconds, 60 * max(seconds, 5), self.memory_megabytes * MEGABYTE)

    def tables(self) -> dict[str, Table]:
        return {
            name: Table({heading: array_of(cells) for heading, cells in columns.items()})
            for name, columns in self.datasets.items()
        }

    def seed_for(self, key: bytes, source: str) -> bytes:
        """The same code always meets the same data, and code that memorises that data meets new data."""
        return hmac.digest(key, self.digest + source.encode(errors="replace"), "sha256")


def array_of(cells: Cells) -> Array:
    return np.array(cells, object if any(isinstance(cell, str) for cell in cells) else float)


class Case(Frozen):
    kind: Literal["example", "drawn", "secret"]
    label: str
    inputs: bytes  # Encoded already, because the supervisor mostly just passes them on.
    kept: bytes
    seed: int
    expected: Any


class Mistake(Frozen):
    id: str
    message: str
    credit: float
    line: int


class Leak(Frozen):
    output: str
    shuffled: str
    mistake: str | None


class Part(Frozen):
    name: str
    comparison: Comparison
    line: int = 1
    parameters: list[str] = []
    method_parameters: dict[str, list[str]] = {}
    arity: int = 0
    weight: float = 1
    script: bool = False
    is_class: bool = False
    scale: float = 1
    has_check: bool = False
    has_plot: bool = False
    has_drawn: bool = False
    uses_pandas: bool = False
    leak: Leak | None = None
    mistakes: list[Mistake] = []
    examples: list[Case] = []
    secrets: list[Case] = []

    @property
    def wanted(self) -> list[str]:
        """The names that the student's code must define."""
        return list(self.comparison.names) if self.script else [self.name]

    def mistake(self, id: str | None) -> Mistake | None:
        return next((mistake for mistake in self.mistakes if mistake.id == id), None)


class Description(Frozen):
    parts: list[Part]
    forbidden: list[str]


class Probe(Frozen):
    """A copy of the drawn case at `place`, with one argument shuffled."""

    place: int
    case: Case


class Draw(Frozen):
    cases: list[Case] = []
    probe: Probe | None = None
    tries: int = 1
