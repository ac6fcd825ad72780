"""Publish or discard several drafts, put lessons in order, and say how a publication went."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import writer
from courseapp.authoring import drafts
from courseapp.authoring.access import page
from courseapp.authoring.catalogue import finished, rows_of
from courseapp.authoring.items import EXERCISES, NOUNS, item_of, key_of, library_url
from courseapp.authoring.pointing import field_at
from courseapp.authoring.publishing import drafts_mark, order_lessons, start_publishing, with_needs
from courseapp.authoring.shelf import Shelf, as_text
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.queue.tasks import start_task
from courseapp.refusals import Refused
from courseapp.regrading.outdated import old_answers
from exercises.problems import Problem
from grading.text import counted, printable, shortened

MOST_LISTED = 100


class Fault(NamedTuple):
    """A problem, with the line that it is on and the way there."""

    file: str
    line: int | None
    text: str
    quoted: str
    url: str


def faults_in(shelf: Shelf, problems: Iterable[Mapping[str, Any]], *, is_in_library: bool) -> list[Fault]:
    keyed = [(key_of(problem["file"]), problem) for problem in problems]
    files = shelf.read({key for key, _ in keyed if item_of(key).is_text} if is_in_library else [])
    faults = []
    for key, problem in keyed:
        line, item, url = problem["line"], item_of(key), ""
        text = as_text(files.get(key))
        quoted = "".join(text.split("\n")[line - 1 : line]) if line else ""
        if is_in_library and shelf.has(item):
            url = item.url(shelf.course)
            if key.endswith(".md") and (field := field_at(item, text, Problem(**problem))):
                url += f"#box-{field.name}"
            elif line and item.is_text:
                url += f"?as=text#{key[-2:]}-{line}"
        faults.append(Fault(problem["file"], line, problem["text"], shortened(quoted, 300), url))
    return faults


def to_regrade(course: Course, slugs: Iterable[str]) -> list[tuple[str, str, int]]:
    """Each exercise with how many students have work that an older version graded."""
    changed = list(course.exercises.filter(slug__in=slugs).values_list("pk", flat=True))
    older = old_answers(course).filter(exercise__in=changed, score__isnull=False)
    counts = older.values_list("exercise__slug", "exercise__title").annotate(Count("student", distinct=True))
    return sorted(counts)


@for_instructors
def published(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    result, shelf = get_object_or_404(course.tasks, pk=number).result, Shelf(course)
    if not (isinstance(result, dict) and "problems" in result):
        raise Http404
    if problems := result["problems"]:
        faults = faults_in(shelf, problems[:MOST_LISTED], is_in_library=not result.get("is_from_zip"))
        return page(request, "refused", shelf, faults=faults, count=len(problems))
    items = {item_of(key_of(path)) for path in result["paths"]}
    rows = [row for section in NOUNS for row in rows_of(shelf, section) if row.item in items]
    shown = finished(shelf, rows[:MOST_LISTED])
    unmet = [
        row for row in shown if row.item.section == EXERCISES and row.state != "retired" and not row.uses
    ]
    context = {"rows": shown, "more": len(rows) - len(shown), "unmet": unmet}
    return page(request, "published", shelf, regrades=to_regrade(course, result["new_versions"]), **context)


@require_POST
@for_instructors
def settle_drafts(request: HttpRequest, course: Course) -> HttpResponse:
    """Those that are ticked, or all."""
    author, action = writer(request), request.POST.get("action", "")
    with drafts.locked(course) as shelf:
        if request.POST.get("mark") != drafts_mark(shelf):
            raise Refused("The drafts have changed since the page was opened. Reload it, and look again.")
        ticked = set(request.POST.getlist("item"))
        items = {item for item in map(item_of, shelf.drafts) if action.endswith("all") or str(item) in ticked}
        if not items:
            messages.info(request, "Tick at least one draft first.")
        elif action.startswith("discard"):
            drafts.discard(shelf, [key for item in items for key in shelf.drafted(item)])
            messages.info(request, f"Discarded {counted(len(items), 'draft')}.")
        else:
            return redirect(start_publishing(shelf, author, with_needs(shelf, items)))
    return redirect(f"{library_url(course)}drafts/")


@for_instructors
def order(request: HttpRequest, course: Course) -> HttpResponse:
    shelf = Shelf(course)
    drafts.require_writable(shelf)
    if request.method == "POST":
        slugs = list(map(printable, request.POST.getlist("lesson")))
        return redirect(start_task(course, writer(request), "Moving lessons", order_lessons, slugs=slugs))
    return page(request, "order", shelf, lessons=course.lessons.filter(retired=False))
