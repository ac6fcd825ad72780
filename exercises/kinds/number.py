"""Type one number."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from exercises.front_matter import Settings
from exercises.kinds.answers import Range, with_a_key
from exercises.kinds.base import Commented, Response, Row, Trial, Unusable, Variant, WrongKey, scored
from exercises.kinds.quantity import Quantity, Typed, authored, exact, unit_in
from grading.verdict import Status, Verdict

ANSWER = "answer"
NOT_THE_ANSWER = "That is not the answer."
STEP_BY_STEP = " Read the question again, and write down each step of your working."


class WrongNumber(Settings):
    id: str
    answer: float
    message: str
    credit: float = Field(0, ge=0, lt=1)


class KeyedRow(Row):
    answer: Typed
    ranges: list[Range] = Field([], exclude_if=lambda ranges: not ranges)  # If given, they decide.


def first_fitting(ranges: list[Range], value: Fraction) -> Range | None:
    return next((range for range in ranges if range.fits(value)), None)


class Number(Commented, Quantity):
    kind: Literal["number"] = "number"
    mistakes: list[WrongNumber] = []
    ranges: list[Range] = []
    rows: list[KeyedRow] = []

    @model_validator(mode="after")
    def has_one_key(self) -> Self:
        if (self.answer is not None) + bool(self.ranges) + bool(self.rows) > 1:
            raise ValueError("Give only one of `answer`, `ranges` and `rows`.")
        if self.has_ranges and (self.tolerance or self.figures or self.mistakes):
            raise ValueError("`ranges` takes the place of `tolerance`, `figures` and `mistakes`.")
        if len({bool(row.ranges) for row in self.rows}) > 1:
            raise ValueError("Give `ranges` in every row, or in none.")
        for ranges in (self.ranges, *(row.ranges for row in self.rows)):
            with_a_key(ranges)
        return self

    @property
    def has_ranges(self) -> bool:
        return bool(self.ranges or (self.rows and self.rows[0].ranges))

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
        return [ANSWER] if self.answer is None and not self.ranges else []

    def given(self) -> list[Variant]:
        rows = [Variant(values=row.values, key={ANSWER: row.answer}) for row in self.rows]
        return rows or super().given()

    def rule(self) -> str:
        return "" if self.has_ranges else super().rule()

    def ranges_for(self, variant: Variant) -> list[Range]:
        return next((row.ranges for row in self.rows if row.values == variant.values), self.ranges)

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
        value = self.read(" ; ".join(response), decimal_mark)
        if ranges := self.ranges_for(variant):
            found = first_fitting(ranges, value)
            return found.verdict(variant, NOT_THE_ANSWER) if found else scored(0, NOT_THE_ANSWER)
        key = exact(self.key(variant))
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
        if advice := self.scale_advice(value, key):
            raise Unusable(advice)  # That slip costs no attempt.
        return scored(0, self.general_reason(value, key, then=STEP_BY_STEP))

    def trials(self, variant: Variant) -> Iterator[Trial]:
        if ranges := self.ranges_for(variant):
            keys = [range.example() for range in ranges if range.credit == 1]
            standing = (
                key for key in keys if (found := first_fitting(ranges, Fraction(key))) and found.credit == 1
            )
            yield [next(standing, keys[0])], Status.CORRECT
        else:
            yield [self.write_key(exact(self.key(variant)))], Status.CORRECT
            yield [self.far_from(self.key(variant))], Status.INCORRECT
        yield ["about right"], Status.INVALID
