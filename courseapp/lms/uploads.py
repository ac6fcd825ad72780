"""Files made from nothing that each LMS will import. docs/lms-files.md gives the rules that they follow."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain

from courseapp.lms.people import LMS_NAMES, Person
from courseapp.lms.sheets import (
    EXCUSED,
    Column,
    Export,
    Line,
    Sheet,
    about,
    as_cells,
    as_number,
    as_text,
    csv_export,
    distinct,
    listed,
    safe_key,
)
from grading.text import quoted

CANVAS_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
CANVAS_RESERVED = [*CANVAS_IDENTITY, "LastName", "FirstName", "Integration ID", "Root Account"]
CANVAS_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")
POINTS_POSSIBLE = "    Points Possible"
END_OF_LINE = "End-of-Line Indicator"
ABOVE_MAXIMUM = {
    "moodle": "Moodle cancels the import unless it allows unlimited grades",
    "brightspace": "Brightspace lowers the mark unless the item has Can Exceed set",
}


def for_canvas(sheet: Sheet) -> Export:
    sheet, notes = narrowed(sheet, "canvas", lambda person: any(canvas_keys(person)), "id, login or email")
    titles = titles_of(sheet, notes, canvas_title, CANVAS_RESERVED)
    namesakes = Counter(person.name_words() for person, _ in sheet.rows)

    def row_of(line: Line) -> list[str]:
        person, keys = line.person, canvas_keys(line.person)
        name = person.name
        if person.first_name and person.last_name:
            name = f"{person.last_name}, {person.first_name}"
        # Where no id matches, Canvas takes the first student of that name.
        if not keys[0] and (namesakes[person.name_words()] > 1 or not name):
            name = f"{name} ({keys[1] or keys[2]})"
        return [canvas_name(name), *keys, as_text(person.section), *as_cells(line.cells, "EX")]

    by_email = [person for person, _ in sheet.rows if not (person.login or any(canvas_keys(person)[:2]))]
    notes += about(by_email, "Sent with their email as the login, so Canvas may ask who they are")
    maxima = [POINTS_POSSIBLE, "", "", "", "", *(as_number(column.possible) for column in sheet.columns)]
    return csv_export(chain([CANVAS_IDENTITY + titles, maxima], map(row_of, sheet.rows)), notes)


def canvas_keys(person: Person) -> list[str]:
    own_id = person.lms_id if person.lms == "canvas" and person.lms_id.isdecimal() else ""
    return [own_id, safe_key(person.student_id), safe_key(person.login or person.email)]


def canvas_name(name: str) -> str:
    """A row with these words in its name would set every assignment's maximum."""
    return as_text(name).replace("Points Possible", "Points possible")


def canvas_title(title: str) -> str:
    """Canvas ignores “Final Score”, obeys “Override Score”, reads “(12)” as an id and “1.2.3” as 12.3."""
    title = CANVAS_TOTAL.sub(lambda words: words[0].capitalize(), title)
    title = re.sub(r"\((\d+)\)$", r"[\1]", title)
    return f"Item {title}" if re.fullmatch(r"[\d.,]+%?", title) else title


def for_moodle(sheet: Sheet) -> Export:
    # One student whom Moodle does not know cancels the whole import.
    strangers = []
    if any(person.lms == "moodle" for person, _ in sheet.rows):
        strangers = [person for person, _ in sheet.rows if person.lms != "moodle"]
        sheet = Sheet(sheet.columns, [row for row in sheet.rows if row.person.lms == "moodle"], sheet.notes)
    keys = {"email": "Email address", "login": "Username", "student_id": "ID number"}
    kind = max(keys, key=lambda kind: sum(bool(getattr(person, kind)) for person, _ in sheet.rows))
    sheet, notes = narrowed(
        sheet, "moodle", lambda person: bool(safe_key(getattr(person, kind))), keys[kind].lower()
    )
    notes += about(strangers, "Left out, because they were not in the roster from Moodle")
    header = [keys[kind], *titles_of(sheet, notes, taken=[keys[kind]])]
    notes.append(
        f"In Moodle, map from “{keys[kind]}” to the field of that name. Create each grade item first, with "
        "the same maximum as here: an item that the import creates gets Moodle's default maximum."
    )
    rows = ([getattr(person, kind), *as_cells(cells, "")] for person, cells in sheet.rows)
    return csv_export(chain([header], rows), notes)


