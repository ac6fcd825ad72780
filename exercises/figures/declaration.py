"""What every figure declares, and how a fault in a declaration is put to its author."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from exercises.figures.sliders import Declared
from exercises.plain_words import in_plain_words
from grading.text import printable, shortened


class BadFigure(ValueError):
    """The message is for the author."""


class Declaration(Declared):
    data: str
    caption: str
    y: str
    x_label: str | None = None
    y_label: str | None = None

    def column_names(self) -> list[str]:
        """The columns of numbers that the figure needs, of `data` and of any held-out dataset."""
        raise NotImplementedError

    def held_out_name(self) -> str | None:
        return None

    def group_name(self) -> str | None:
        return None


def named(name: Any) -> str:
    return f"`{printable(shortened(str(name), 40))}`"


def listed(names: Iterable[Any]) -> str:
    return ", ".join(map(named, names)) or "none"


def explained(error: ValidationError, keys: Iterable[str]) -> BadFigure:
    """An unknown key comes first, because a misspelt key is also reported as a missing one."""
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    path = [part for part in problem["loc"] if isinstance(part, str) and not part.startswith("[")]
    key = named(".".join(path))
    if problem["type"] == "extra_forbidden":
        known = listed(keys) if len(path) == 1 else "`from`, `to` and `step`, or `values`; `start`; `label`"
        return BadFigure(f"{key} is not a key of this figure. The keys are {known}.")
    if problem["type"] == "missing":
        return BadFigure(f"The figure needs {key}.")
    cause = in_plain_words(problem).removesuffix(".")
    return BadFigure(f"In {key}, {cause[0].lower()}{cause[1:]}." if path else f"{cause}.")
