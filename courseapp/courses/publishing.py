"""The one way for a course to reach the site. Either all of a change goes up, or none of it does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version

from django.db import transaction

from courseapp.accounts.models import User
from courseapp.courses import models
from courseapp.courses.preparing import Preparation, Progress, digest_of
from courseapp.courses.sources import (
    Digests,
    digests_of,
    folder_of,
    paths_that_differ,
    published_digests,
    published_files,
    store_files,
)
from courseapp.courses.storing import store_course
from courseapp.people.enrolling import adopt_orphans
from courseapp.queue.jobs import requeue_faults
from courseapp.refusals import Refused
from exercises.checking import Problems
from exercises.folder import Folder
from exercises.problems import Unsound
from grading.engine.grader import Grader
from grading.text import listed


class Overtaken(Refused):
    """The course's files are no longer those that the caller started from."""

    def __init__(self, what: str = "this course") -> None:
        super().__init__(f"Someone else has changed {what} in the meantime, so nothing was published.")


@dataclass(frozen=True)
class Publication:
    """It is true if anything had changed."""

    paths: list[str] = field(default_factory=list)  # The files that were added, changed or removed.
    new_versions: list[str] = field(default_factory=list)  # Of exercises that the course had already.

    def __bool__(self) -> bool:
        return bool(self.paths or self.new_versions)


def publish(
    folder: Folder,
    slug: str,
    grader: Grader,
    progress: Progress | None = None,
    author: User | None = None,
    *,
    base: str | None = None,
    is_sync: bool = False,
    is_trusted: bool = False,
) -> Publication:
    """Checks what has changed, as `fitmark check` does, and stores it.

    With an `author`, or `is_sync`, it is recorded as a `Change`. `is_trusted` skips the proof of code, for
    content that is proved elsewhere, such as the built-in course. `base` is the `Course.digest` that the
    caller started from ("" for a new course). Raises `Problems`, `Overtaken`, `SandboxUnavailable` or `Lost`.
    """
    try:
        files = folder.contents()
    except Unsound as unsound:
        raise Problems([unsound.problem]) from unsound
    digests, is_by_a_person = digests_of(files), author is not None or is_sync
    while True:
        course = models.Course.objects.filter(slug=slug).first() or models.Course(slug=slug)
        if course.digest == stamp_of(digests):
            return Publication()
        if base not in (None, course.digest):
            raise Overtaken
        before = published_digests(course)
        paths = paths_that_differ(before, digests)
        # Another release of Fitmark may read the same files in another way.
        touched = paths if course.digest == stamp_of(before) else [*paths, *digests]
        preparation = Preparation(folder, course, grader, touched, proves=not is_trusted)
        prepared = preparation.run(progress or (lambda done, total, note: None))
        with transaction.atomic():
            if is_overtaken(course):
                continue  # It was checked against a course that no longer stands.
            course.digest = stamp_of(digests)
            publication = Publication(paths, store_course(course, prepared))
            store_files(course, files, author)
            if is_by_a_person and publication:
                course.changes.create(author=author, what=in_words(before, digests))
            requeue_faults(course)
            adopt_orphans()
        return publication


def publish_changes(
    course: models.Course,
    changes: Mapping[str, bytes | None],
    grader: Grader,
    progress: Progress | None,
    author: User,
    *,
    started_from: Mapping[str, str | None],
) -> Publication:
    """Writes some files over the course's own, and removes those that are None.

    `started_from` has the digest that each of some files had, or None for one that was not there. If one has
    changed since, this raises `Overtaken`. Other people's changes to other files are kept.
    """
    while True:
        base = models.Course.objects.values_list("digest", flat=True).get(pk=course.pk)
        standing = published_files(course)
        files = {path: content for path, content in {**standing, **changes}.items() if content is not None}
        if files == standing:
            return Publication()  # So a task that is run again does not clash with itself.
        digests = digests_of({path: standing[path] for path in started_from if path in standing})
        if moved := [path for path, digest in started_from.items() if digests.get(path) != digest]:
            raise Overtaken(listed(moved))
        try:
            with folder_of(files) as folder:
                return publish(folder, course.slug, grader, progress, author, base=base)
        except Overtaken:
            continue


def stamp_of(digests: Digests) -> str:
    return digest_of(repr((version("fitmark"), sorted(digests.items()))))


def is_overtaken(course: models.Course) -> bool:
    """Takes the course's lock, and says whether someone else has published it since it was read."""
    rows = models.Course.objects.select_for_update(no_key=True)
    stored, _ = rows.get_or_create(slug=course.slug, defaults={"draw_key": course.draw_key})
    course.pk = stored.pk
    return stored.digest != course.digest


def in_words(before: Digests, after: Digests) -> str:
    paths = paths_that_differ(before, after)
    groups = {
        "Added": [path for path in paths if path not in before],
        "Changed": [path for path in paths if path in before and path in after],
        "Removed": [path for path in paths if path not in after],
    }
    return " ".join(["Published.", *(f"{how} {listed(group)}." for how, group in groups.items() if group)])
