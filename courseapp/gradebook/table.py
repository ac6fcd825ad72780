"""The page with the whole class on it."""

from collections.abc import Callable, Sequence
from functools import cache

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import search_in
from courseapp.gradebook.book import Book
from courseapp.gradebook.cells import EXCUSED, LATE, MISSING, OVERRIDDEN, PENDING, Cell, Heading
from courseapp.gradebook.lessons import grid_for
from courseapp.gradebook.points import in_figures, in_points
from courseapp.gradebook.students import Student, asked_for, by_name, class_of, dropped_from, sections_of
from courseapp.lti.models import troubled_in
from courseapp.people.latecomers import joined_late
from courseapp.people.pairing import maybe_doubled
from courseapp.queue.health import trouble
from courseapp.tables import Sort, sort_in

PAGE_SIZE = 50
FLAG_FILTERS = {
    MISSING: "With missing work",
    PENDING: "With grading pending",
    LATE: "With late work",
    OVERRIDDEN: "With an override",
    EXCUSED: "Excused from something",
}


@for_staff
def gradebook(request: HttpRequest, course: Course) -> HttpResponse:
    wants_lessons, only = request.GET.get("view") == "lessons", request.GET.get("only", "")
    grid, sections = grid_for(course, wants_lessons, by_exercise=False), sections_of(course)
    categories = {str(each.pk): each for each in grid.categories} if isinstance(grid, Book) else {}
    headings = grid.headings
    keys = [heading.key for heading in headings]
    sort = sort_in(request, ["name", "section", *keys], "name")
    places = list(range(len(headings) - 1))
    if category := categories.get(request.GET.get("category", "")):
        places = [place for place in places if headings[place].category_id == category.pk]
    places = [len(headings) - 1, *places]  # The total stands beside the name.

    everyone = dropped_from(course) if only == "dropped" else class_of(course)
    students = by_name(everyone.filter(asked_for(request, sections)))
    waiting = grid.waiting() & {student.pk for student in students}
    # Only the page's own marks are read, unless marks decide who is on it.
    needs_all = sort.key in keys or only in FLAG_FILTERS
    rows = grid.rows([student.pk for student in students]) if needs_all else {}
    if only in FLAG_FILTERS:
        students = [each for each in students if any(only in rows[each.pk][at].flags for at in places)]
    page = Paginator(ordered(students, sort, keys, rows), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = rows or grid.rows([student.pk for student in page])
    draw = row_drawer(headings, places)
    # Finding latecomers reads every cell, so it is done on arrival, and not again at each sort or search.
    is_front_page = isinstance(grid, Book) and not request.GET
    is_narrowed = any(request.GET.get(name) for name in ("find", "section", "category", "only"))
    context = {
        "course": course,
        "tab": "gradebook",
        "trouble": trouble(),
        "is_lessons": not isinstance(grid, Book),
        "wants_lessons": wants_lessons,
        "headings": [(headings[place].key, *label_of(headings[place])) for place in places],
        "rows": [(student, draw(student.pk, rows[student.pk])) for student in page],
        "page": page,
        "sort": sort,
        "search": search_in(request),
        "sections": sections,
        "categories": categories,
        "filters": FLAG_FILTERS if isinstance(grid, Book) else {PENDING: FLAG_FILTERS[PENDING]},
        "is_narrowed": is_narrowed,
        "is_empty": not students and not is_narrowed,
        "waiting": len(waiting),
        "latecomers": course.enrolments.filter(joined_late(course)).count() if is_front_page else 0,
        "doubled": maybe_doubled(course).count() if is_front_page else 0,
        "unsent": troubled_in(course).count(),
        "dropped": dropped_from(course).count(),
        "notes": grid.notes(),
    }
    return render(request, "gradebook/gradebook.html", context)


def ordered(
    students: list[Student], sort: Sort, keys: list[str], rows: dict[int, list[Cell]]
) -> list[Student]:
    """They come by name, and ties stay so. Those with no mark are last, whichever way it is sorted."""
    if sort.key == "name":
        return students[::-1] if sort.is_descending else students
    if sort.key == "section":
        return sorted(students, key=lambda student: student.section, reverse=sort.is_descending)
    place, sign = keys.index(sort.key), -1 if sort.is_descending else 1

    def rank(student: Student) -> tuple[bool, int]:
        points = rows[student.pk][place].points
        return points is None, sign * (points or 0)

    return sorted(students, key=rank)


def label_of(heading: Heading) -> tuple[str, str]:
    """Its two lines."""
    if heading.is_percent:
        return heading.title.removesuffix(" %"), "%"
    return heading.title, f"of {in_figures(heading.possible)}"


def row_drawer(headings: Sequence[Heading], places: list[int]) -> Callable[[int, list[Cell]], SafeString]:
    """A template would take longer over the cells than all else on the page. They hold no user's text."""

    @cache
    def content(cell: Cell, is_percent: bool) -> str:
        if cell.points is None:
            figures = "" if cell.flags else "–"
        else:
            figures = f"{in_points(cell.points):f}" if is_percent else in_figures(cell.points)
        return figures + "".join(f' <small class="{flag}">{flag}</small>' for flag in cell.flags)

    def draw(student: int, row: list[Cell]) -> SafeString:
        cells = []
        for place in places:
            heading = headings[place]
            inside = content(row[place], heading.is_percent)
            if heading.column_id:
                inside = f'<a href="cells/{heading.column_id}/{student}/">{inside}</a>'
            cells.append(f'<td class="sum">{inside}</td>' if heading.is_total else f"<td>{inside}</td>")
        return mark_safe("".join(cells))

    return draw
