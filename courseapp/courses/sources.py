"""The files that a course was published from. The site keeps them, so that they can be edited and copied."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.db.models import QuerySet
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.courses.models import Blob, Course, Revision, SourceFile
from exercises.folder import Folder

Files = Mapping[str, bytes]  # By their paths in a course folder.
Digests = Mapping[str, str]  # Of the files' bytes, by their paths.
BATCH = 200


def blob_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digests_of(files: Files) -> dict[str, str]:
    return {path: blob_digest(content) for path, content in files.items()}


def published_digests(course: Course) -> dict[str, str]:
    return dict(course.files.values_list("path", "blob")) if course.pk else {}


def paths_that_differ(one: Digests, other: Digests) -> list[str]:
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


def store_files(course: Course, files: Files, author: User | None = None) -> None:
    """They take the place of the course's files. The caller holds a transaction, and the course's lock."""
    before, digests, now = published_digests(course), digests_of(files), timezone.now()
    touched = paths_that_differ(before, digests)
    written = [path for path in touched if path in files]
    Blob.objects.bulk_create((Blob(digests[p], files[p]) for p in written), BATCH, ignore_conflicts=True)
    outdated = [path for path in touched if path in before]
    for start in range(0, len(outdated), BATCH):
        course.files.filter(path__in=outdated[start : start + BATCH]).delete()
    rows = (SourceFile(course=course, path=path, blob_id=digests[path]) for path in written)
    SourceFile.objects.bulk_create(rows, BATCH)
    revisions = (
        Revision(course=course, path=path, blob_id=digests.get(path), author=author, published_at=now)
        for path in touched
    )
    Revision.objects.bulk_create(revisions, BATCH)


def published_files(course: Course) -> dict[str, bytes]:
    return {path: bytes(content) for path, content in course.files.values_list("path", "blob__content")}


def history(course: Course, *paths: str) -> QuerySet[Revision]:
    """Newest first. The files of one publication share their `published_at`."""
    return course.revisions.filter(path__in=paths).select_related("author").order_by("-id")


@contextmanager
def folder_of(files: Files) -> Iterator[Folder]:
    """On disk for a while, so that files from the site go through the same loader as any others."""
    with tempfile.TemporaryDirectory(prefix="fitmark-course-") as name:
        root = Path(name).resolve()
        for path, content in files.items():
            target = (root / path).resolve()
            if not target.is_relative_to(root):
                raise ValueError(f"{path} is not inside the course folder.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        yield Folder(root)
