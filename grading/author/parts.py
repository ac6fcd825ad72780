"""The declarations in an exercise's file: references, mistakes and rules."""

import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grading.author.cases import AuthorError, Case
from grading.values.compare import Comparison
from grading.values.symmetry import ALIGNERS

Function = Callable[..., Any]
MISTAKE_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


class Fit(NamedTuple):
    """What a plot shows of one answer: points (x, y), and the values that the answer fits to them."""

    x: Any
    y: Any
    fitted: Any
    x_label: str = "x"
    y_label: str = "y"
    line: bool = True


class Leak(NamedTuple):
    output: str
    shuffled: str
    mistake: str | None


class Mistake(NamedTuple):
    id: str
    message: str
    credit: float
    line: int
    function: Function


@dataclass
class Part:
    function: Function
    line: int
    parameters: list[str]
    comparison: Comparison
    weight: float
    script: bool
    cases: Callable[[Any], Iterable[Case]] | None
    check: Function | None
    plot: Function | None
    leak: Leak | None
    scale: float = 1.0
    mistakes: list[Mistake] = field(default_factory=list)

    def method_parameters(self) -> dict[str, list[str]]:
        """Of a class's plain methods, without `self`."""
        members = inspect.getmembers_static(self.function, inspect.isfunction)
        return {name: inspect.getfullargspec(method).args[1:] for name, method in members}


declared: list[Part] = []
forbidden: list[str] = []


def reference(
    function: Function | None = None,
    *,
    returns: str = "",
    weight: float = 1,
    tolerance: float = Comparison.relative,
    absolute: float = 0,
    up_to: str | dict[str, str] = "",
    script: bool = False,
    cases: Callable[[Any], Iterable[Case]] | None = None,
    check: Function | None = None,
    plot: Function | None = None,
    leak: Leak | None = None,
) -> Any:
    """Marks the right solution of one part. docs/exercises.md explains the options."""
    line = sys._getframe(1).f_lineno
    names = tuple(returns.replace(",", " ").split())
    freedoms = up_to if isinstance(up_to, dict) else {"": up_to} if up_to else {}
    require(weight > 0, "weight= must be above 0.")
    require(
        0 <= tolerance < 1 and absolute >= 0, "tolerance= is a share below 1, and absolute= is 0 or more."
    )
    require(set(freedoms.values()) <= set(ALIGNERS), f"up_to= must be one of: {', '.join(ALIGNERS)}.")
    require(set(freedoms) <= {"", *names}, "up_to= names an output that returns= does not.")
    require(bool(names) or not script, "A script needs returns= to name the variables that it must set.")
    require(not leak or leak.output in names, "unchanged() names an output that returns= does not.")

    def declare(function: Function) -> Function:
        parameters = list(inspect.signature(function).parameters)
        require(not leak or leak.shuffled in parameters, "when_shuffled= must name one of the parameters.")
        taken = [part.function.__name__ for part in declared]
        require(function.__name__ not in taken, f"There are two references called {function.__name__}.")
        comparison = Comparison(names, tolerance, absolute, freedoms)
        declared.append(
            Part(function, line, parameters, comparison, weight, script, cases, check, plot, leak)
        )
        return function

    return declare(function) if function else declare


def mistake(id: str, message: str = "", *, credit: float = 0) -> Callable[[Function], Function]:
    """Marks a wrong solution of the part above it. A second function for one id needs no message."""
    line = sys._getframe(1).f_lineno
    require(bool(declared), "A @mistake belongs below its @reference.")
    require(
        isinstance(id, str) and bool(MISTAKE_ID.fullmatch(id)), 'A mistake\'s id looks like "no-intercept".'
    )
    require(0 <= credit < 1, "credit= is a share from 0 up to, but not including, 1.")
    mistakes = declared[-1].mistakes
    message = message or next((earlier.message for earlier in mistakes if earlier.id == id), "")
    require(isinstance(message, str), "A mistake's message is text.")
    require(bool(message), f"The mistake {id} needs a message that tells the student what went wrong.")

    def declare(function: Function) -> Function:
        mistakes.append(Mistake(id, message, credit, line, function))
        return function

    return declare


def unchanged(output: str, *, when_shuffled: str, mistake: str | None = None) -> Leak:
    """A leakage check: this output must stay the same when the rows of that argument are shuffled."""
    return Leak(output, when_shuffled, mistake)


def forbid(*names: str) -> None:
    """Students must do without these, such as "sklearn" or "numpy.polyfit"."""
    for name in names:
        full = re.sub(r"^pd\b", "pandas", re.sub(r"^np\b", "numpy", name.replace("scikit-learn", "sklearn")))
        try:
            pkgutil.resolve_name(full)
        except (ImportError, AttributeError, ValueError):
            raise AuthorError(f"forbid() names {name!r}, which does not exist.") from None
        forbidden.append(full)


def require(condition: bool, message: str) -> None:
    if not condition:
        raise AuthorError(message)
