"""Tell whether a dataset's column holds numbers, and which numbers they are."""

import math
import re
from dataclasses import dataclass

import numpy as np

from exercises.files import BadFile
from exercises.numerals import DECIMAL_MARKS, Readings, cell_readings, doubt_about, is_ambiguous, marks_shown
from grading.text import quoted
from grading.values.types import Array

# Not a dash, which a spreadsheet also shows for an amount of zero.
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", ".", "..", "\\n"})
LONGEST_NUMBER = 100
CURRENCY = re.compile("[$£¥\u20a0-\u20c0]")
SYMBOL = re.compile(rf"^([-+−(]?){CURRENCY.pattern} *| *(?:{CURRENCY.pattern}|%)(?=\)?$)")
GROUPED_AMOUNT = re.compile(r"[-+−(]?[$£¥₦₹][ \d]+,\d{3}\)?")  # Euros are often written with decimal commas.
ACCOUNTING_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
LEADING_ZERO = re.compile(r"0\d+")
WHOLE_NUMBER = re.compile(r"([-+]?\d+)(?:\.0*)?")  # A spreadsheet adds and drops the .0 as it pleases.
NAMES_AN_ID = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|uuid|no|number|code)\W*$)|[a-z](?:Id|ID|No|Code)$")
MOST_SLIPS = 5  # With no more words than this among its numbers, a column needs mending.
LAST_CLASS = re.compile(r"\d+\+|\d+ ?(?:or )?more")
MOST_CLASSES = 12


@dataclass(frozen=True)
class Cells:
    """One column as it was written."""

    name: str
    texts: list[str]
    lines: list[int]

    def fault(self, text: str, problem: str) -> BadFile:
        line = self.lines[self.texts.index(text)]
        return BadFile(f"{quoted(text)} in the column {quoted(self.name)} {problem}", line)


def numbers_of(column: Cells) -> dict[str, Readings] | None:
    """The readings of each different cell that is not missing, or None for a column of text."""
    found = {text: readings_of(text) for text in dict.fromkeys(column.texts) if text.lower() not in MISSING}
    if any(map(LEADING_ZERO.fullmatch, found)):
        return None  # Ids, such as 007.
    stray = next((text for text, ways in found.items() if not ways), None)
    if stray is None:
        return found
    is_number = [bool(found[text]) for text in column.texts if text in found]
    if 2 * sum(is_number) > len(is_number) and not are_codes(column.name, found) and not are_classes(found):
        raise column.fault(
            stray, "is not a number, though most of the column is; correct it or empty the cell."
        )
    return None


def are_codes(name: str, cells: dict[str, Readings]) -> bool:
    """As 113803, PC 17599 and A/5 21171 are: bare digits, among too many others for those to be slips."""
    others = sum(not ways for ways in cells.values())
    is_meant = bool(NAMES_AN_ID.search(name)) or others > max(MOST_SLIPS, len(cells) / 10)
    return is_meant and all(text.isdigit() for text, ways in cells.items() if ways)


def are_classes(cells: dict[str, Readings]) -> bool:
    """As 0, 1, 2 and 3+ are."""
    return len(cells) <= MOST_CLASSES and all(text.isdigit() or LAST_CLASS.fullmatch(text) for text in cells)


def readings_of(text: str) -> Readings:
    """Without any currency or per cent sign."""
    if len(text) > LONGEST_NUMBER:
        return {}
    if found := cell_readings(text):
        return found
    bare = SYMBOL.sub(r"\1", text, count=1)
    if negative := ACCOUNTING_NEGATIVE.fullmatch(bare):
        bare = "-" + (negative[1] or negative[2])
    found = cell_readings(bare) if bare != text else {}
    return {".": found["."]} if "." in found and GROUPED_AMOUNT.fullmatch(text) else found


def decimal_mark_of(column: Cells, numbers: dict[str, Readings], file_marks: set[str], delimiter: str) -> str:
    """The column's own cells decide, and failing that the rest of the file."""
    shown = marks_shown(numbers)
    if len(shown) == len(DECIMAL_MARKS):
        first, second = shown.values()
        raise column.fault(second, f"has another decimal mark than {quoted(first)}; use one throughout.")
    if len(marks := set(shown) or file_marks) == 1:
        return next(iter(marks))
    for text, ways in numbers.items():
        # 1.234 is how a clean file writes decimals, but semicolons come from places that group with dots,
        # and money seldom has three decimals.
        if is_ambiguous(ways) and ("," in text or delimiter == ";" or CURRENCY.search(text)):
            raise column.fault(text, doubt_about(ways))
    return "."


def symbol_of(column: Cells, written: dict[str, str]) -> str:
    """Its one currency, or %, or nothing. An amount may lack its sign, but a percentage may not."""
    firsts: dict[str, str] = {}
    for text, digits in written.items():
        if found := CURRENCY.search(text):
            firsts.setdefault(found[0], text)
        elif "%" in text or float(digits):
            firsts.setdefault("%" if "%" in text else "", text)
    if "%" not in firsts:
        firsts.pop("", None)
    if len(firsts) > 1:
        first, second, *_ = firsts.values()
        raise column.fault(second, f"is in another unit than {quoted(first)}; use one throughout.")
    return next(iter(firsts), "")


def number_array(
    column: Cells, numbers: dict[str, Readings], file_marks: set[str], delimiter: str
) -> Array | None:
    """None for whole numbers too long for int64: they are ids, whose last digits a float would lose."""
    mark = decimal_mark_of(column, numbers, file_marks, delimiter)
    written = {text: ways[mark] for text, ways in numbers.items()}
    if symbol_of(column, written) == "%":  # 45% is 0.45, as it is in the workbook that it came from.
        written = {text: hundredth_of(digits) for text, digits in written.items()}
    whole = {
        text: int(found[1]) for text, digits in written.items() if (found := WHOLE_NUMBER.fullmatch(digits))
    }
    if len(whole) == len(written):
        if not all(-(2**63) <= value < 2**63 for value in whole.values()):
            return None
        if all(text in whole for text in column.texts):
            return np.array([whole[text] for text in column.texts], np.int64)
    values = {text: float(digits) for text, digits in written.items()}
    for text, value in values.items():
        if math.isinf(value):
            raise column.fault(text, "is too large to compute with; correct it or empty the cell.")
    return np.array([values.get(text, math.nan) for text in column.texts], np.float64)


def hundredth_of(digits: str) -> str:
    """Dividing a float would turn 0.7% into 0.006999999999999999."""
    numeral, _, exponent = digits.lower().partition("e")
    return f"{numeral}e{int(exponent or 0) - 2}"


def is_text(values: Array) -> bool:
    return values.dtype.kind not in "biuf"
