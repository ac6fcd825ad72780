"""Read a class list: an LMS's export, a typed table, or a list of addresses."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from courseapp.lms.addresses import address_list
from courseapp.lms.identities import DOMAIN, fault_in, person_in
from courseapp.lms.layout import FIELDS, POINTS_LABEL, Layout, folded, is_points_row, layout_of
from courseapp.lms.people import KEYS, Person, Remark
from courseapp.lms.tables import Table, cell, text_table, workbook_table
from exercises.csv_rows import Row, is_workbook, text_in
from exercises.files import BadFile
from grading.text import quoted

POSTING_POLICY = re.compile(r"muted|(manual|automatic) posting", re.IGNORECASE)
CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
DEMO_NAMES = {
    "canvas": {("student", "test")},
    "brightspace": {("demo", "student"), ("zzdemo", "zzstudent"), ("student", "zzdemo")},
}
STUDENT_ROLE = re.compile(r"stud(?!ent ?(?:assistant|view))|learner|tudiant|alumn|aluno|teilnehm|audit")
STAFF_ROLE = re.compile(
    r"teach|instruct|assistant|\bta(?:enrollment)?\b|prof|lectur|tutor|grader|marker|design|builder|observer"
    r"|manager|admin|staff|faculty|guest|trainer|do[cz]ent|enseignant|studentview"
)
SUMMARY = re.compile(r"(?:(?:grand )?totals?|(?:class )?average|mean|median):?")
INACTIVE = {"suspended": "yes", "availability": "no"}


@dataclass(frozen=True)
class Roster:
    """Nothing may be imported while there are problems."""

    lms: str
    headers: list[str]
    mapping: dict[str, int]  # From a key of FIELDS to a place in the headers.
    students: list[Person]
    skipped: list[Remark]
    problems: list[Remark]
    warnings: list[Remark]

    def as_json(self) -> dict[str, Any]:
        shown = ("name", "email", "login", "student_id", "section")
        return {
            "students": [{name: getattr(person, name) for name in shown} for person in self.students],
            "skipped": [remark._asdict() for remark in self.skipped],
        }


def read_roster(data: bytes, mapping: dict[str, int] | None = None, domain: str = "") -> Roster:
    """With a domain, someone who has a login and no email gets the address login@domain."""
    domain = domain.strip().removeprefix("@").lower()
    if domain and not DOMAIN.fullmatch(domain):
        raise BadFile(f"{quoted(domain)} is not a domain; write it as in example.edu.")
    if is_workbook(data):
        table = workbook_table(data)
    else:
        text = text_in(data)
        table = address_list(text) or text_table(text)
    return roster_in(table, layout_of(table, mapping), domain)


def roster_in(table: Table, layout: Layout, domain: str = "") -> Roster:
    roster = Roster(layout.lms, layout.headers, layout.mapping, [], [], [], doubts_about(table, layout))
    holders: dict[tuple[str, str], Person] = {}
    statuses = {at: INACTIVE[name] for at, name in enumerate(map(folded, layout.headers)) if name in INACTIVE}
    for row in layout.rows:
        person = person_in(row, layout, domain)
        if is_about_columns(row, person, layout):
            continue
        role = cell(row, layout.mapping.get("role"))
        if any(row.cells[len(layout.headers) :]):
            reason = "This row has more cells than the header. Put quotation marks round a name with a comma."
            roster.problems.append(Remark(row.line, reason))
        elif is_summary(row, person):
            roster.skipped.append(Remark(row.line, "This is a row of totals or averages."))
        elif reason := why_no_student(person, role):
            roster.skipped.append(Remark(row.line, reason))
        elif reason := fault_in(person):
            roster.problems.append(Remark(row.line, reason))
        elif add_once(person, holders, roster):
            if role and not STUDENT_ROLE.search(role.lower()):
                reason = f"{person.label} has the role {quoted(role)}, and is taken for a student."
                roster.warnings.append(Remark(row.line, reason))
            if any(cell(row, place).lower() == value for place, value in statuses.items()):
                roster.warnings.append(Remark(row.line, f"{person.label} is not active in the LMS."))
    if not (roster.students or roster.skipped or roster.problems):
        raise BadFile("The file has a header, but nobody under it.")
    roster.warnings.extend(lost_zeros(roster.students))
    roster.warnings.sort()
    return roster


def is_about_columns(row: Row, person: Person, layout: Layout) -> bool:
    """Canvas's rows of maxima and of posting policies, or the header again where two files were joined."""
    if row.cells[: len(layout.headers)] == layout.headers:
        return True
    if set(person.keys().values()) - {POINTS_LABEL}:
        return False
    is_policy = layout.lms == "canvas" and not person.name and any(map(POSTING_POLICY.match, row.cells))
    return is_policy or is_points_row(row)


