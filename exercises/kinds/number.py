"""Type one number."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from exercises.front_matter import Settings
from exercises.kinds.base import Kind, Response, Trial, Variant, WrongKey, scored
from exercises.kinds.quantity import Quantity, authored, exact, unit_in
from grading.verdict import Status, Verdict

ANSWER = "answer"


class WrongNumber(Settings):
    id: str
    answer: float
    message: str
    credit: float = Field(0, ge=0, lt=1)


class Number(Kind, Quantity):
    kind: Literal["number"] = "number"
    mistakes: list[WrongNumber] = []

    @field_validator("mistakes", mode="before")
    @classmethod
    def in_the_same_unit(cls, mistakes: Any, settings: ValidationInfo) -> Any:
        if not isinstance(mistakes, list):
            return mistakes
        unit = unit_in(settings)
        return [
            m | {ANSWER: authored(m[ANSWER], unit)} if isinstance(m, dict) and ANSWER in m else m
            for m in mistakes
        ]

    def outputs(self) -> list[str]:
        return [ANSWER] if self.answer is None else []

    def key(self, variant: Variant) -> float:
        return variant.key[ANSWER] if self.answer is None else self.answer

    def wrong_keys(self, variant: Variant) -> list[WrongKey]:
        fixed = [
            WrongKey(id=m.id, message=m.message, credit=m.credit, key={ANSWER: m.answer})
            for m in self.mistakes
        ]
        return variant.mistakes + fixed

    def mistaken(self, variant: Variant) -> list[tuple[str, Response]]:
        return [(wrong.id, [self.write(exact(wrong.key[ANSWER]))]) for wrong in self.wrong_keys(variant)]

    def form(self, variant: Variant, draft: Response) -> dict[str, Any]:
        return {"blanks": [self.field() | {"label": "Your answer", "text": "".join(draft)}]}

    def echo(self, place: int, text: str, decimal_mark: str) -> str:
        return self.reading(text, decimal_mark)

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        value, key = self.read(" ; ".join(response), decimal_mark), exact(self.key(variant))
        if self.accepts(value, key):
            return scored(1, f"Right: {self.write(value)}.")
        mistaken = [(exact(wrong.key[ANSWER]), wrong) for wrong in self.wrong_keys(variant)]
        mistaken = [(wrong_key, wrong) for wrong_key, wrong in mistaken if not self.accepts(wrong_key, key)]
        for wrong_key, wrong in mistaken:
            if self.accepts(value, wrong_key):
                return scored(wrong.credit, variant.fill(wrong.message), diagnosis=wrong.id)
        for wrong_key, wrong in sorted(mistaken, key=lambda pair: abs(pair[0] - value)):
            if self.resembles(value, wrong_key) and abs(value - wrong_key) < abs(value - key):
                return scored(0, variant.fill(wrong.message), diagnosis=wrong.id)
        self.check_scale(value, key)
        return scored(0, self.general_reason(value, key))

    def trials(self, variant: Variant) -> Iterator[Trial]:
        yield [self.write_key(exact(self.key(variant)))], Status.CORRECT
        yield [self.far_from(self.key(variant))], Status.INCORRECT
        yield ["about right"], Status.INVALID
