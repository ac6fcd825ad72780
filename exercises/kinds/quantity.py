"""A field for one number: its unit, and how near an answer must be. Arithmetic is in exact fractions."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from exercises.front_matter import Settings
from exercises.kinds.base import Unusable
from exercises.numerals import plain
from exercises.typed_numbers import NO_UNIT, SCALE_NAMES, Unit, Unreadable, read_number, write_number

DEFAULT_TOLERANCE = "0.1%"
NOISE = Fraction(1, 10**12)
# A named mistake is still recognised when it was worked with rounded figures.
ROUNDED_WORKING = Fraction(2, 1000)


def authored(text: Any, unit: Unit = NO_UNIT) -> Any:
    """A number in an exercise's settings. Its author's locale is unknown, so 1,234 is refused."""
    if not isinstance(text, str):
        return text
    grouped, decimal = (float(read_number(text, unit, mark)) for mark in ".,")
    if "," in text and grouped != decimal:
        raise ValueError(f"{text} could be {grouped:.12g} or {decimal:.12g}. Write one of those.")
    return grouped


def unit_in(settings: ValidationInfo) -> Unit:
    """So that `answer: 80%` means 80, and not 0.8, where the unit is %."""
    return Unit(settings.data.get("unit", ""), settings.data.get("scale", 1))


def readable_tolerance(text: str) -> str:
    if authored(text) < 0:
        raise ValueError("A tolerance cannot be negative.")
    return plain(text)


Typed = Annotated[float, BeforeValidator(lambda text: authored(text))]


@lru_cache(maxsize=1024)
def exact(value: float) -> Fraction:
    """The decimal that a float stands for, so that 0.3 ± 0.1 takes in both 0.2 and 0.4."""
    return Fraction(f"{value:.13g}")


def leeway_of(key: Fraction, tolerance: str, figures: int | None) -> Fraction:
    if figures:
        first_digit = (Decimal(key.numerator) / key.denominator).adjusted()
        return Fraction(10) ** (first_digit - figures + 1) / 2
    return read_number(tolerance) * (abs(key) if tolerance.endswith("%") else 1)


@lru_cache(maxsize=256)  # Explaining one wrong answer tries ten values against the same key.
def accepted_range(top: int, bottom: int, tolerance: str, figures: int | None) -> tuple[Fraction, Fraction]:
    """The key comes as two whole numbers, because a fraction is slow to hash."""
    key = Fraction(top, bottom)
    reach = leeway_of(key, tolerance, figures) + NOISE * (abs(key) if abs(key) > NOISE else 2)
    return key - reach, key + reach


class Quantity(Settings):
    unit: str = ""
    scale: int = Field(1, ge=1)
    tolerance: Annotated[str, AfterValidator(readable_tolerance)] | None = None  # Such as "0.5" or "1%".
    figures: int | None = Field(None, ge=1, le=10)
    answer: float | None = None  # Where no Python file works it out.

    @field_validator("answer", mode="before")
    @classmethod
    def in_its_unit(cls, answer: Any, settings: ValidationInfo) -> Any:
        return authored(answer, unit_in(settings))

    @model_validator(mode="after")
    def has_one_rule(self) -> Self:
        if self.tolerance and self.figures:
            raise ValueError("Set `tolerance` or `figures`, not both.")
        if self.scale != 1 and self.scale not in SCALE_NAMES:
            raise ValueError("`scale` is 1000, 1000000 or 1000000000.")
        return self

    @property
    def measure(self) -> Unit:
        return Unit(self.unit, self.scale)

    def leeway(self, key: Fraction) -> Fraction:
        return leeway_of(key, self.tolerance or DEFAULT_TOLERANCE, self.figures)

    def rule(self) -> str:
        if self.figures:
            return f"Give at least {self.figures} significant figures."
        tolerance = self.tolerance or DEFAULT_TOLERANCE
        if not read_number(tolerance):
            return "Give the exact value."
        if tolerance.endswith("%"):
            return f"Answers within {tolerance} of the right value count."
        return f"Answers within {write_number(read_number(tolerance))} of the right value count."

    def accepts(self, value: Fraction, key: Fraction) -> bool:
        least, most = accepted_range(
            *key.as_integer_ratio(), self.tolerance or DEFAULT_TOLERANCE, self.figures
        )
        return least <= value <= most

    def resembles(self, value: Fraction, key: Fraction) -> bool:
        return self.accepts(value, key) or abs(value - key) <= ROUNDED_WORKING * abs(key)

    def read(self, text: str, decimal_mark: str) -> Fraction:
        try:
            return read_number(text, self.measure, decimal_mark)
        except Unreadable as problem:
            raise Unusable(str(problem)) from problem

    def scale_advice(self, value: Fraction, key: Fraction) -> str:
        """377,000 where 377 thousand is right may be the amount written out.

        Where the advice is free it could be used to search for the key, so it goes by the key's length alone.
        """
        digits = max(len(str(int(abs(key)))), 2)
        if self.scale != 1 and abs(value) >= self.scale * 10 ** (digits - 2):
            asked, meant = self.field()["unit"], self.write(value / self.scale)
            return f"The answer is asked for in {asked}. If you mean {meant}, type it that way."
        return ""

    def write(self, value: Fraction | float) -> str:
        return write_number(value, self.measure)

    def write_key(self, key: Fraction) -> str:
        """Without the decimals that are far finer than the tolerance."""
        roundings = (round(key, places) for places in range(2, 10))
        return self.write(next((near for near in roundings if abs(near - key) * 10 <= self.leeway(key)), key))

    def reading(self, text: str, decimal_mark: str) -> str:
        try:
            return f"Read as {self.write(self.read(text, decimal_mark))}" if text.strip() else ""
        except Unusable as problem:
            return str(problem)

    def field(self) -> dict[str, Any]:
        scale = f"{SCALE_NAMES[self.scale]}s" if self.scale != 1 else ""
        return {"unit": f"{self.unit} {scale}".strip(), "rule": self.rule()}

    def general_reason(self, value: Fraction, key: Fraction, then: str = "") -> str:
        """`then` is what to do next, where the miss itself suggests nothing."""
        if key and self.accepts(-value, key):
            return "That has the right size and the wrong sign. Is a subtraction the wrong way round?"
        for factor in (10, 100, 1000, 10**6):
            if key and (self.accepts(value * factor, key) or self.accepts(value / factor, key)):
                suspect = "the unit that the question asks for" if self.unit else "the decimal point"
                return f"That is out by a factor of {factor:,}. Check {suspect}."
        if abs(value - key) <= abs(key) / 100:
            return f"That is close, but not close enough. {self.rule()} Round only at the end."
        return f"Your answer, {self.write(value)}, is too {'high' if value > key else 'low'}.{then}"

    def far_from(self, key: float) -> str:
        """A plainly wrong answer, for self-tests."""
        return self.write(exact(key) + 3 * self.leeway(exact(key)) + abs(exact(key)) + Fraction(1, 7))
