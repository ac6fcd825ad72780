"""Copy an exercise, within a course or into another, with all that it needs."""

import re
from collections.abc import Mapping

from courseapp.accounts.models import User
from courseapp.authoring import drafts
from courseapp.authoring.catalogue import mistakable_names
from courseapp.authoring.items import EXERCISES, IMAGES, Item, free_name, item_of
from courseapp.authoring.mentions import OPENS_DATASET, opened_in, quoted_in
from courseapp.authoring.shelf import Shelf
from courseapp.authoring.starting import add
from courseapp.courses.models import Course
from courseapp.courses.sources import blob_digest
from courseapp.refusals import Refused
from exercises.comments import with_comments_of
from exercises.exercise import source_of
from exercises.problems import Unsound
from exercises.writing import write_exercise


def copy_exercise(source: Shelf, original: Item, course: Course, author: User) -> Item:
    """With its datasets and images. One that would take the place of another here gets a new name."""
    texts = source.texts(original)
    needed = source.read(source.needs(texts))
    with drafts.locked(course) as shelf:
        files: dict[str, bytes] = {}
        for need in sorted(set(map(item_of, needed))):
            home = home_for(shelf, need, needed, {item_of(key).name for key in needed | files})
            pairs = zip(need.keys, home.keys, strict=True)
            files |= {new: needed[old] for old, new in pairs if old in needed and not shelf.digest(new)}
            if home != need:
                texts = {key: renamed(key, text, need, home) for key, text in texts.items()}
        item = Item(EXERCISES, free_name(original.name, shelf.taken(EXERCISES), "exercise"))
        md, python = texts.values()
        md = as_a_copy(md) if source.course == course else md
        copies = drafts.as_files(dict(zip(item.keys, (md, python), strict=True)))
        add(shelf, author, files | {key: content for key, content in copies.items() if content is not None})
    return item


def home_for(shelf: Shelf, need: Item, needed: Mapping[str, bytes], coming: set[str]) -> Item:
    """Its own name if that is free, or any under which the same thing is here already."""
    digests = [blob_digest(needed[key]) if key in needed else "" for key in need.keys]
    others = shelf.items(need.section)
    taken = shelf.taken(need.section) | mistakable_names(shelf)
    if need.name not in taken:
        return need
    if same := next((one for one in [need, *others] if list(map(shelf.digest, one.keys)) == digests), None):
        return same
    stem, dot, ending = need.name.rpartition(".") if need.section == IMAGES else (need.name, "", "")
    return Item(need.section, free_name(stem, taken | coming, need.noun, dot + ending))


def renamed(key: str, text: str, old: Item, new: Item) -> str:
    name = re.escape(old.name)
    if old.section == IMAGES:
        return re.sub(rf"(?i)(images/){name}(?![\w-])", lambda found: found[1] + new.name, text)
    text = re.sub(
        rf"""(?i)({OPENS_DATASET}){name}(?=["',}}]| *\n)""", lambda found: found[1] + new.name, text
    )
    if key.endswith(".py") and old in quoted_in(key, text) and new not in opened_in(key, text):
        raise Refused(
            f"This course has another dataset called {old.name}, and the copy could mix the two up."
        )
    return text


def as_a_copy(text: str) -> str:
    """So that the two can be told apart in a list."""
    try:
        source = source_of(text, "")
    except Unsound:
        return text
    title = f"{str(source.settings.get('title', ''))[:190]} (copy)"
    copy = write_exercise(*source._replace(settings=source.settings | {"title": title}))
    return with_comments_of(text, copy)
