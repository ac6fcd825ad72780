"""Publish drafts. The checks are those of `fitmark check`, and run on a worker."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict
from typing import Any

from courseapp.accounts.models import User
from courseapp.authoring import drafts
from courseapp.authoring.items import (
    GLOSSARY,
    LESSON_NUMBER,
    LESSONS,
    Item,
    item_of,
    key_of,
    library_url,
)
from courseapp.authoring.mentions import placed_in
from courseapp.authoring.shelf import Shelf, as_text, batches
from courseapp.courses.publishing import Publication, publish_changes
from courseapp.courses.sources import blob_digest
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work, start_task
from courseapp.refusals import Refused
from exercises.checking import Problems
from exercises.lesson_html import GLOSSARY_LINK
from grading.text import counted, listed, printable

Outcome = dict[str, Any]


def drafts_mark(shelf: Shelf) -> str:
    """So that "all" means those that were on the page."""
    return blob_digest(repr(sorted((key, draft.digest) for key, draft in shelf.drafts.items())).encode())[:24]


def with_needs(shelf: Shelf, items: Iterable[Item]) -> list[str]:
    """The items' drafts, with those of the datasets, images, glossary and new exercises that they name."""
    items = set(items)
    lessons = shelf.read([item.keys[0] for item in items if item.section == LESSONS])
    texts = [as_text(content) for content in lessons.values()]
    items |= {item for text in texts for item in placed_in(text) if not shelf.is_published(item)}
    files = shelf.read([key for item in items if item.is_text for key in item.keys])
    needs = shelf.needs({key: as_text(content) for key, content in files.items()})
    needs += [GLOSSARY] * any(GLOSSARY_LINK in text for text in texts)
    return sorted({key for item in items for key in item.keys}.union(needs) & shelf.drafts.keys())


def require_ahead(shelf: Shelf, keys: Iterable[str]) -> None:
    if behind := [key for key in keys if shelf.is_behind(key)]:
        raise Refused(
            f"Nothing was published, because the draft of {listed(behind)} would undo a change that was "
            "published after it was begun. Open it in the library to compare the two."
        )


def start_publishing(shelf: Shelf, author: User, keys: Collection[str]) -> Task:
    drafts.require_writable(shelf)
    require_ahead(shelf, keys)
    items = {item_of(key) for key in keys}
    title = f"Publishing {next(iter(items)).name if len(items) == 1 else counted(len(items), 'draft')}"
    asked = {key: shelf.drafts[key].digest for key in keys}
    return start_task(shelf.course, author, title, publish_drafts, asked=asked)


def author_of(work: Work) -> User:
    assert work.task.author
    return work.task.author


def outcome_of(work: Work, publish: Callable[[], Publication]) -> Outcome:
    url = f"{library_url(work.task.course)}published/{work.task.pk}/"
    try:
        publication = publish()
    except Problems as refusal:
        problems = [asdict(problem) | {"text": printable(problem.text)} for problem in refusal.problems]
        return {"url": url, "problems": problems}
    return {"url": url, "problems": [], "paths": publication.paths, "new_versions": publication.new_versions}


def publish_drafts(work: Work, asked: dict[str, str]) -> Outcome:
    """`asked` has the digest that each draft had when Publish was pressed."""
    course = work.task.course
    shelf = Shelf(course)
    keys = [key for key, digest in asked.items() if digest != shelf.published_digest(key)]
    contents = shelf.read(keys)
    if moved := [
        key for key in keys if asked[key] != (blob_digest(contents[key]) if key in contents else "")
    ]:
        raise Refused(f"Nothing was published, because {listed(moved)} changed after you pressed Publish.")
    require_ahead(shelf, keys)
    paths = shelf.paths_for(keys)
    changes = {paths[key]: contents.get(key) for key in keys}
    before = {paths[key]: shelf.published_digest(key) or None for key in keys}
    outcome = outcome_of(
        work,
        lambda: publish_changes(
            course, changes, work.grader, work.report, author_of(work), started_from=before
        ),
    )
    if not outcome["problems"]:
        with drafts.locked(course) as shelf:
            clear_published(shelf, asked)
    return outcome


def clear_published(shelf: Shelf, published: dict[str, str]) -> None:
    """A draft that was saved again in the meantime stays, and now starts from what was published."""
    left = {key: digest for key, digest in published.items() if key in shelf.drafts}
    for batch in batches(key for key, digest in left.items() if shelf.drafts[key].digest == digest):
        shelf.course.drafts.filter(key__in=batch).delete()
    for key, digest in left.items():
        if shelf.drafts[key].digest != digest:
            shelf.course.drafts.filter(key=key).update(base=digest)


def order_lessons(work: Work, slugs: list[str]) -> Outcome:
    """A lesson's place is the number in its file's name, so the published files are renamed."""
    course = work.task.course
    files = {key_of(f.path): f for f in course.files.filter(path__istartswith=LESSONS).select_related("blob")}
    keys = [Item(LESSONS, slug).keys[0] for slug in slugs]
    if sorted(keys) != sorted(files):
        raise Refused("Lessons have been added or deleted since the page was opened, so none was moved.")
    changes: dict[str, bytes | None] = {}
    for number, key in enumerate(keys, 1):
        file, found = files[key], LESSON_NUMBER.match(files[key].path.lower())
        if not found or int(found[1]) != number:
            changes |= {file.path: None, key.replace("/", f"/{number}-"): bytes(file.blob.content)}
    before: dict[str, str | None] = {file.path: file.blob_id for file in files.values()}
    outcome = outcome_of(
        work,
        lambda: publish_changes(
            course, changes, work.grader, work.report, author_of(work), started_from=before
        ),
    )
    return outcome if outcome["problems"] else {"url": f"{library_url(course)}?show={LESSONS}"}
