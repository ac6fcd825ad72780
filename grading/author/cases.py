"""The cases that an author's generator yields."""

import copy
from dataclasses import dataclass, replace
from typing import Any, Literal

from grading.calling import Inputs

Kind = Literal["example", "drawn", "secret"]


class AuthorError(Exception):
    """The exercise's file is at fault. The message is for its author."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Case:
    kind: Kind
    label: str
    inputs: Inputs
    kept: dict[str, Any]

    def __post_init__(self) -> None:
        if not isinstance(self.label, str):
            raise AuthorError(f'A case starts with its label, as in {self.kind}("five flats", area, rent).')

    def then(self, method: str, *arguments: Any) -> "Case":
        """Call a method of the object that was made. The last call's result is the answer."""
        calls = (*self.inputs.calls, (method, arguments))
        return replace(self, inputs=self.inputs._replace(calls=calls))

    def files(self, files: dict[str, Any]) -> "Case":
        """Put files in the code's folder. Each is text, or a DataFrame to be written as CSV."""
        if any("/" in name or not name.strip(".") for name in files):
            raise AuthorError("A case's files need plain names, with no folder.")
        texts = {name: f if isinstance(f, str) else f.to_csv(index=False) for name, f in files.items()}
        return replace(self, inputs=self.inputs._replace(files=texts))

    def keep(self, **values: Any) -> "Case":
        """Values for the check and the plot, which the student's code never gets."""
        return replace(self, kept=self.kept | values)


def example(label: str, *arguments: Any) -> Case:
    """A fixed case, which students are shown and can try with Run."""
    return Case("example", label, Inputs(arguments, (), {}), {})


def drawn(label: str, *arguments: Any) -> Case:
    """A case made afresh for each submission, and so safe to show as a counter-example."""
    return Case("drawn", label, Inputs(arguments, (), {}), {})


def secret(label: str, *arguments: Any) -> Case:
    """A fixed case of which nothing is ever shown."""
    return Case("secret", label, Inputs(arguments, (), {}), {})


def fresh(inputs: Inputs) -> Inputs:
    """A copy, because a function may change its arguments."""
    return Inputs(copy.deepcopy(inputs.arguments), inputs.calls and copy.deepcopy(inputs.calls), inputs.files)
