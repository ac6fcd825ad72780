"""Read an LMS's own export of its gradebook, to find the columns that can be filled in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from courseapp.lms.layout import Layout, folded, layout_of, maxima_row
from courseapp.lms.marks import Numbers
from courseapp.lms.people import LMS_NAMES, Person, Remark
from courseapp.lms.roster import roster_in
from courseapp.lms.sheets import Column
from courseapp.lms.tables import cell, read_table
from courseapp.lms.uploads import CANVAS_TOTAL
from exercises.files import BadFile

LONGEST_HEADER = 1_000
ASSIGNMENTS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)", re.DOTALL),
    "moodle": re.compile(
        r"(?:(?P<kind>[^:]{1,30}): )?(?P<title>.+?)(?: \((?P<shown>[^\d()]+)\))?", re.DOTALL
    ),
    "brightspace": re.compile(
        r"(?P<title>.+) Points Grade(?: ?<(?:Numeric MaxPoints: ?(?P<most>[\d.,]+)|Pass)[^<>]*>)?", re.I
    ),
    # A calculated column says “up to 30”, and one of text, letters or percentages does not say “Score”.
    "blackboard": re.compile(r"(?P<title>.+) \[Total Pts: (?P<most>[\d.,]+)(?: Score)?\] ?\|\d+", re.I),
}
MOODLE_TOTAL = re.compile(r"\b(?:total|totale|totaal|gesamt|summe)\b", re.IGNORECASE)
MOODLE_NOT_POINTS = frozenset({"percentage", "letter", "feedback"})


@dataclass(frozen=True)
class Assignment:
    place: int  # Among the file's columns.
    header: str
    title: str
    maximum: Decimal | None


@dataclass(frozen=True)
class Template:
    lms: str
    people: list[Person]
    columns: list[Assignment]
    problems: list[Remark]  # Rows that cannot be filled in.
    layout: Layout
    number_in: Numbers


def read_gradebook(data: bytes) -> Template:
    table = read_table(data)
    layout = layout_of(table)
    if not layout.lms:
        raise BadFile(
            "This is not a gradebook from Canvas, Moodle, Brightspace or Blackboard. Export the grades "
            "there, and upload that file with its headers unchanged."
        )
    name = LMS_NAMES[layout.lms]
    if layout.lms == "brightspace" and not {"orgdefinedid", "username"} & set(map(folded, layout.headers)):
        raise BadFile(f"{name} needs Org Defined ID or Username; export the grades again with one of them.")
    roster, number_in = roster_in(table, layout), Numbers(table, layout)
    columns = assignments_in(layout, number_in)
    if not columns:
        raise BadFile(
            f"This file from {name} has no column that takes points. Create the assignments there, then "
            "export the grades again, as points."
        )
    return Template(layout.lms, roster.students, columns, roster.problems, layout, number_in)


def assignments_in(layout: Layout, number_in: Numbers) -> list[Assignment]:
    maxima = maxima_row(layout)
    is_english = any(header.lower().endswith("(real)") for header in layout.headers)
    found = []
    for place, header in enumerate(layout.headers):
        parts = ASSIGNMENTS[layout.lms].fullmatch(header) if len(header) <= LONGEST_HEADER else None
        if not parts or place in layout.mapping.values():
            continue
        most = parts.groupdict().get("most") or cell(maxima, place)
        if layout.lms == "canvas" and (CANVAS_TOTAL.search(header) or "read only" in most.lower()):
            continue
        if layout.lms == "moodle" and not takes_points(parts, place, layout, number_in, is_english):
            continue
        found.append(Assignment(place, header, parts["title"].strip(), number_in(most)))
    return found


def takes_points(
    parts: re.Match[str], place: int, layout: Layout, number_in: Numbers, is_english: bool
) -> bool:
    """Moodle's headers are translated, so the cells have their say too."""
    shown = (parts["shown"] or "").lower()
    if MOODLE_TOTAL.search(parts["title"]) and not parts["kind"]:
        return False
    texts = {cell(row, place) for row in layout.rows} - {""}
    if any(text != "-" and number_in(text) is None for text in texts):
        return False  # A scale, whose words Moodle would refuse among numbers.
    if is_english:
        return shown == "real"
    return bool(texts and (shown or parts["kind"])) and shown not in MOODLE_NOT_POINTS


def suggest_pairing(template: Template, ours: Sequence[Column]) -> dict[int, int]:
    """From an assignment's `place` to a place among ours, where each side has just one of that title."""
    their_titles = [comparable(assignment.title) for assignment in template.columns]
    our_titles = [comparable(column.title) for column in ours]
    theirs, mine = Counter(their_titles), Counter(our_titles)
    return {
        assignment.place: our_titles.index(title)
        for assignment, title in zip(template.columns, their_titles, strict=True)
        if title and theirs[title] == mine[title] == 1
    }


def comparable(title: str) -> tuple[str, ...]:
    """“Lab 01” is “lab-1”, but “Lab 1.1” is not “Lab 11”."""
    return tuple(word.lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title.casefold()))
