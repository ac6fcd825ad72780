"""Read a number as a student typed it, and write back how it was read.

The text is split into tokens and worked out in exact fractions; nothing is ever evaluated as code. The
reading depends on the question's unit and the student's locale, and never on the key.
"""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from exercises.numerals import is_ambiguous, plain, readings
from grading.text import quoted

MAX_LENGTH = 200
MAX_DEPTH = 20
MAX_BITS = 10_000  # Of any numerator or denominator on the way, so that every step is quick.
LARGEST = 10**300  # What is read always fits in a float.
SIGNIFICANT_DIGITS = 10
NARROW_SPACE = "\u202f"  # It groups digits in every locale, and a line never breaks at it.

SCALE_NAMES = {10**3: "thousand", 10**6: "million", 10**9: "billion"}
MULTIPLIERS = {name + plural: size for size, name in SCALE_NAMES.items() for plural in ("", "s")}
MULTIPLIERS |= {"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9, "lakh": 10**5, "crore": 10**7}

# A question may give either of a row's first two names as its unit.
UNIT_NAMES = (
    ("$", "USD", "US$", "dollar", "dollars"),
    ("₦", "NGN", "N", "naira"),
    ("£", "GBP", "pound", "pounds"),
    ("€", "EUR", "euro", "euros"),
    ("₹", "INR", "Rs", "rupee", "rupees"),
    ("%", "percent", "per cent", "pct", "percentage points", "percentage point", "points", "pp"),
    ("m²", "m2", "sqm", "sq m", "square metre", "square metres", "square meter", "square meters"),
)

LEAD_IN = re.compile(r"(?:[^\W\d]\w*(?:\([\w .,]*\))?\s*(?=[=≈≃≅]))?[=≈≃≅~∼\s]*")
# The period of a rent or a wage, which changes nothing.
PERIOD = re.compile(r"\s*(?:(?:/|\b(?:per|a|each) ) ?(?:day|week|month|year)|\bmonthly)$", re.IGNORECASE)
LETTER = r"[^\W\d_]"
TOKEN = (
    r"(?P<numeral>[.,]?[0-9](?:[0-9.,'_]| (?=[0-9]))*)(?: ?e ?(?P<exponent>[+-]?[0-9]+))?"
    r"|(?P<unit>{unit})|\*\*|{letter}+|\S"
)
TIMES_TEN = re.compile(r"\s*[*x]\s*10\s*(?:\^|\*\*)", re.IGNORECASE)
SYNONYMS = {"**": "^", "x": "*", "[": "(", "]": ")"}
OPERATORS = frozenset("+-*/^()")
UNIT = "<unit>"
END = "<end>"

NOT_ONE_NUMBER = "This is not one number or a complete calculation; type a single number, such as 12.5."
TOO_LARGE = "This number is too large or too small to work out; type a number of an ordinary size."

Token = Fraction | str


@dataclass(frozen=True)
class Unit:
    symbol: str = ""  # A currency sign or a unit word, such as "$" or "m²".
    scale: int = 1  # 1000 for an answer "in $ thousands".


NO_UNIT = Unit()


class Unreadable(ValueError):
    """The text is not a number. The message is for the student."""


@lru_cache(maxsize=4096)  # A question's tolerance is read again for every comparison.
def read_number(text: str, unit: Unit = NO_UNIT, decimal_mark: str = ".") -> Fraction:
    """The value in the question's unit. `decimal_mark` settles only what is ambiguous, such as `1,234`."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"This is too long; type a number in at most {MAX_LENGTH} characters.")
    text = PERIOD.sub("", LEAD_IN.sub("", plain(text), count=1).removesuffix("."))
    if unit.scale in SCALE_NAMES:
        text = text.removesuffix(f"({unit.symbol} {SCALE_NAMES[unit.scale]}s)")  # The field's own label.
    if not text:
        raise Unreadable("There is no number here; type one, such as 12.5.")
    tokens = tokens_of(text, unit, decimal_mark)
    try:
        value = Calculation(tokens).result()
    except ZeroDivisionError:
        raise Unreadable("This divides by zero; check the calculation, or type its result.") from None
    except OverflowError:
        raise Unreadable(TOO_LARGE) from None
    # In $ thousands, $377 repeats the question's sign, while $377,000 and 377k spell the amount out.
    if any(token in MULTIPLIERS for token in tokens) or (UNIT in tokens and abs(value) >= 10 * unit.scale):
        value /= unit.scale
    if abs(value) > LARGEST:
        raise Unreadable(TOO_LARGE)
    return value


def write_number(value: Fraction | float, unit: Unit = NO_UNIT) -> str:
    """A finite value, written so that it means the same in every locale."""
    size, scale_name = abs(Fraction(value)), ""
    if unit.scale != 1:
        named = max((scale for scale in SCALE_NAMES if scale <= unit.scale), default=1000)
        size, scale_name = size * unit.scale / named, " " + SCALE_NAMES[named]
    sign, amount = "−" if value < 0 else "", digits_of(size) + scale_name
    if unit.symbol and unicodedata.category(unit.symbol[-1]) == "Sc":
        return sign + unit.symbol + amount
    return sign + amount + (unit.symbol if unit.symbol in ("", "%") else " " + unit.symbol)


def digits_of(size: Fraction) -> str:
    context = Context(prec=SIGNIFICANT_DIGITS)
    rounded = context.divide(Decimal(size.numerator), Decimal(size.denominator)).normalize(context)
    if not -7 < rounded.adjusted() < 15:
        return f"{rounded:e}".replace("+", "")
    digits = f"{rounded:,f}"
    if not is_ambiguous(readings(digits)):
        return digits
    # Echoing 1,234 or 1.234 would not tell the student which of the two was understood.
    if "," not in digits:
        return digits + "0"
    return digits.replace(",", NARROW_SPACE if rounded >= 10_000 else "")


def unit_pattern(symbol: str) -> str:
    if not symbol:
        return "(?!)"
    names = {symbol, symbol.removesuffix("."), symbol.replace("²", "2").replace("³", "3")}
    names.update(*(row for row in UNIT_NAMES if symbol in row[:2]))
    if len(symbol) > 3:
        names.add(symbol.removesuffix("s"))  # "1 year", but "ms" is not the plural of "m".
    spellings = {plain(name) for name in names}
    spellings |= {re.sub(r"\^\((\d)\)", r"^\1", name) for name in spellings}
    # A name must end where its word does, or "km" would pass for "k" and then "m".
    return "|".join(
        re.escape(name) + (r"(?!\w)" if name[-1].isdigit() else f"(?!{LETTER})" if name[-1].isalpha() else "")
        for name in sorted(filter(None, spellings), key=len, reverse=True)
    )


def tokens_of(text: str, unit: Unit, decimal_mark: str) -> list[Token]:
    pattern = TOKEN.format(unit=unit_pattern(unit.symbol), letter=LETTER)
    pieces = list(re.finditer(pattern, text, re.IGNORECASE))
    # In 1.234 + 0.5, the second number shows what the first one's dot means.
    numerals = [readings(piece["numeral"]) for piece in pieces if piece["numeral"]]
    shown = {mark for found in numerals if len(found) == 1 for mark in found}
    decimal_mark = shown.pop() if len(shown) == 1 else decimal_mark
    return [
        number_of(piece, decimal_mark)
        if piece["numeral"]
        else UNIT
        if piece["unit"]
        else word_of(piece[0], unit)
        for piece in pieces
    ]


def number_of(piece: re.Match[str], decimal_mark: str) -> Fraction:
    numeral = piece["numeral"]
    found = readings(numeral)
    if not found:
        raise Unreadable(
            f"The digits in {quoted(numeral, 30)} are not grouped as one number; type one, such as 1234.5."
        )
    if piece["exponent"] or TIMES_TEN.match(piece.string, piece.end()):
        decimal_mark = "," if "," in numeral else "."  # Scientific notation does not group thousands.
    exponent = int(piece["exponent"] or 0)
    if abs(exponent) > MAX_BITS // 4:
        raise Unreadable(TOO_LARGE)
    digits = found.get(decimal_mark) or next(iter(found.values()))
    return bounded(Fraction(digits) * Fraction(10) ** exponent)


def word_of(word: str, unit: Unit) -> str:
    token = SYNONYMS.get(word.lower(), word.lower())
    is_metres = word == "m" and unit.symbol in ("m²", "m2", "m³", "m3")
    if token in OPERATORS or (token in MULTIPLIERS and not is_metres) or (token == "%" and unit == NO_UNIT):
        return token
    if word == "=":
        raise Unreadable("This has an “=” inside it; type the result alone, or the calculation alone.")
    if unit.symbol:
        example = write_number(12.5, unit)
        raise Unreadable(
            f"{quoted(word, 30)} is not a number or this question's unit; type one number, such as {example}."
        )
    raise Unreadable(
        f"{quoted(word, 30)} is not part of a number; type the number alone, in digits, such as 12.5."
    )


class Calculation:
    """Works tokens out by recursive descent, with a method for each level of precedence."""

    def __init__(self, tokens: list[Token]) -> None:
        self.remaining: list[Token] = [END, *reversed(tokens)]

    def take(self, *wanted: str) -> str | None:
        return str(self.remaining.pop()) if self.remaining[-1] in wanted else None

    def result(self) -> Fraction:
        value = self.sum(depth=0)
        if not self.take(END):
            raise Unreadable(NOT_ONE_NUMBER)
        return value

    def sum(self, depth: int) -> Fraction:
        value = self.product(depth)
        while operator := self.take("+", "-"):
            term = self.product(depth)
            value = bounded(value + term if operator == "+" else value - term)
        return value

    def product(self, depth: int) -> Fraction:
        value = self.amount(depth)
        while operator := self.take("*", "/"):
            factor = self.amount(depth)
            value = bounded(value * factor if operator == "*" else value / factor)
        return value

    def amount(self, depth: int) -> Fraction:
        """A number with its unit and multiplier, which bind more loosely than a power: 10^2 thousand."""
        value = self.signed(depth)
        self.take(UNIT)
        if multiplier := self.take(*MULTIPLIERS):
            value *= MULTIPLIERS[multiplier]
            self.take(UNIT)
        return value / 100 if self.take("%") else value

    def signed(self, depth: int) -> Fraction:
        if depth > MAX_DEPTH:
            raise Unreadable("This calculation is nested too deeply; type its result.")
        if prefix := self.take("+", "-", UNIT):
            value = self.signed(depth + 1)
            return -value if prefix == "-" else value
        base = self.operand(depth)
        return power(base, self.signed(depth + 1)) if self.take("^") else base

    def operand(self, depth: int) -> Fraction:
        token = self.remaining.pop()
        if isinstance(token, Fraction):
            return token
        if token == "(":
            value = self.sum(depth + 1)
            if self.take(")"):
                return value
        raise Unreadable(NOT_ONE_NUMBER)


def power(base: Fraction, exponent: Fraction) -> Fraction:
    if bits_of(base) * abs(exponent) > MAX_BITS:
        raise Unreadable(TOO_LARGE)
    if base < 0 and exponent.denominator != 1:
        raise Unreadable("This takes a root of a negative number; check the calculation, or type its result.")
    return Fraction(base**exponent)


def bounded(value: Fraction) -> Fraction:
    if bits_of(value) > MAX_BITS:
        raise Unreadable(TOO_LARGE)
    return value


def bits_of(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
