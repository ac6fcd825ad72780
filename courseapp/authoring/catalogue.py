"""The rows of the library's lists: what there is, what it says, and where it is used."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from courseapp.assessments.models import Slot
from courseapp.authoring.items import DATA, EXERCISES, IMAGES, LESSONS, PAGES, Item, item_of, key_of
from courseapp.authoring.mentions import opened_in, placed_in, quoted_in
from courseapp.authoring.shelf import Shelf, as_text
from courseapp.courses.models import SourceFile

MOST_USES = 5  # Shown in one row.


class Use(NamedTuple):
    title: str
    url: str = ""


@dataclass
class Row:
    item: Item
    title: str
    kind: str = ""
    concepts: list[str] = field(default_factory=list)
    position: int = 10**9  # What is not published comes last.
    is_for_practice: bool = False
    state: str = ""
    url: str = ""
    students_url: str = ""
    uses: list[Use] = field(default_factory=list)


class Reading(NamedTuple):
    words: str
    names: set[Item]
    quotes: set[Item]


def reading_of(key: str, content: bytes) -> Reading:
    text = as_text(content)
    return Reading(text.casefold(), opened_in(key, text) | placed_in(text), quoted_in(key, text))


@lru_cache(maxsize=4)
def published_readings(course_id: int, digest: str) -> dict[str, Reading]:
    files = SourceFile.objects.filter(course=course_id, path__iregex=r"\.(md|py)$")
    return {
        key_of(path): reading_of(key_of(path), bytes(text))
        for path, text in files.values_list("path", "blob__content")
    }


def readings(shelf: Shelf, prefix: str = "") -> dict[str, Reading]:
    drafts = shelf.course.drafts.filter(key__regex=r"\.(md|py)$", key__startswith=prefix)
    drafted = {key: reading_of(key, bytes(text or b"")) for key, text in drafts.values_list("key", "content")}
    published = published_readings(shelf.course.pk, shelf.course.digest)
    return {key: reading for key, reading in published.items() if key.startswith(prefix)} | drafted


def mistakable_names(shelf: Shelf) -> set[str]:
    """A dataset with such a name would join exercises that do not use it, and give them new versions."""
    found = (reading.quotes - reading.names for reading in readings(shelf, EXERCISES).values())
    return {item.name for items in found for item in items}


def rows_of(shelf: Shelf, section: str) -> list[Row]:
    """Retired ones too, and drafts that were discarded before they were ever published."""
    rows, course = {item.name: Row(item, item.name) for item in shelf.items(section)}, shelf.course
    discarded = course.set_aside.filter(item__startswith=f"{section}/").values_list("item", flat=True)
    for item in (Item(*name.split("/")) for name in discarded.distinct()):
        rows.setdefault(item.name, Row(item, item.name))
    if section == EXERCISES:
        fields = ("slug", "title", "kind", "concepts", "position", "is_public", "lesson")
        for slug, title, kind, concepts, position, is_public, lesson in course.exercises.values_list(*fields):
            rows[slug] = Row(Item(section, slug), title, kind, concepts, position, is_public and not lesson)
    elif section == LESSONS:
        for slug, title, position in course.lessons.values_list("slug", "title", "position"):
            rows[slug] = Row(Item(section, slug), title, position=position)
    elif section == PAGES:
        titles = {"course": "Title, introduction and guests", "glossary": "Glossary"}
        rows = {name: Row(Item(section, name), title) for name, title in titles.items()}
    for row in rows.values():
        row.state = shelf.state(row.item)
        if section != PAGES and (draft := shelf.drafts.get(row.item.keys[0])) and draft.title:
            row.title, row.kind, row.concepts = draft.title, draft.kind, draft.concepts
    return list(rows.values())


def title_of(shelf: Shelf, item: Item) -> str:
    draft, course = shelf.drafts.get(item.keys[0]), shelf.course
    if item.section not in (EXERCISES, LESSONS):
        return item.name.capitalize() if item.section == PAGES else item.name
    rows = course.exercises if item.section == EXERCISES else course.lessons
    return (
        (draft and draft.title)
        or rows.filter(slug=item.name).values_list("title", flat=True).first()
        or item.name
    )


def saying(shelf: Shelf, rows: list[Row], search: str) -> list[Row]:
    """Those whose name or files hold every word."""
    if not (rows and search):
        return rows
    texts, words = readings(shelf), search.casefold().split()

    def text_of(row: Row) -> str:
        return " ".join(
            [row.item.name, row.title.casefold(), *(texts[k].words for k in row.item.keys if k in texts)]
        )

    return [row for row in rows if all(map(text_of(row).__contains__, words))]


def users_of(texts: Mapping[str, Reading], items: Iterable[Item]) -> dict[Item, list[Item]]:
    users: dict[Item, dict[Item, None]] = {item: {} for item in items}
    for key, reading in sorted(texts.items()):
        for item in reading.names & users.keys():
            users[item][item_of(key)] = None
    return {item: list(found) for item, found in users.items()}


def uses_of(shelf: Shelf, items: list[Item]) -> dict[Item, list[Use]]:
    """Counting drafts. The number of queries is fixed."""
    course, uses = shelf.course, defaultdict(list)
    has_files = any(item.section in (DATA, IMAGES) for item in items)
    lessons = dict(course.lessons.values_list("slug", "title"))
    for item, users in users_of(readings(shelf, "" if has_files else LESSONS), items).items():
        for user in users:
            title = lessons.get(user.name, user.name) if user.section == LESSONS else user.name
            uses[item].append(Use(title, user.url(course)))
    slugs = [item.name for item in items if item.section == EXERCISES]
    slots = Slot.objects.filter(assessment__course=course, is_removed=False, exercises__slug__in=slugs)
    for slug, id, title in slots.values_list("exercises__slug", "assessment", "assessment__title").distinct():
        uses[Item(EXERCISES, slug)].append(Use(title, f"{course.get_absolute_url()}assessments/{id}/"))
    return uses


def finished(shelf: Shelf, rows: Iterable[Row]) -> list[Row]:
    """With what is worked out only for the rows on the page."""
    rows = list(rows)
    uses = uses_of(shelf, [row.item for row in rows])
    for row in rows:
        found = uses[row.item] + [Use("Practice")] * row.is_for_practice
        more = [Use(f"and {len(found) - MOST_USES:,} more")] * (len(found) > MOST_USES)
        row.url, row.uses = row.item.url(shelf.course), found[:MOST_USES] + more
        row.students_url = row.item.students_url(shelf.course) if shelf.is_published(row.item) else ""
    return rows
