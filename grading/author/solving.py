"""Work out what the reference, or a mistake, answers on one case, and what an answer is worth there."""

from numbers import Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from grading.author.cases import AuthorError, Case, fresh
from grading.author.parts import Fit, Function, Part
from grading.calling import Inputs, call
from grading.sandbox.channel import Message
from grading.values.codec import UnfitValue, decode, encode
from grading.values.shape import Misfit, as_expected
from grading.values.types import alternatives


class Solved:
    """A case with its expected value. What the mistakes answer is worked out only when asked for."""

    def __init__(self, part: Part, case: Case, seed: int, expected: Any = None) -> None:
        self.part, self.case, self.seed = part, case, seed
        self.wrong: dict[int, Any] = {}
        self.expected = self.answer_of(part.function, part.line) if expected is None else expected

    @classmethod
    def from_message(cls, part: Part, message: Message) -> "Solved":
        inputs = Inputs(*decode(message["inputs"], as_pandas=True))
        case = Case(message["kind"], message["label"], inputs, decode(message["kept"], as_pandas=True))
        return cls(part, case, message["seed"], message["expected"])

    def as_message(self) -> Message:
        case = self.case
        data = {"inputs": encode(case.inputs), "kept": encode(case.kept), "expected": self.expected}
        return {"kind": case.kind, "label": case.label, "seed": self.seed, **data}

    def answer_of(self, function: Function, line: int) -> Any:
        value = call(function, fresh(self.case.inputs), self.seed)
        try:
            # Through the codec, so that it is exactly what a student's equal answer would arrive as.
            return as_expected(decode(encode(value)), self.part.comparison.names)
        except (Misfit, UnfitValue) as error:
            raise AuthorError(
                f"On {self.case.label}, {function.__name__} is at fault. {error}", line
            ) from None

    def mistaken(self, index: int) -> Any:
        if index not in self.wrong:
            mistake = self.part.mistakes[index]
            self.wrong[index] = self.answer_of(mistake.function, mistake.line)
        return self.wrong[index]

    def view(self) -> SimpleNamespace:
        """The case as a check or a plot sees it: its arguments and kept values, by name."""
        named = zip(self.part.parameters, fresh(self.case.inputs).arguments, strict=False)
        return SimpleNamespace(**dict(named) | self.case.kept)

    def worth(self, answer: Any, margin: float = 1.0) -> tuple[float, str]:
        """A score from 0 to 1, and the reason that the author's check gave, if any."""
        part = self.part
        if part.check is None:
            return float(part.comparison.matches(answer, self.expected, part.scale, margin)), ""
        expected = alternatives(self.expected)[0]
        try:
            shaped = part.comparison.conform(answer, expected)
        except Misfit:
            return 0.0, ""
        with np.errstate(all="ignore"):
            outcome = part.check(self.view(), *in_pandas([shaped, expected]))
        if isinstance(outcome, str):
            return 0.0, outcome
        if not isinstance(outcome, Real | np.bool_) or not 0 <= float(outcome) <= 1:
            wanted = "True, False, a reason as text, or a score from 0 to 1"
            raise AuthorError(f"The check gave {outcome!r}. It must give {wanted}.", part.line)
        if 0 < float(outcome) < 1 and self.case.kind == "drawn":
            raise AuthorError(
                "A sliding score on drawn cases would be a lottery. Use secret ones.", part.line
            )
        return float(outcome), ""

    def plotted(self, answer: Any) -> Message:
        part, expected = self.part, alternatives(self.expected)[0]
        assert part.plot
        spread = len(part.comparison.names) > 1
        with np.errstate(all="ignore"):
            yours, right = (
                part.plot(self.view(), *(value if spread else [value]))
                for value in in_pandas([part.comparison.conform(answer, expected), expected])
            )
        if not isinstance(yours, Fit) or not isinstance(right, Fit):
            raise AuthorError("A plot must return a Fit(x, y, fitted).", part.line)
        series = {"x": right.x, "y": right.y, "yours": yours.fitted, "reference": right.fitted}
        columns = {name: np.ravel(np.asarray(values, float)) for name, values in series.items()}
        if len({len(values) for values in columns.values()}) > 1:
            raise AuthorError("A Fit's x, y and fitted values must have one length.", part.line)
        return columns | {"x_label": str(right.x_label), "y_label": str(right.y_label), "line": right.line}


def in_pandas(values: list[Any]) -> list[Any]:
    """An author's function meets the Series and DataFrames that it knows, and may change them freely."""
    return list(decode(encode(values), as_pandas=True))
