"""New exercises and lessons: from a template or from a dataset. Each begins as a draft."""

from typing import Any

from courseapp.accounts.models import User
from courseapp.authoring import drafts
from courseapp.authoring.catalogue import mistakable_names, published_readings, users_of
from courseapp.authoring.items import DATA, EXERCISES, LESSONS, Item, free_name, key_of
from courseapp.authoring.publishing import author_of
from courseapp.authoring.shelf import Shelf
from courseapp.courses.models import Course
from courseapp.courses.sources import Files, blob_digest
from courseapp.queue.tasks import Work
from courseapp.refusals import Refused
from exercises import scaffolds
from exercises.exercise import source_of
from exercises.files import BadFile
from exercises.folder import SECRET
from exercises.writing import write_exercise


def free_exercise(shelf: Shelf, title: str) -> Item:
    """A template's dataset takes the exercise's name, so that must be free too."""
    taken = shelf.taken(EXERCISES) | shelf.taken(DATA) | mistakable_names(shelf)
    return Item(EXERCISES, free_name(title, taken, "exercise"))


def add_dataset(course: Course, author: User, name: str, data: bytes) -> Item:
    """It replaces nothing. A file named as in `flats.secret` joins the dataset `flats`."""
    is_secret, stem = name.lower().endswith(SECRET), name.lower().removesuffix(SECRET)
    with drafts.locked(course) as shelf:
        taken = shelf.taken(DATA)
        unusable = {
            one
            for one in taken
            if shelf.digest(Item(DATA, one).keys[is_secret]) not in ("", blob_digest(data))
        }
        item = Item(DATA, free_name(stem, unusable | (mistakable_names(shelf) - taken), "dataset"))
        drafts.put(shelf, author, {item.keys[is_secret]: data})
    return item


def add(shelf: Shelf, author: User, files: Files) -> None:
    if any(shelf.digest(key_of(path)) for path in files):
        raise Refused("Someone has just taken that name. Try again.")
    drafts.put(shelf, author, {key_of(path): content for path, content in files.items()})


def new_lesson(course: Course, author: User, title: str) -> Item:
    with drafts.locked(course) as shelf:
        item = Item(LESSONS, free_name(title, shelf.taken(LESSONS), "lesson"))
        add(shelf, author, scaffolds.new_lesson(item.name, 1, title))
    return item


def new_exercise(course: Course, author: User, start: str, title: str) -> Item:
    item = free_exercise(Shelf(course), title)
    files = scaffolds.new_exercise(start, item.name, title)
    if len(files) == 1:
        files = {path: without_explanations(content) for path, content in files.items()}
    with drafts.locked(course) as shelf:
        add(shelf, author, files)
    return item


def without_explanations(sample: bytes) -> bytes:
    """They stand far down the form, and would be published under a question that they do not explain."""
    source = source_of(sample.decode(), "")
    if not (source.settings.pop("mistakes", None) or source.solution):
        return sample
    return write_exercise(source.settings, source.prompt).encode()


def new_exercise_later(work: Work, start: str, title: str) -> dict[str, str]:
    """For the template that fits a model to its data."""
    return {"url": new_exercise(work.task.course, author_of(work), start, title).url(work.task.course)}


def why_not_held_out(shelf: Shelf, dataset: Item) -> str:
    if shelf.digest(dataset.keys[1]):
        return (
            "Its secret rows are set aside already. For another exercise on them, copy the one that uses it."
        )
    if users_of(published_readings(shelf.course.pk, shelf.course.digest), [dataset])[dataset]:
        return "It is in use, so students may have seen its rows, and none of them could be secret."
    return ""


def hold_out(work: Work, name: str, label: str, title: str, seen: str) -> dict[str, Any]:
    """The dataset gives way to its two halves, so that no other file can show the secret one."""
    from exercises.scaffolds.held_out import from_dataset

    course, dataset, told = work.task.course, Item(DATA, name), f"?after={work.task.pk}"
    shelf = Shelf(course)
    drafts.require_seen(shelf, dataset, seen)
    item = free_exercise(shelf, title or f"Predict {label}")
    work.report(0, 1, "Setting rows aside, and fitting a model")
    try:
        made = from_dataset(shelf.read(dataset.keys).get(dataset.keys[0], b""), name, label, item.name, title)
    except BadFile as problem:
        return {"url": dataset.url(course) + told, "notes": [f"No exercise was made. {problem}"]}
    with drafts.locked(course) as shelf:
        drafts.require_seen(shelf, dataset, seen)
        if reason := why_not_held_out(shelf, dataset):
            raise Refused(reason)
        add(shelf, author_of(work), {key: made.files[key] for key in item.keys})
        drafts.put(shelf, author_of(work), {key: made.files[key] for key in dataset.keys})
    return {"url": item.url(course) + told, "notes": made.notes}
