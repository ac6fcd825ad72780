"""A course's gradebook, read in a fixed number of queries. docs/gradebook.md gives the rules."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import cache, cached_property

from django.utils import timezone

from courseapp.courses.models import Course
from courseapp.gradebook import deadlines
from courseapp.gradebook.arithmetic import Group, Scheme, Total
from courseapp.gradebook.cells import (
    BLANK,
    DROPPED,
    EXCUSED,
    OVERRIDDEN,
    PENDING,
    ZERO,
    Cell,
    Heading,
    unusual_cell,
)
from courseapp.gradebook.models import Column, Mark
from courseapp.gradebook.points import UNITS_PER_POINT, percent_in_units
from courseapp.gradebook.reading import categories_of, columns_with_marks, marks_for
from courseapp.lms.sheets import listed
from courseapp.prepared import Ids

WHOLE_WEIGHT = 100 * 100  # A group's weight is in hundredths of a per cent.
FULL_MARKS = 100 * UNITS_PER_POINT
FEW_ENOUGH_TO_NAME = 500  # In a query. For more students than this, the whole course is read.


def percent_cell(above: int, below: int) -> Cell:
    return Cell(percent_in_units(above, below), None) if below else BLANK


class Book:
    """Marks as staff see them, released or not. For the class's totals, give `total` each of `cells`."""

    def __init__(self, course: Course) -> None:
        self.course, self.now = course, timezone.now()
        found = columns_with_marks(course.pk)
        for column in found:
            column.course = course
        self.marked = {column.pk for column in found if column.some_mark}
        self.columns: list[Column] = [c for c in found if not c.is_unpublished or c.pk in self.marked]
        self.assessments = {c.assessment.pk: c.assessment for c in self.columns if c.assessment}
        for assessment in self.assessments.values():
            assessment.course = course
        self.categories = categories_of(course.pk)
        self.scheme = Scheme(self.groups(), [column.possible for column in self.columns])

    def places_in(self, category_id: int | None) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.category_id == category_id]

    def groups(self) -> list[Group]:
        """One for each category. Columns in none make a last group, with whatever weight is left."""
        groups = [
            Group(
                category.name, int(category.weight * 100), category.drop_lowest, self.places_in(category.pk)
            )
            for category in self.categories
        ]
        if loose := self.places_in(None):
            left = max(WHOLE_WEIGHT - sum(group.weight for group in groups), 0)
            groups.append(Group("No category" if groups else "All work", left, 0, loose))
        return groups

    def total(self, cells: Sequence[Cell]) -> Total:
        return self.scheme.total([cell.counted for cell in cells])

    def cells(self, students: Collection[int]) -> dict[int, list[Cell]]:
        """By enrolment, with one for each of `columns`."""
        named = tuple(students) if len(students) <= FEW_ENOUGH_TO_NAME else None
        # Work goes from draft to pending to graded. Read in that order, it cannot slip through as missing.
        drafts, rows = self.drafts, self.blanks(students, named)
        places = {column.pk: place for place, column in enumerate(self.columns)}
        # Most cells are a number and no more, and a class shares a few different numbers.
        plain, flagged = cache(lambda points: Cell(points, points)), cache(unusual_cell)
        for student, column, points, flag, days_late in marks_for(self.columns, named):
            if column in places and (row := rows.get(student)):
                if flag or days_late:
                    row[places[column]] = flagged(points, flag, days_late)
                elif points is not None:
                    row[places[column]] = plain(points)
        for student, place in drafts:
            if (row := rows.get(student)) and not {EXCUSED, OVERRIDDEN, PENDING} & set(row[place].flags):
                row[place] = Cell(None if row[place] is ZERO else row[place].points, None, (PENDING,))
        return rows

    def blanks(self, students: Collection[int], named: Ids | None) -> dict[int, list[Cell]]:
        """What each cell is if it has no mark."""
        published = {pk: each for pk, each in self.assessments.items() if each.is_published}
        closed = deadlines.usually_closed(published, self.now)
        usual = [
            ZERO
            if column.assessment_id in closed or (column.is_paper and column.pk in self.marked)
            else BLANK
            for column in self.columns
        ]
        # In the order in which a column's marks come, which is quicker for a large class.
        rows = {student: usual.copy() for student in sorted(students)}
        unusual = deadlines.own_closes(self.course.pk, published, named, self.now)
        for student, assessment, is_closed in unusual:
            if student in rows and assessment in published:
                rows[student][self.assessment_places[assessment]] = ZERO if is_closed else BLANK
        return rows

    @cached_property
    def assessment_places(self) -> dict[int, int]:
        return {c.assessment_id: place for place, c in enumerate(self.columns) if c.assessment_id}

    @cached_property
    def drafts(self) -> list[tuple[int, int]]:
        """(enrolment, place), where a draft is about to be graded."""
        found, places = deadlines.drafts_to_collect(self.now), self.assessment_places
        return [(student, places[assessment]) for student, assessment in found if assessment in places]

    @property
    def headings(self) -> list[Heading]:
        """The columns, then the groups, then the total."""
        headings = [Heading(str(c.pk), c.title, c.possible, c.pk, c.category_id) for c in self.columns]
        if self.categories:
            for group, pk in zip(self.scheme.groups, [*(c.pk for c in self.categories), None], strict=False):
                headings.append(Heading(f"c{pk or 0}", f"{group.name} %", FULL_MARKS, None, pk, True, True))
        elif self.columns:
            headings.append(Heading("points", "Total points", sum(self.scheme.possible), is_total=True))
        return [*headings, Heading("total", "Total %", FULL_MARKS, is_total=True, is_percent=True)]

    def rows(self, students: Collection[int]) -> dict[int, list[Cell]]:
        rows, dropped = self.cells(students), cache(as_dropped)
        for row in rows.values():
            share, parts = self.total(row)
            for earned, possible, places in parts:
                for place in places:
                    row[place] = dropped(row[place])
                if self.categories:
                    row.append(percent_cell(earned, possible))
                else:
                    row.append(Cell(earned, None) if earned or possible else BLANK)
            row.append(BLANK if share is None else percent_cell(*share.as_integer_ratio()))
        return rows

    def waiting(self) -> set[int]:
        marks = Mark.objects.filter(column__course=self.course, pending__gt=0, given=None, is_excused=False)
        return {*marks.values_list("enrolment", flat=True), *(student for student, _ in self.drafts)}

    def notes(self) -> list[str]:
        notes = []
        if self.categories and (loose := self.places_in(None)):
            titles = listed([self.columns[place].title for place in loose])
            if left := self.scheme.groups[-1].weight:
                effect = f"together they take the {Decimal(left) / 100}% that the categories leave"
            else:
                effect = "NOT COUNTED in the total, because the categories take all the weight"
            notes.append(f"In no category, so {effect}: {titles}.")
        if unpublished := [column.title for column in self.columns if column.is_unpublished]:
            notes.append(
                "Not published, so the marks already earned count, students do not see them, and nobody "
                f"gets 0 for missing it: {listed(unpublished)}."
            )
        return notes


def as_dropped(cell: Cell) -> Cell:
    return cell._replace(flags=(*cell.flags, DROPPED))
