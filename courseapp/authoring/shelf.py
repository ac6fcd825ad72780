"""A course's files as its authors see them: what is published, with the drafts laid over it."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from courseapp.authoring.items import (
    EXERCISES,
    LESSON_NUMBER,
    LESSONS,
    PAGES,
    Item,
    item_of,
    key_of,
)
from courseapp.authoring.mentions import opened_in, quoted_in
from courseapp.courses.models import Blob, Course
from exercises.files import NotText, text_of
from exercises.folder import BUILT_IN
from grading.text import printable

Changes = Mapping[str, bytes | None]  # By key. None deletes the file.
BATCH = 500


class Published(NamedTuple):
    path: str
    digest: str


class Drafted(NamedTuple):
    digest: str  # Empty if the file is to be deleted.
    base: str
    author: str
    saved_at: datetime
    title: str
    kind: str
    concepts: list[str]


def batches(things: Iterable[str]) -> Iterator[list[str]]:
    """A query can hold only so many values."""
    rest = iter(things)
    while batch := list(islice(rest, BATCH)):
        yield batch


def as_text(content: bytes | None) -> str:
    try:
        return printable(text_of(content or b""))
    except NotText:
        return ""


def blobs(digests: Iterable[str]) -> dict[str, bytes]:
    rows = (Blob.objects.filter(pk__in=batch).values_list("pk", "content") for batch in batches(digests))
    return {digest: bytes(content) for batch in rows for digest, content in batch}


def is_read_only(course: Course) -> bool:
    return course.slug == BUILT_IN.name


class Shelf:
    """It knows every file's name and digest, and fetches contents only when asked."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.is_read_only = is_read_only(course)
        # Drafts first: one that is published between the two queries is then in both, and not in neither.
        fields = ("key", "digest", "base", "author__name", "saved_at", "title", "kind", "concepts")
        self.drafts = {row[0]: Drafted(*row[1:]) for row in course.drafts.values_list(*fields)}
        files = course.files.values_list("path", "blob")
        self.published = {key_of(path): Published(path, digest) for path, digest in files}

    def published_digest(self, key: str) -> str:
        return self.published[key].digest if key in self.published else ""

    def digest(self, key: str) -> str:
        """Empty if there is no such file."""
        return self.drafts[key].digest if key in self.drafts else self.published_digest(key)

    def has(self, item: Item) -> bool:
        return any(map(self.digest, item.keys))

    def is_published(self, item: Item) -> bool:
        return any(key in self.published for key in item.keys)

    def drafted(self, item: Item) -> list[str]:
        return [key for key in item.keys if key in self.drafts]

    def last_draft(self, item: Item) -> Drafted | None:
        return max((self.drafts[key] for key in self.drafted(item)), key=lambda d: d.saved_at, default=None)

    def mark(self, item: Item) -> str:
        """Changes whenever the item does. A form sends back the one that it was opened with."""
        return hashlib.sha256(" ".join(map(self.digest, item.keys)).encode()).hexdigest()[:24]

    def is_behind(self, key: str) -> bool:
        """Whether the draft would undo something that was published after it was begun."""
        draft = self.drafts.get(key)
        return draft is not None and self.published_digest(key) not in (draft.base, draft.digest)

    def state(self, item: Item) -> str:
        if not self.drafted(item):
            return "published" if self.has(item) or item.section == PAGES else "retired"
        if any(map(self.is_behind, item.keys)):
            return "clash"
        return "to be deleted" if not self.has(item) else "changed" if self.is_published(item) else "new"

    def items(self, section: str) -> list[Item]:
        found = (item_of(key) for key in self.published | self.drafts if key.startswith(f"{section}/"))
        return list(dict.fromkeys(found))

    def taken(self, section: str) -> set[str]:
        """A retired name stays taken, because students' work is filed under it."""
        rows = self.course.exercises if section == EXERCISES else self.course.lessons
        names = {item.name for item in self.items(section)}
        return names.union(rows.values_list("slug", flat=True)) if section in (EXERCISES, LESSONS) else names

    def read(self, keys: Collection[str]) -> dict[str, bytes]:
        """Those of the files that there are."""
        digests = {key: self.published_digest(key) for key in keys if key not in self.drafts}
        contents = blobs(filter(None, digests.values()))
        found = {key: contents[digest] for key, digest in digests.items() if digest}
        for batch in batches(key for key in keys if key in self.drafts):
            rows = self.course.drafts.filter(key__in=batch).values_list("key", "content")
            found |= {key: bytes(content) for key, content in rows if content is not None}
        return found

    def texts(self, item: Item) -> dict[str, str]:
        """A file that is not there is empty."""
        files = self.read(item.keys)
        return {key: as_text(files.get(key)) for key in item.keys}

    def needs(self, texts: Mapping[str, str]) -> list[str]:
        """The keys of the datasets and images that the texts name."""
        items = {item for key, text in texts.items() for item in opened_in(key, text) | quoted_in(key, text)}
        return sorted(key for item in items for key in item.keys if self.digest(key))

    def paths_for(self, keys: Iterable[str]) -> dict[str, str]:
        """A published file keeps its path, and a new lesson goes last."""
        numbers = (LESSON_NUMBER.match(file.path.lower()) for file in self.published.values())
        number, paths = max((int(found[1]) for found in numbers if found), default=0), {}
        for key in keys:
            paths[key] = self.published[key].path if key in self.published else key
            if key not in self.published and key.startswith(f"{LESSONS}/"):
                number += 1
                paths[key] = key.replace("/", f"/{number}-")
        return paths
