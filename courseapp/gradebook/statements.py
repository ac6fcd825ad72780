"""One student's marks, with how their total is reached: for them, and for staff."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.assessments.agenda import sittings_of
from courseapp.assessments.release import disclosure_for
from courseapp.attempts.models import OPEN_TO_STAFF, Submission
from courseapp.attempts.outcomes import EVERYTHING, status_shown
from courseapp.courses.access import for_members, for_staff
from courseapp.courses.models import Course
from courseapp.gradebook.arithmetic import Group, Part
from courseapp.gradebook.book import WHOLE_WEIGHT, Book, as_dropped
from courseapp.gradebook.cells import WITHHELD, Cell
from courseapp.gradebook.lessons import LessonBook
from courseapp.gradebook.models import Column, Mark
from courseapp.gradebook.points import in_figures, percent_in_units
from courseapp.gradebook.students import student_in
from courseapp.people.models import Enrolment
from courseapp.people.seats import seat_of
from courseapp.prepared import Prepared

PAGE_SIZE = 100
NOT_RELEASED = Cell(None, None, (WITHHELD,))


class Line(NamedTuple):
    column: Column
    cell: Cell
    comment: str


class Section(NamedTuple):
    group: Group
    part: Part
    lines: list[Line]
    weight: str  # These are percentages. First, as the course sets it.
    weight_now: str
    score: str
    adds: str


@Prepared
def comments_for(student: int) -> Iterable[tuple[int, str]]:
    return Mark.objects.filter(enrolment=student).exclude(comment="").values_list("column", "comment")


def as_percent(share: Fraction) -> str:
    return f"{in_figures(percent_in_units(*share.as_integer_ratio()))}%"


def released(book: Book, student: Enrolment, cells: list[Cell]) -> list[Cell]:
    """What is held back is taken out before any sum, so that neither a total nor a drop can hint at it."""
    sittings = {sitting.assessment_id: sitting for sitting in sittings_of(student.pk)}

    def is_released(column: Column) -> bool:
        if not (assessment := column.assessment):
            return column.is_shown
        return assessment.is_published and disclosure_for(assessment, sittings.get(assessment.pk)).marks

    return [cell if is_released(c) else NOT_RELEASED for c, cell in zip(book.columns, cells, strict=True)]


def statement_of(book: Book, student: Enrolment, cells: list[Cell]) -> dict[str, Any]:
    comments = dict(comments_for(student.pk))
    total = book.total(cells)
    sections: list[Section] = []
    weights = book.scheme.shares_of_total(total)
    for group, part, weight in zip(book.scheme.groups, total.parts, weights, strict=True):
        lines = []
        for place in group.places:
            column, cell = book.columns[place], cells[place]
            if cell is not NOT_RELEASED:
                shown = as_dropped(cell) if place in part.dropped else cell
                lines.append(Line(column, shown, comments.get(column.pk, "")))
            elif column.assessment and column.assessment.is_published:
                lines.append(Line(column, cell, ""))
        score = Fraction(part.earned, part.possible or 1)
        shares = (Fraction(group.weight, WHOLE_WEIGHT), weight, score, score * weight)
        if lines or len(sections) < len(book.categories):
            sections.append(Section(group, part, lines, *map(as_percent, shares)))
    return {
        "course": book.course,
        "sections": sections,
        "has_lines": any(section.lines for section in sections),
        "is_weighted": bool(book.categories),
        "is_reweighted": any(section.weight != section.weight_now for section in sections),
        "total": None if total.share is None else as_percent(total.share),
    }


@for_members
def own_marks(request: HttpRequest, course: Course) -> HttpResponse:
    book, student = Book(course), seat_of(request).place
    cells = released(book, student, book.cells([student.pk])[student.pk])
    return render(request, "gradebook/marks.html", statement_of(book, student, cells) | {"tab": "marks"})


@for_staff
def student_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    book, student = Book(course), student_in(course, number)
    cells = book.cells([student.pk])[student.pk]
    their_total = book.total(released(book, student, cells)).share
    lessons = LessonBook(course, by_exercise=True)
    practice = zip(lessons.exercises, lessons.rows([student.pk])[student.pk], strict=False)
    marks = [(exercise, cell.points) for exercise, cell in practice if cell.points is not None]
    sent = Submission.objects.filter(OPEN_TO_STAFF, student=student.user_id or 0, exercise__course=course)
    newest_first = sent.select_related("exercise").defer("response").order_by("-id")
    page = Paginator(newest_first, PAGE_SIZE).get_page(request.GET.get("page"))
    context = statement_of(book, student, cells) | {
        "student": student,
        "their_total": None if their_total is None else as_percent(their_total),
        "notes": book.notes(),
        "marks": marks,
        "untried": len(lessons.exercises) - len(marks),
        "page": page,
        "rows": [(submission, status_shown(submission, EVERYTHING)) for submission in page],
        "tab": "gradebook",
    }
    return render(request, "gradebook/student.html", context)
