"""Marks on their way out, and the cells in which a spreadsheet can safely hold them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum
from typing import Final, NamedTuple

from courseapp.lms.people import Person
from grading.text import counted, printable
from grading.text import listed as named


class Excused(Enum):
    EXCUSED = "EX"


EXCUSED: Final = Excused.EXCUSED
Mark = Decimal | Excused | None

PRECISION = Decimal("0.0001")
NAMED_IN_A_NOTE = 20
LINE_BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+")
# After a semicolon too, because much of the world's Excel starts a new cell there.
FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*+[=+\-@＝＋－＠])')


@dataclass(frozen=True)
class Column:
    title: str
    possible: Decimal
    is_total: bool = False


class Line(NamedTuple):
    person: Person
    cells: Sequence[Mark]  # One for each column.


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[Column]
    rows: Sequence[Line]
    notes: Sequence[str] = ()
    pending: Sequence[str] | None = None  # For each row, what is still being graded. No LMS takes this.


@dataclass(frozen=True)
class Export:
    data: bytes
    extension: str  # With no dot.
    content_type: str
    notes: list[str]  # For the instructor: the sheet's own come first.


def one_line(text: str) -> str:
    return printable(LINE_BREAKS.sub(" ", text)).strip()


def as_text(text: str) -> str:
    """A spreadsheet would run a name such as =1+1. The apostrophe keeps it text."""
    return FORMULA_START.sub("'", one_line(text))


def safe_key(key: str) -> str:
    """A key that was altered could match someone else, so one that is not safe as it stands is dropped."""
    return key if as_text(key) == key else ""


def as_number(points: Decimal) -> str:
    text = f"{points.quantize(PRECISION, ROUND_HALF_UP):f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def as_cells(marks: Iterable[Mark], excused: str) -> list[str]:
    return ["" if mark is None else excused if mark is EXCUSED else as_number(mark) for mark in marks]


def distinct(titles: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """A second “Quiz” becomes “Quiz no. 2”, since importers find a column by its title."""
    used, found = {title.casefold() for title in taken}, []
    for title in titles:
        first = title = title or "Untitled"
        number = 1
        while title.casefold() in used:
            number += 1
            title = f"{first} no. {number}"
        used.add(title.casefold())
        found.append(title)
    return found


def listed(labels: Sequence[str]) -> str:
    """A label may hold a comma."""
    return named(labels, "; ", NAMED_IN_A_NOTE)


def about(people: Sequence[Person], what: str) -> list[str]:
    """A note on these students, if there are any."""
    labels = [one_line(person.label) for person in people]
    return [f"{what} ({counted(len(people), 'student')}): {listed(labels)}."] if people else []


def csv_export(
    rows: Iterable[Sequence[str]], notes: list[str], *, quote_all: bool = False, encoding: str = "utf-8"
) -> Export:
    data = io.BytesIO()
    with io.TextIOWrapper(data, encoding, newline="") as text:
        csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
        text.flush()
        return Export(data.getvalue(), "csv", "text/csv; charset=utf-8", notes)