def is_summary(row: Row, person: Person) -> bool:
    """Mean is also a name, but someone of that name has a second name or an address."""
    label = next(filter(None, row.cells)).lower()
    words = {person.name.lower(), person.email, person.login.lower()} - {"", label}
    return (
        bool(SUMMARY.fullmatch(label))
        and not words
        and ("total" in label or not person.student_id.isdecimal())
    )


def why_no_student(person: Person, role: str) -> str:
    if STAFF_ROLE.search(role.lower()) and not STUDENT_ROLE.search(role.lower()):
        return f"{person.label} has the role {quoted(role)}."
    if person.login.lower().endswith("_previewuser"):
        return f"{person.label} is a preview account."
    is_test_login = person.lms == "canvas" and not person.student_id and CANVAS_TEST_LOGIN.match(person.login)
    if is_test_login or person.name_words() in DEMO_NAMES.get(person.lms, ()):
        return f"{person.name or person.label} is the LMS's test student."
    return ""


def add_once(person: Person, holders: dict[tuple[str, str], Person], roster: Roster) -> bool:
    keys = person.keys()
    shared = next((key for key in keys.items() if key in holders), None)
    if shared is None:
        holders.update(dict.fromkeys(keys.items(), person))
        roster.students.append(person)
        return True
    earlier, kind = holders[shared], shared[0]
    if earlier.keys() == keys and earlier.name_words() == person.name_words():
        kept = "" if earlier.section == person.section else ", whose section is kept"
        roster.skipped.append(Remark(person.row, f"{person.label} is already in row {earlier.row}{kept}."))
    else:
        reason = f"The {KEYS[kind]} {quoted(getattr(person, kind))} is also in row {earlier.row}"
        roster.problems.append(Remark(person.row, f"{reason}, which is {earlier.label}."))
    return False


def lost_zeros(students: list[Person]) -> list[Remark]:
    numbered = [person for person in students if person.student_id.isdecimal()]
    lengths = Counter(len(person.student_id) for person in numbered)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    advice = f"is shorter than the usual {usual} digits; a spreadsheet may have dropped its leading zeros."
    return [
        Remark(person.row, f"The student id {quoted(person.student_id)} {advice}")
        for person in numbered
        if len(person.student_id) < usual and not person.student_id.startswith("0")
    ]


def doubts_about(table: Table, layout: Layout) -> list[Remark]:
    doubts = []
    if len(table.sheets) > 1:
        doubts.append(f"Only the sheet {quoted(table.sheets[0])} was read.")
    if layout.guessed and (layout.header_row or len(layout.headers) > 1):
        taken = (
            f"{quoted(layout.headers[layout.mapping[n]])} as {FIELDS[n].lower()}" for n in layout.guessed
        )
        doubts.append(f"Columns were told by their content: {', '.join(taken)}.")
    if layout.lms == "moodle" and "groups" in map(folded, layout.headers) and "role" not in layout.mapping:
        doubts.append("Moodle's list of participants gives no roles, so it may include teachers.")
    return [Remark(layout.header_row or table.rows[0].line, doubt) for doubt in doubts]
