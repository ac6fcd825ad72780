"""What grading says of one answer. Verdicts are stored, so a field is never given a new meaning."""

from enum import StrEnum
from textwrap import indent

from pydantic import BaseModel, ConfigDict, Field, computed_field


class Status(StrEnum):
    CORRECT = "correct"
    PARTIAL = "partial"
    INCORRECT = "incorrect"
    INVALID = "invalid"  # Not gradeable. It costs no attempt.
    ERROR = "error"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FAULT = "fault"  # Ours or the author's. It is never a grade.

    @classmethod
    def for_score(cls, score: float) -> "Status":
        return cls.CORRECT if score == 1 else cls.PARTIAL if score > 0 else cls.INCORRECT


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class ShownCase(Frozen):
    label: str
    inputs: list[tuple[str, str]]
    expected: str
    yours: str | None = None
    passed: bool = False

    def as_text(self) -> str:
        rows = [(f"{name} =", value) for name, value in self.inputs]
        if self.yours is not None:
            rows += [("yours:   ", self.yours), ("expected:", self.expected)]
        lines = [f"{name}\n{indent(text, '  ')}" if "\n" in text else f"{name} {text}" for name, text in rows]
        return f"On {self.label}:\n" + indent("\n".join(lines), "  ")


class Plot(Frozen):
    """Points, with the values that the student's answer and the reference fit to them."""

    x: list[float]
    y: list[float]
    yours: list[float]
    reference: list[float]
    x_label: str
    y_label: str
    line: bool


class PartVerdict(Frozen):
    name: str
    status: Status
    reason: str
    score: float = Field(default=0, ge=0, le=1)
    weight: float = 1
    diagnosis: str | None = None
    hint: str = ""
    trace: str = ""
    cases: list[ShownCase] = []
    plot: Plot | None = None

    def details(self) -> list[str]:
        return [text for text in (self.trace, self.hint, *(case.as_text() for case in self.cases)) if text]


class Remark(Frozen):
    """The author's words on one option, item or blank of a question. Both texts are Markdown."""

    about: str
    right: bool
    text: str = ""


class Verdict(Frozen):
    status: Status
    reason: str
    score: float = Field(default=0, ge=0, le=1)
    diagnosis: str | None = None
    parts: list[PartVerdict] = []
    remarks: list[Remark] = []
    notes: list[str] = []
    output: str = ""
    figures: list[str] = []  # PNG images, in Base64.
    draw: str = ""  # The seed behind the cases.
    libraries: dict[str, str] = {}
    fault: str = ""  # For staff alone: it may quote the reference.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def feedback(self) -> str:
        paragraphs = [self.reason] if self.reason else []
        for part in self.parts:
            if len(self.parts) > 1:
                paragraphs.append(f"`{part.name}`: {part.reason}")
            paragraphs += part.details()
        paragraphs += [f"{'✓' if r.right else '✗'} {r.about}\n  {r.text}".rstrip() for r in self.remarks]
        return "\n\n".join(paragraphs + self.notes)


def fault(cause: str) -> Verdict:
    reason = "This could not be graded, through no fault of yours. It is saved, and it has cost no attempt."
    return Verdict(status=Status.FAULT, reason=reason, fault=cause)
