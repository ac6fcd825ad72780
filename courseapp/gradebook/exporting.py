"""Turn the gradebook into a sheet that `courseapp.lms` can write, with notes on what to beware of."""

from collections.abc import Collection, Sequence
from functools import cache

from courseapp.assessments.models import When
from courseapp.assessments.release import disclosure_for
from courseapp.courses.models import Course
from courseapp.gradebook.book import Book
from courseapp.gradebook.cells import EXCUSED, MISSING, PENDING, Cell, Grid, Heading
from courseapp.gradebook.points import in_points
from courseapp.gradebook.students import class_of, dropped_from, people_by_name
from courseapp.lms import sheets
from courseapp.lms.sheets import Line, Sheet, about, listed
from courseapp.people.latecomers import joined_late
from courseapp.people.pairing import maybe_doubled
from courseapp.regrading.outdated import not_regraded
from grading.text import counted

PLACES = 12  # Finer than a unit, so that a mark which is scaled for an LMS is rounded only as it is written.


def columns_for(headings: Sequence[Heading]) -> list[sheets.Column]:
    return [sheets.Column(each.title, in_points(each.possible, PLACES), each.is_total) for each in headings]


def as_mark(cell: Cell) -> sheets.Mark:
    if EXCUSED in cell.flags:
        return sheets.EXCUSED
    return None if cell.points is None else in_points(cell.points, PLACES)


def sheet_of(course: Course, grid: Grid, keys: Collection[str] | None = None, section: str = "") -> Sheet:
    """`keys` are those of the headings that are wanted. A total is always of all the work."""
    headings, students = grid.headings, class_of(course)
    places = [place for place, heading in enumerate(headings) if keys is None or heading.key in keys]
    chosen = [headings[place] for place in places]
    has_total = any(heading.is_total for heading in chosen)
    behind = range(len(headings)) if has_total else places
    people = people_by_name(students.filter(section=section) if section else students)
    rows, mark_of = grid.rows(people), cache(as_mark)
    lines, pending, zeros = [], [], 0
    for pk, person in people.items():
        row = rows.pop(pk)
        lines.append(Line(person, [mark_of(row[place]) for place in places]))
        pending.append(listed([headings[place].title for place in behind if PENDING in row[place].flags]))
        zeros += sum([MISSING in row[place].flags for place in places])

    waiting = [line.person for line, work in zip(lines, pending, strict=True) if work]
    notes = about(waiting, "Grading is still pending, so these marks and totals are not final")
    if zeros:
        notes.append(f"Missing work is written as 0, in {counted(zeros, 'cell')}.")
    if section:
        notes.append(f"Only the section {section} is included.")
    notes += about(list(people_by_name(dropped_from(course)).values()), "Left out, because they were dropped")
    if has_total and sum(not each.is_total for each in chosen) < sum(not each.is_total for each in headings):
        notes.append("The totals count all the work, including the columns that are not in this file.")
    notes += about(
        list(people_by_name(maybe_doubled(course)).values()),
        "Joined by a link, so may have a second, empty row until you match them under People",
    )
    if isinstance(grid, Book):
        if titles := not_regraded(course, grid.assessments.keys()):
            notes.append(f"Changed since it was answered, and not regraded: {listed(titles)}.")
        latecomers = students.filter(joined_late(course)).values_list("pk", flat=True)
        notes += about(
            [people[pk] for pk in latecomers if pk in people],
            "Given 0 for work that closed before they joined",
        )
        notes += grid.notes() + note_on_withheld(grid, {heading.column_id for heading in chosen})
    else:
        notes.append("These are marks from lessons and practice, where solutions can be read.")
    return Sheet(columns_for(chosen), lines, notes, pending)


def note_on_withheld(book: Book, ids: Collection[int | None]) -> list[str]:
    withheld = []
    for column in book.columns:
        is_shown = column.is_shown
        if assessment := column.assessment:
            is_shown = assessment.marks_when < When.CLOSED or disclosure_for(assessment, None).marks
        if column.pk in ids and column.pk in book.marked and not is_shown:
            withheld.append(column.title)
    return (
        [f"Not yet shown to students here, though an LMS may show them: {listed(withheld)}."]
        if withheld
        else []
    )
