"""Build unsaved text as publishing would. An author's Python runs on a worker, and all else at once."""

import re
from datetime import timedelta
from functools import cache
from typing import Any, NoReturn

from django.db import transaction
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.authoring.drafts import as_files
from courseapp.authoring.items import DATA, EXERCISES, GLOSSARY, LESSONS, PAGES, Item, key_of
from courseapp.authoring.mentions import placed_in
from courseapp.authoring.models import Preview
from courseapp.authoring.pointing import field_at
from courseapp.authoring.shelf import Shelf, as_text
from courseapp.courses.sources import Files, blob_digest, digests_of, folder_of
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work, start_task
from courseapp.refusals import Refused
from exercises.building import build_lesson, build_variants, check_placing
from exercises.checking import noting, proof_of
from exercises.exercise import Exercise
from exercises.folder import Course
from exercises.kinds.base import Variant
from exercises.lesson import Lesson
from exercises.problems import Problem
from grading.engine.grader import Grader
from grading.sandbox.pool import Sandbox
from grading.verdict import Frozen

KEY = b"preview"  # Not the course's own, so that a preview on a lecture's screen shows no exam's numbers.
MOST_VARIANTS = 8
MOST_KEPT = 4  # Of one item, for one author.
KEPT_FOR = timedelta(days=1)
QUICK_DATA_BYTES = 200_000
WORKING = re.compile(r"(?:```|~~~) *working", re.IGNORECASE)
ANY_COURSE = "---\ntitle: Preview\n---\n"
OUT_OF_DATE = "This preview is out of date. Press Preview to make it again."


class Built(Frozen):
    problems: list[Problem] = []
    field: tuple[str, str] | None = None  # The name and label of the one at fault, in the item's form.
    exercise: Exercise | None = None
    variants: list[Variant] = []
    lesson: Lesson | None = None
    course: Course | None = None
    is_proved: bool = False


class NoSandbox(Sandbox):
    def parent(self, weight: Any) -> NoReturn:
        raise RuntimeError("The web process runs no code of an author's.")


@cache
def idle_grader() -> Grader:
    return Grader(NoSandbox())


def files_for(shelf: Shelf, item: Item, texts: dict[str, str]) -> dict[str, bytes]:
    """The least folder that the item can be built in."""
    if item.section == LESSONS:
        placed = placed_in(texts[item.keys[0]])
        # Each of them has a preview of its own. Here, it matters only that they exist.
        texts = {other.keys[0]: "" for other in placed if shelf.has(other)} | texts
        texts[GLOSSARY] = as_text(shelf.read([GLOSSARY]).get(GLOSSARY))
    if item.section != EXERCISES:
        texts = {"course.md": ANY_COURSE} | texts
    files = {key: content for key, content in as_files(texts).items() if content is not None}
    files |= shelf.read(shelf.needs(texts))
    # Otherwise the loader would take the start of a name such as 2-sided for the lesson's number.
    return {key.replace(f"{LESSONS}/", f"{LESSONS}/1-", 1): content for key, content in files.items()}


def build(files: Files, item: Item, grader: Grader, proves: bool) -> Built:
    problems: list[Problem] = []
    with noting(problems), folder_of(files) as folder:
        if item.section == PAGES:
            return Built(course=folder.course(), is_proved=proves)
        if item.section == LESSONS:
            lesson, course = folder.lesson(item.name), folder.course()
            check_placing(folder, lesson, set())
            return Built(lesson=build_lesson(folder, lesson, course, grader), course=course, is_proved=proves)
        exercise = folder.exercise(item.name)
        count = None if proves else min(exercise.variants, MOST_VARIANTS)
        variants = build_variants(folder, exercise, grader, KEY, count)[:MOST_VARIANTS]
        if proves:
            proof_of(folder, exercise, grader)
        return Built(exercise=exercise, variants=variants, is_proved=proves)
    [problem] = problems
    is_own = key_of(problem.file) == item.keys[0]
    field = field_at(item, as_text(files.get(problem.file)), problem) if is_own else None
    return Built(problems=problems, field=(field.name, field.label) if field else None)


def needs_a_worker(files: Files) -> bool:
    data = sum(len(content) for path, content in files.items() if path.startswith(DATA))
    lessons = (as_text(content) for path, content in files.items() if path.startswith(LESSONS))
    return (
        data > QUICK_DATA_BYTES or any(p.endswith(".py") for p in files) or any(map(WORKING.search, lessons))
    )


def preview_of(shelf: Shelf, author: User, item: Item, texts: dict[str, str], *, proves: bool) -> Preview:
    files = files_for(shelf, item, texts)
    digest = blob_digest(repr((sorted(digests_of(files).items()), proves)).encode())
    own = shelf.course.previews.filter(author=author, item=str(item))
    if same := own.filter(digest=digest).exclude(content="").first():
        own.filter(pk=same.pk).update(made_at=timezone.now())
        return same
    is_slow = needs_a_worker(files)
    content = "" if is_slow else build(files, item, idle_grader(), proves).model_dump_json()
    with transaction.atomic():
        # Typing outruns a worker, so what has not been started is not wanted any more.
        Task.objects.filter(pk__in=own.values("task"), lease=None).delete()
        own.filter(pk__in=list(own.order_by("-made_at").values_list("pk", flat=True)[MOST_KEPT:])).delete()
        shelf.course.previews.filter(made_at__lt=timezone.now() - KEPT_FOR).only("pk").delete()
        preview = own.create(
            course=shelf.course, author=author, item=str(item), digest=digest, content=content
        )
        if is_slow:
            arguments: dict[str, Any] = {"number": preview.pk, "texts": texts, "proves": proves}
            preview.task = start_task(
                shelf.course, author, f"Previewing {item.name}", build_later, **arguments
            )
            preview.save(update_fields=["task"])
    return preview


def build_later(work: Work, number: int, texts: dict[str, str], proves: bool) -> None:
    wanted = Preview.objects.filter(pk=number)
    for name in wanted.values_list("item", flat=True):
        item = Item(*name.split("/"))
        built = build(files_for(Shelf(work.task.course), item, texts), item, work.grader, proves)
        wanted.update(content=built.model_dump_json())


def try_code(work: Work, number: int, source: str, action: str) -> dict[str, str]:
    """`action` is the button that a student would press. No attempt, submission or mark is stored."""
    content = Preview.objects.filter(pk=number).values_list("content", flat=True).first()
    built = Built.model_validate_json(content or "{}")
    if built.lesson:
        return {"verdict": work.grader.run(source, built.lesson.files).model_dump_json()}
    if not (built.exercise and built.exercise.reference):
        raise Refused(OUT_OF_DATE)
    verdict = work.grader.grade(built.exercise.reference, source, KEY if action == "submit" else None)
    return {"verdict": verdict.model_dump_json()}
