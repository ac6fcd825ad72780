"""Read marks that were typed in a spreadsheet, for work marked on paper."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from courseapp.lms.identities import person_in, tidy
from courseapp.lms.layout import MEANINGS, Layout, folded, layout_of, maxima_row
from courseapp.lms.people import Remark
from courseapp.lms.roster import Roster, roster_in
from courseapp.lms.sheets import EXCUSED, PRECISION, Mark
from courseapp.lms.tables import Table, cell, read_table
from exercises.csv_rows import Row
from exercises.files import BadFile
from exercises.numerals import Readings, cell_readings, doubt_about, is_ambiguous, marks_shown, plain
from grading.text import quoted

LONGEST_NUMBER = 30
LARGEST_MARK = 10**9
NO_MARK = frozenset({"", "-", "--", "n/a", "na"})
EXCUSALS = frozenset({"ex", "exc", "excused", "exempt"})
STARTS_AS_NUMBER = re.compile(r"[-+−]?[.,]?\d")
STATED_MAXIMUM = re.compile(r"(.+?) ?[(\[（](?:out of|max\.?|/) ?([\d.,]+)[)\]）]", re.IGNORECASE)


@dataclass(frozen=True)
class MarkColumn:
    """Its problems matter only if it is the column chosen."""

    place: int
    header: str
    title: str
    maximum: Decimal | None
    marks: list[Mark]  # One for each of the roster's students.
    problems: list[Remark]


@dataclass(frozen=True)
class Marks:
    roster: Roster
    columns: list[MarkColumn]


class Numbers:
    """Reads the numbers of one table, each different text once."""

    def __init__(self, table: Table, layout: Layout) -> None:
        others = [place for place in range(len(layout.headers)) if place not in layout.mapping.values()]
        texts = {row.cells[place] for row in layout.rows for place in others if place < len(row.cells)}
        shown = set(marks_shown({text: ways_to_read(text) for text in texts}))
        self.decimal_marks = shown or {"," if table.delimiter == ";" else "."}
        self.known: dict[str, Decimal | None] = {}

    def __call__(self, text: str) -> Decimal | None:
        if text not in self.known:
            self.known[text] = self.read(text)
        return self.known[text]

    def read(self, text: str) -> Decimal | None:
        found = ways_to_read(text)
        if is_ambiguous(found):
            # 8.125 is an eighth over eight, and so is 8,125 among decimal commas. The others are in doubt.
            is_settled = len(self.decimal_marks) == 1
            found = {mark: found[mark] for mark in self.decimal_marks if is_settled and mark in text}
        if not found or abs(float(digits := next(iter(found.values())))) >= LARGEST_MARK:
            return None
        number = Decimal(digits)
        return number.quantize(PRECISION, ROUND_HALF_UP) if number % PRECISION else number


def ways_to_read(text: str) -> Readings:
    return cell_readings(text) if len(text) <= LONGEST_NUMBER else {}


def read_marks(data: bytes, mapping: dict[str, int] | None = None) -> Marks:
    table = read_table(data)
    layout = layout_of(table, mapping)
    roster, number_in = roster_in(table, layout), Numbers(table, layout)
    by_line = {row.line: row for row in layout.rows}
    rows = [by_line[person.row] for person in roster.students]
    repeats = repeated_rows(roster, layout, by_line)
    maxima = maxima_row(layout)
    columns = []
    for place, header in enumerate(map(tidy, layout.headers)):
        if place in layout.mapping.values() or folded(header) in MEANINGS:
            continue
        marks, problems = marks_in(rows, place, number_in)
        if EXCUSED not in marks and not any(STARTS_AS_NUMBER.match(cell(row, place)) for row in rows):
            continue
        problems += [
            Remark(again.line, f"Row {first.line} gives this student another mark.")
            for first, again in repeats
            if cell(first, place) != cell(again, place)
        ]
        header = header or f"Column {place + 1}"
        stated = STATED_MAXIMUM.fullmatch(header[:300])
        title, maximum = stated.groups() if stated else (header, cell(maxima, place))
        columns.append(MarkColumn(place, header, title, number_in(maximum), marks, sorted(problems)))
    if not columns and not roster.problems:
        raise BadFile("No column holds marks. Put them beside the students, as numbers or EX for excused.")
    return Marks(roster, columns)


def marks_in(rows: list[Row], place: int, number_in: Numbers) -> tuple[list[Mark], list[Remark]]:
    marks: list[Mark] = []
    problems = []
    for row in rows:
        text = cell(row, place)
        mark = EXCUSED if text.lower() in EXCUSALS else number_in(text)
        if mark is None and plain(text).lower() not in NO_MARK:
            problems.append(Remark(row.line, why_no_mark(text)))
        marks.append(mark)
    return marks, problems


def why_no_mark(text: str) -> str:
    if is_ambiguous(found := ways_to_read(text)):
        return f"{quoted(text)} {doubt_about(found)}"
    return f"{quoted(text)} is not a mark; write the points as a number, EX for excused, or nothing."


def repeated_rows(roster: Roster, layout: Layout, by_line: dict[int, Row]) -> list[tuple[Row, Row]]:
    """A roster skips a student's second row, but here the two may disagree."""
    firsts = {tuple(person.keys().items()): person.row for person in roster.students}
    skipped = (person_in(by_line[remark.row], layout, "") for remark in roster.skipped)
    pairs = ((firsts.get(tuple(person.keys().items())), person.row) for person in skipped)
    return [(by_line[first], by_line[again]) for first, again in pairs if first]
