"""What the report on an uploaded bank or zip file shows, as the course stands now."""

import re
from collections import Counter
from random import Random
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from courseapp.authoring.diffs import diffs_of
from courseapp.authoring.items import EXERCISES, Item, key_of
from courseapp.authoring.listing import ROWS_ON_A_PAGE
from courseapp.authoring.publishing import drafts_mark
from courseapp.authoring.shelf import Shelf, as_text, blobs
from exercises.exercise import read_exercise
from exercises.kinds.base import Kind, Variant
from exercises.kinds.choice import Choice
from exercises.kinds.text import Text
from exercises.markdown import escaped
from exercises.problems import Unsound
from exercises.variants import dealt

HEADING_MARK = re.compile(r"^#+ ", re.MULTILINE)  # A heading has no place in a table's cell.


def keys_of(question: Kind, variant: Variant) -> list[str]:
    """Every answer that earns marks, as Markdown."""
    if isinstance(question, Choice):
        credits = [(option.text, option.credit or 1) for option in question.right]
        credits += [(option.text, option.credit or 0) for option in question.wrong]
    elif isinstance(question, Text) and question.answers:
        credits = [(escaped(answer.text), answer.credit) for answer in question.answers]
    else:
        credits = [(question.key_in_words(variant), 1)]
    return [text + f" ({credit:.0%})" * (credit < 1) for text, credit in credits if credit > 0]


def for_review(name: str, content: bytes | None) -> dict[str, Any]:
    """The question and its key, as the file has them now."""
    try:
        exercise = read_exercise(name, as_text(content), "", {})
        question = exercise.question
        variant = dealt(exercise, question.given()[0], Random(name))
        if variant is None:
            return {}
        prompt = HEADING_MARK.sub("", variant.fill(exercise.prompt))
        return {"prompt": prompt, "right": keys_of(question, variant)}
    except (Unsound, ValueError, KeyError):  # It has been edited since, and its own page says more.
        return {}


def bank_report(request: HttpRequest, shelf: Shelf, report: dict[str, Any]) -> dict[str, Any]:
    lists = {name: report[name] for name in ("imported", "skipped")}
    lists["noted"] = [question for question in report["imported"] if question["notes"]]
    show = (
        asked
        if (asked := request.GET.get("show", "")) in lists
        else "imported"
        if lists["imported"]
        else "skipped"
    )
    shown = Paginator(lists[show], ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    items = {row["id"]: Item(EXERCISES, row["id"]) for row in shown if "id" in row}
    files = shelf.read([item.keys[0] for item in items.values()])
    for row in shown:
        if item := items.get(row.get("id")):
            row |= for_review(item.name, files.get(item.keys[0]))
            row |= {"url": item.url(shelf.course), "state": shelf.state(item)}
            row["where"] = row["where"].removesuffix(f" ({row['title']})")
    counts = {name: len(rows) for name, rows in lists.items()}
    waiting = len(unpublished(shelf, report))
    return {"page": shown, "show": show, "counts": counts, "waiting": waiting, "mark": drafts_mark(shelf)}


def unpublished(shelf: Shelf, report: dict[str, Any]) -> list[Item]:
    items = (Item(EXERCISES, question["id"]) for question in report["imported"])
    return [item for item in items if shelf.state(item) == "new"]


def zip_report(request: HttpRequest, shelf: Shelf, report: dict[str, Any]) -> dict[str, Any]:
    """What loses or replaces something comes first."""
    found = sorted(report["differences"], key=lambda one: ["retired", "changed", "added"].index(one["how"]))
    shown = Paginator(found, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    paths = [path for one in shown for path in one["paths"] if path in report["texts"]]
    digests = {path: shelf.published_digest(key_of(path)) for path in paths}
    contents = blobs(digests.values())
    for one in shown:
        after = {path: report["texts"][path] for path in one["paths"] if path in digests}
        one["diffs"] = diffs_of({path: as_text(contents.get(digests[path])) for path in after}, after)
        one["has_draft"] = any(key_of(path) in shelf.drafts for path in one["paths"])
    counts = dict(Counter(one["how"] for one in found))
    return {"page": shown, "counts": counts, "is_overtaken": report["base"] != shelf.course.digest}
