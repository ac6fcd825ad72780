"""A code exercise's card, downloaded as a notebook."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.accounts.links import in_full
from courseapp.attempts.finding import named_card, require_code
from courseapp.courses.access import for_readers
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Course
from courseapp.queue.health import trouble
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work, retry, start_task
from courseapp.refusals import Refused
from courseapp.tables import attachment
from exercises.notebooks.client import Target
from exercises.notebooks.examples import examples_as_code
from exercises.notebooks.making import notebook_of
from grading.engine.authors import AuthorFault


def write_examples(work: Work, *, digest: str) -> dict[str, Any]:
    """Only the author's file knows the examples in full, and that runs only in a worker's sandbox."""
    reference = exercise_with(digest).reference
    assert reference
    try:
        return dict(examples_as_code(work.grader.authors.describe(reference).parts))
    except AuthorFault as fault:
        raise Refused(fault.text) from fault


def examples_task(course: Course, digest: str) -> Task:
    """The first to ask for a version starts it, and its result serves the whole class."""
    name = f"{__name__}.{write_examples.__name__}"
    task = course.tasks.filter(function=name, arguments__digest=digest).order_by("id").first()
    return task or start_task(course, None, "Prepare a notebook", write_examples, digest=digest)


@for_readers
def download(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    card = named_card(request, slug, request.GET.get("attempt", ""))
    require_code(card.digest)
    if not card.has_form:
        raise Refused("This is finished, so it has no notebook. Your answers are on its page.", 403)
    back = card.attempt.get_absolute_url() if card.attempt else card.url
    task = examples_task(course, card.digest)
    if task.problem:  # It may quote the author's file, so it is not shown.
        retry(task)
        raise Refused("The notebook could not be made. Try again, or answer on the exercise's page.", 503)
    if task.result is None:
        context = {"course": course, "card": card, "back": back, "trouble": trouble()}
        response = render(request, "api/preparing.html", context, status=202)
        response["Refresh"] = "3" if context["trouble"] else "1"
        return response
    sitting = card.attempt.sitting if card.attempt else None
    site = in_full(request, "/").rstrip("/")
    target = Target(site, course.slug, slug, sitting.assessment_id if sitting else None)
    notebook = notebook_of(card.title, card.prompt, card.form, card.wanted, task.result, target, site + back)
    return attachment(notebook.encode(), f"{slug}.ipynb", "application/x-ipynb+json")
