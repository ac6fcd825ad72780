"""The page of an exercise's unexplained answers."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import signed_in
from courseapp.authoring.drafts import require_writable
from courseapp.authoring.shelf import Shelf, is_read_only
from courseapp.authoring.unexplained import tasks
from courseapp.authoring.unexplained.groups import Group, unexplained
from courseapp.authoring.unexplained.typed import fixed_question
from courseapp.courses.access import for_instructors
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Course, Exercise
from courseapp.forms import Line, Prose
from courseapp.queue.tasks import start_task
from courseapp.refusals import Refused
from grading.sources import MAX_SOURCE_CHARACTERS

LONGEST_MESSAGE = 500
ROOM_FOR_THE_HEAD = 1_000
MOST_ROWS = 16


class NameForm(forms.Form):
    code = Prose(
        label="The shortest example",
        help_text="It is kept in the course's files, so take out anything that names its author.",
        max_length=MAX_SOURCE_CHARACTERS - ROOM_FOR_THE_HEAD,
    )
    message = Line(
        label="What to tell them",
        help_text="One sentence that says what went wrong. Put code between backticks.",
        max_length=LONGEST_MESSAGE,
    )

    def __init__(self, group: Group, data: Any = None, **initial: str) -> None:
        code = group.answers[0].strip()
        super().__init__(data, auto_id=f"%s-{group.key}", initial={"code": code} | initial)
        rows = min(code.count("\n") + 2, MOST_ROWS)
        self.fields["code"].widget.attrs |= {"rows": rows, "wrap": "off", "spellcheck": "false"}
        if not group.part:
            del self.fields["code"]


def exercise_in(course: Course, slug: str) -> Exercise:
    return get_object_or_404(course.exercises, slug=slug, retired=False)


def editable(course: Course, slug: str) -> Exercise:
    require_writable(Shelf(course))
    return exercise_in(course, slug)


def shown(request: HttpRequest, row: Exercise, refused: dict[str, NameForm]) -> HttpResponse:
    exercise, survey, last = exercise_with(row.digest), tasks.latest_survey(row), tasks.tasks_on(row).last()
    question = fixed_question(exercise)
    if last and last.problem and "group" in last.arguments and not refused:
        failed = Group.model_validate(last.arguments["group"])
        refused = {
            failed.key: NameForm(failed, message=last.arguments["message"], code=last.arguments["code"])
        }
    context = {
        "course": row.course,
        "tab": "library",
        "exercise": row,
        "can_be_grouped": tasks.can_be_grouped(row),
        "is_read_only": is_read_only(row.course),
        "has_answers": unexplained(row).exists(),
        "survey": survey,
        "groups": [(g, refused.get(g.key) or NameForm(g)) for g in (survey.groups if survey else [])],
        "exemplars": exercise.reference.exemplars if exercise.reference else [],
        "mistakes": question.mistakes if question else [],
        "last": last,
    }
    return render(request, "authoring/unexplained/page.html", context)


@for_instructors
def page(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    return shown(request, exercise_in(course, slug), {})


@require_POST
@for_instructors
def group(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    row = exercise_in(course, slug)
    if not tasks.can_be_grouped(row):
        return redirect(tasks.page_url(row))
    title = f"Grouping the unexplained answers to {row.title}"
    return redirect(start_task(course, signed_in(request), title, tasks.group_answers, exercise=row.pk))


@require_POST
@for_instructors
def name(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    row = editable(course, slug)
    survey = tasks.latest_survey(row)
    found = next((g for g in (survey.groups if survey else []) if g.key == request.POST.get("group")), None)
    if found is None:
        raise Refused(
            "That group has been named, or the answers have been grouped again. Go back and reload."
        )
    form = NameForm(found, request.POST)
    if not form.is_valid():
        return shown(request, row, {found.key: form})
    fields = {"exercise": row.pk, "group": found.model_dump(), "code": "", **form.cleaned_data}
    title = f"Naming a mistake in {row.title}"
    return redirect(start_task(course, signed_in(request), title, tasks.name_group, **fields))


@require_POST
@for_instructors
def remove(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    row, id = editable(course, slug), request.POST.get("id", "")
    reference = exercise_with(row.digest).reference
    if not reference or id not in [exemplar.id for exemplar in reference.exemplars]:
        raise Http404
    title = f"Removing a mistake from {row.title}"
    return redirect(
        start_task(course, signed_in(request), title, tasks.remove_exemplar, exercise=row.pk, id=id)
    )
