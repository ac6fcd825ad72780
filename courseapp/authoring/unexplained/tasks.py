"""The work behind the page. Each task's result is the survey that the page shows next."""

from itertools import count
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.text import slugify

from courseapp.authoring.publishing import author_of
from courseapp.authoring.unexplained.code import survey_code, with_exemplar
from courseapp.authoring.unexplained.groups import Group, Survey
from courseapp.authoring.unexplained.typed import entry_for, fixed_question, survey_typed, with_mistake
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Exercise
from courseapp.courses.publishing import publish_changes
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work
from courseapp.refusals import Refused
from exercises.files import text_of
from grading.engine.reference import Exemplar

WORDS_IN_AN_ID = 5


def page_url(exercise: Exercise) -> str:
    return reverse("unexplained", args=[exercise.course.slug, exercise.slug])


def tasks_on(exercise: Exercise) -> QuerySet[Task]:
    return exercise.course.tasks.filter(function__startswith=f"{__name__}.", arguments__exercise=exercise.pk)


def latest_survey(exercise: Exercise) -> Survey | None:
    task = tasks_on(exercise).filter(result__has_key="survey").order_by("finished_at").last()
    return Survey.model_validate(task.result["survey"]) if task and task.result else None


def can_be_grouped(exercise: Exercise) -> bool:
    return exercise.kind == "code" or fixed_question(exercise_with(exercise.digest)) is not None


def exercise_for(work: Work, number: int) -> Exercise:
    exercise = work.task.course.exercises.get(pk=number)
    if exercise.retired or not can_be_grouped(exercise):
        raise Refused("The exercise has been rewritten or retired since you asked for this.")
    return exercise


def group_answers(work: Work, exercise: int) -> dict[str, Any]:
    row = exercise_for(work, exercise)
    survey = survey_code(work, row) if row.kind == "code" else survey_typed(row)
    return {"url": page_url(row), "survey": survey.model_dump(mode="json")}


def name_group(work: Work, exercise: int, group: dict[str, Any], message: str, code: str) -> dict[str, Any]:
    row, named = exercise_for(work, exercise), Group.model_validate(group)
    id = free_id(work, row, message)
    if row.kind == "code":
        changes = with_exemplar(
            work, row, named, Exemplar(id=id, message=message, part=named.part, source=code)
        )
        started_from: dict[str, str | None] = dict.fromkeys(changes)
    else:
        file = row.course.files.get(path__iexact=f"exercises/{row.slug}.md")
        text = with_mistake(text_of(bytes(file.blob.content)), entry_for(row, named, id, message))
        changes, started_from = {file.path: text.encode()}, {file.path: file.blob_id}
    publish_changes(row.course, changes, work.grader, work.report, author_of(work), started_from=started_from)
    survey = latest_survey(row) or Survey(groups=[], smaller=0)
    survey.groups = [other for other in survey.groups if other.key != named.key]
    return {"url": page_url(row), "survey": survey.model_dump(mode="json")}


def remove_exemplar(work: Work, exercise: int, id: str) -> dict[str, Any]:
    row = exercise_for(work, exercise)
    paths = row.course.files.filter(path__iexact=f"exercises/{row.slug}.{id}.py").values_list(
        "path", flat=True
    )
    publish_changes(
        row.course, dict.fromkeys(paths), work.grader, work.report, author_of(work), started_from={}
    )
    return {"url": page_url(row)}


def free_id(work: Work, row: Exercise, message: str) -> str:
    """From the message's first words, so that the instructor need write only that."""
    exercise = exercise_with(row.digest)
    mistakes: list[Any] = list(getattr(exercise.question, "mistakes", []))
    if reference := exercise.reference:
        parts = work.grader.authors.describe(reference).parts
        mistakes += [*reference.exemplars, *(mistake for part in parts for mistake in part.mistakes)]
    words = slugify(message.replace("_", " ")).split("-")[:WORDS_IN_AN_ID]
    stem, taken = "-".join(words)[:40].strip("-") or "mistake", {mistake.id for mistake in mistakes}
    return next(id for copy in count(1) if (id := stem + f"-{copy}" * (copy > 1)) not in taken)