def for_brightspace(sheet: Sheet) -> Export:
    sheet, notes = narrowed(
        sheet, "brightspace", lambda person: any(brightspace_keys(person)), "student id or login"
    )
    # What a blank does there is not known, so a row with nothing but excusals is not sent.
    lines = [line for line in sheet.rows if not all(mark is EXCUSED for mark in line.cells)]
    keys = [brightspace_keys(person) for person, _ in lines]
    used = [place for place in (0, 1) if any(pair[place] for pair in keys)] or [0, 1]
    titles = titles_of(sheet, notes, lambda title: title.replace("<", "(").replace(">", ")"))
    header = [("OrgDefinedId", "Username")[place] for place in used]
    header += [*(f"{title} Points Grade" for title in titles), END_OF_LINE]
    notes.append("In Brightspace, give each item that the import creates the same maximum as here.")
    rows = (
        [*(pair[place] for place in used), *as_cells(line.cells, ""), "#"]
        for pair, line in zip(keys, lines, strict=True)
    )
    return csv_export(chain([header], rows), notes)


def brightspace_keys(person: Person) -> list[str]:
    """With the # that their roster had. It also makes safe a key that starts like a formula."""
    keys = (person.student_id, person.login)
    return [key and safe_key(f"#{key}" if person.hash_prefix or not safe_key(key) else key) for key in keys]


def for_blackboard(sheet: Sheet) -> Export:
    sheet, notes = narrowed(sheet, "blackboard", lambda person: bool(safe_key(person.login)), "login")
    titles = titles_of(sheet, notes, lambda title: title.replace("|", "/"))  # “|12” would name a column.
    header = ["Last Name", "First Name", "Username"] + [
        f"{title} [Total Pts: {as_number(column.possible)} Score]"
        for title, column in zip(titles, sheet.columns, strict=True)
    ]
    notes.append(
        "Blackboard adds each of these as a new text column worth 0 points, until you edit the column. "
        "To fill columns that it already has, upload its own export here instead."
    )
    rows = (
        [*map(as_text, last_and_first(person)), person.login, *as_cells(cells, "")]
        for person, cells in sheet.rows
    )
    return csv_export(chain([header], rows), notes, quote_all=True)


def last_and_first(person: Person) -> tuple[str, str]:
    if person.last_name:
        return person.last_name, person.first_name
    first, _, last = person.name.rpartition(" ")
    return last, first


def narrowed(sheet: Sheet, lms: str, has_key: Callable[[Person], bool], key: str) -> tuple[Sheet, list[str]]:
    """The columns and the students that this LMS can take, and notes on the rest."""
    name, notes = LMS_NAMES[lms], list(sheet.notes)
    columns = [column for column in sheet.columns if not column.is_total]
    if len(columns) < len(sheet.columns):
        notes.append(f"Totals are left out, because {name} would count them as more work.")
    wanted = [place for place, column in enumerate(sheet.columns) if not column.is_total]
    rows, keyless = [], []
    for person, cells in sheet.rows:
        if has_key(person):
            rows.append(Line(person, [cells[place] for place in wanted]))
        else:
            keyless.append(person)
    notes += about(
        keyless, f"Left out, because {name} needs their {key}, and it is missing or like a formula"
    )
    if any(mark is None for _, cells in rows for mark in cells):
        notes.append(
            f"A cell with no mark is blank, which can erase a grade that {name} already has. "
            "To keep those grades, upload its own export here instead."
        )
    return Sheet(columns, rows), notes + notes_on_marks(lms, columns, rows)


def notes_on_marks(lms: str, columns: Sequence[Column], rows: Sequence[Line]) -> list[str]:
    notes = []
    if lms != "canvas":
        excused = [person for person, cells in rows if any(mark is EXCUSED for mark in cells)]
        notes += about(excused, f"{LMS_NAMES[lms]} cannot import “excused”, so excuse these there by hand")
    if lms in ABOVE_MAXIMUM:
        above = [
            person
            for person, cells in rows
            if any(
                isinstance(mark, Decimal) and mark > column.possible
                for mark, column in zip(cells, columns, strict=True)
            )
        ]
        notes += about(above, f"A mark is above its maximum, and {ABOVE_MAXIMUM[lms]}")
    return notes


def titles_of(
    sheet: Sheet, notes: list[str], legal: Callable[[str], str] = str, taken: Sequence[str] = ()
) -> list[str]:
    """Adds a note on any that had to change."""
    titles = distinct((legal(as_text(column.title)) for column in sheet.columns), taken)
    pairs = zip((column.title for column in sheet.columns), titles, strict=True)
    if changes := [f"{quoted(old)} to {quoted(new)}" for old, new in pairs if old != new]:
        notes.append(f"Renamed, so as not to be misread: {listed(changes)}.")
    return titles
