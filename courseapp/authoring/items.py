"""The things in a library, and the files that each is made of."""

import re
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import quote

from courseapp.courses.models import Course
from exercises.folder import SECRET
from exercises.names import first_free, folded

EXERCISES, LESSONS, DATA, IMAGES, PAGES = "exercises", "lessons", "data", "images", "pages"
NOUNS = {EXERCISES: "exercise", LESSONS: "lesson", DATA: "dataset", IMAGES: "image", PAGES: "page"}
LESSON_NUMBER = re.compile(r"^lessons/(\d+)[-_ .]+")
GLOSSARY = "glossary.md"


class Item(NamedTuple):
    section: str
    name: str

    def __str__(self) -> str:
        return f"{self.section}/{self.name}"

    @property
    def keys(self) -> list[str]:
        """The first must exist. An exercise may have a Python file too, and a dataset its secret rows."""
        if self.section == PAGES:
            return [f"{self.name}.md"]
        endings = {EXERCISES: [".md", ".py"], LESSONS: [".md"], DATA: [".csv", f"{SECRET}.csv"], IMAGES: [""]}
        return [f"{self}{ending}" for ending in endings[self.section]]

    @property
    def noun(self) -> str:
        return NOUNS[self.section]

    @property
    def is_text(self) -> bool:
        return self.section not in (DATA, IMAGES)

    def students_url(self, course: Course) -> str:
        """Where students meet it once it is published. Empty for a dataset or an image."""
        pages = {"course": "", "glossary": "glossary/"}
        path = pages[self.name] if self.section == PAGES else f"{self}/"
        return course.get_absolute_url() + path if self.is_text else ""

    def url(self, course: Course) -> str:
        return f"{library_url(course)}{self.section}/{quote(self.name)}/"


def library_url(course: Course) -> str:
    return f"/courses/{course.slug}/library/"


def key_of(path: str) -> str:
    """A file's path as the loader sees it: in lower case, and without a lesson's number."""
    return LESSON_NUMBER.sub("lessons/", path.lower())


def item_of(key: str) -> Item:
    section, _, name = key.rpartition("/")
    if section == IMAGES:
        return Item(section, name)
    # A mistake's file, ID.MISTAKE.py, belongs to its exercise.
    stem = name.partition(".")[0] if section == EXERCISES else name.rpartition(".")[0]
    return Item(section or PAGES, stem.removesuffix(SECRET) if section == DATA else stem)


def free_name(words: str, taken: Container[str], otherwise: str, ending: str = "") -> str:
    """A name that is safe in a path, whatever the words hold."""
    stem = "-".join(re.findall("[a-z0-9_]+", folded(words)))[:50].strip("-_") or otherwise
    return first_free(stem, taken, ending)
