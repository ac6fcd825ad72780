"""Put our marks into an LMS's own export, so that it imports them into the columns it already has."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from courseapp.lms.gradebooks import Assignment, Template
from courseapp.lms.identities import tidy, unformatted
from courseapp.lms.layout import Layout, folded
from courseapp.lms.people import LMS_NAMES, match
from courseapp.lms.sheets import (
    EXCUSED,
    Column,
    Export,
    Line,
    Mark,
    Sheet,
    about,
    as_number,
    as_text,
    csv_export,
    listed,
    safe_key,
)
from courseapp.lms.tables import cell
from courseapp.lms.uploads import END_OF_LINE, POINTS_POSSIBLE, canvas_name, notes_on_marks
from exercises.csv_rows import Row
from exercises.files import BadFile
from grading.text import quoted

CANVAS_KEYS = ["ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account"]
FIELDS_SENT = {
    "moodle": ["first_name", "last_name", "student_id", "login", "email"],
    "blackboard": ["last_name", "first_name", "login", "student_id"],
}


class Identity(NamedTuple):
    """A column that says who the row is. It has no place if the LMS needs it and the file lacks it."""

    header: str
    place: int | None
    is_key: bool


class Pair(NamedTuple):
    theirs: Assignment
    ours: Column
    place: int  # Among ours.

    @property
    def maximum(self) -> Decimal:
        """What the marks that are sent are out of."""
        return self.theirs.maximum if self.theirs.maximum and self.ours.possible else self.ours.possible

    def scaled(self, mark: Mark) -> Mark:
        if isinstance(mark, Decimal) and self.maximum != self.ours.possible:
            return mark * self.maximum / self.ours.possible
        return mark


def fill(template: Template, sheet: Sheet, pairing: Mapping[int, int]) -> Export:
    """The pairing is from an assignment's `place` to a place among the sheet's columns."""
    lms, name = template.lms, LMS_NAMES[template.lms]
    pairs, identity = pairs_of(template, sheet, pairing), identity_of(template)
    found = match(template.people, [line.person for line in sheet.rows])
    by_line = {row.line: row for row in template.layout.rows}
    end = ["#"] if lms == "brightspace" else []
    rows = heading_of(template, identity, pairs)
    sent, unsafe, still_excused = [], [], []
    for theirs, ours in found.pairs.items():
        person, row = template.people[theirs], by_line[template.people[theirs].row]
        who = who_is(row, identity, template.layout)
        if who is None:
            unsafe.append(person)
            continue
        marks = [pair.scaled(sheet.rows[ours].cells[pair.place]) for pair in pairs]
        both = [(mark, cell(row, pair.theirs.place)) for mark, pair in zip(marks, pairs, strict=True)]
        cells = [cell_for(mark, held, template) for mark, held in both]
        if any(isinstance(mark, Decimal) and held.upper() == "EX" for mark, held in both):
            still_excused.append(person)
        sent.append(Line(person, marks))
        if any(cells) or lms != "brightspace":  # What a blank does there is not known.
            rows.append(who + cells + end)
    paired = set(found.pairs.values())
    absent = [line.person for place, line in enumerate(sheet.rows) if place not in paired]
    notes = [
        *sheet.notes,
        *notes_on_columns(pairs, name),
        *about(
            [template.people[at] for at in found.unmatched], f"In {name} but not here, so left as they are"
        ),
        *about(absent, f"Here but not matched in {name}'s file, so their marks are not sent"),
        *about(unsafe, "Left out, because an identifier is missing or like a formula"),
        *about(still_excused, f"Marked here but excused in {name}, and left excused"),
        *notes_on_marks(lms, [Column(pair.ours.title, pair.maximum) for pair in pairs], sent),
    ]
    if faults := [
        f"row {row}: {why.rstrip('.')}" for row, why in sorted(template.problems + found.conflicts)
    ]:
        notes.append(f"Left out of the file: {listed(faults)}.")
    return csv_export(rows, notes, quote_all=lms == "blackboard")


def pairs_of(template: Template, sheet: Sheet, pairing: Mapping[int, int]) -> list[Pair]:
    offered = {assignment.place: assignment for assignment in template.columns}
    if not pairing:
        raise BadFile("Choose at least one column to fill in.")
    if not all(theirs in offered and 0 <= ours < len(sheet.columns) for theirs, ours in pairing.items()):
        raise BadFile("The chosen columns are not in this file or this gradebook; choose them again.")
    return [Pair(offered[theirs], sheet.columns[ours], ours) for theirs, ours in sorted(pairing.items())]


def identity_of(template: Template) -> list[Identity]:
    headers, mapping = template.layout.headers, template.layout.mapping
    if template.lms in FIELDS_SENT:
        sent = [(mapping[field], field) for field in FIELDS_SENT[template.lms] if field in mapping]
        return [Identity(as_text(headers[at]), at, not field.endswith("name")) for at, field in sent]
    # These two want their own spelling and order, whatever a spreadsheet has done to the file since.
    places = {folded(header): place for place, header in reversed(list(enumerate(headers)))}
    if template.lms == "brightspace":
        wanted = [header for header in ("OrgDefinedId", "Username") if folded(header) in places]
        return [Identity(header, places[folded(header)], True) for header in wanted]
    names = ["Student"] if "student" in places else ["LastName", "FirstName"]
    if "sisuserid" in places:
        keys = CANVAS_KEYS[:3] + [header for header in CANVAS_KEYS[3:] if folded(header) in places]
    else:
        keys = ["ID", "SIS Login ID"] if "sisloginid" in places else ["ID"]
    wanted = [*names, *keys, "Section"]
    return [Identity(header, places.get(folded(header)), header in keys) for header in wanted]


def heading_of(template: Template, identity: list[Identity], pairs: list[Pair]) -> list[list[str]]:
    header = [column.header for column in identity] + [as_text(pair.theirs.header) for pair in pairs]
    if template.lms == "canvas":
        maxima = ["" if pair.theirs.maximum is None else as_number(pair.theirs.maximum) for pair in pairs]
        return [header, [POINTS_POSSIBLE, *[""] * (len(identity) - 1), *maxima]]
    return [[*header, END_OF_LINE] if template.lms == "brightspace" else header]


def who_is(row: Row, identity: list[Identity], layout: Layout) -> list[str] | None:
    """None if the keys cannot be sent as they are."""
    ids = {layout.mapping.get("student_id"), layout.mapping.get("lms_id")}
    texts = [(unformatted if at in ids else str)(tidy(cell(row, at))) for _, at, _ in identity]
    keys = [text for text, column in zip(texts, identity, strict=True) if column.is_key]
    if not any(keys) or any(safe_key(key) != key for key in keys):
        return None
    return list(map(canvas_name if layout.lms == "canvas" else as_text, texts))


def cell_for(mark: Mark, held: str, template: Template) -> str:
    """What the LMS holds stays, unless we have something that it can take instead."""
    if template.lms == "canvas" and (mark is EXCUSED or held.upper() == "EX"):
        return "EX"
    if isinstance(mark, Decimal):
        return as_number(mark)
    if (number := template.number_in(held)) is not None:
        return as_number(number)
    return held if held == "-" else as_text(held)


def notes_on_columns(pairs: list[Pair], name: str) -> list[str]:
    notes, unknown = [], []
    for pair in pairs:
        title, ours = quoted(pair.theirs.title), as_number(pair.ours.possible)
        if pair.maximum != pair.ours.possible:
            notes.append(f"{title} is scaled from {ours} points here to {as_number(pair.maximum)} in {name}.")
        elif pair.theirs.maximum != pair.ours.possible:
            unknown.append(f"{title} out of {ours}")
        if as_text(pair.theirs.header) != pair.theirs.header:
            notes.append(f"The header of {title} was made safe for spreadsheets; check that {name} finds it.")
    if unknown:
        notes.append(f"Sent unscaled, so check that {name} has the same maximum: {listed(unknown)}.")
    return notes
