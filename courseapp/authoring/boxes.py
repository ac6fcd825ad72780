"""A form over a file. It sends back the file that it was made from, and only what was retyped changes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import QueryDict
from pydantic import ValidationError

from courseapp.authoring.items import Item
from courseapp.authoring.layouts import Box, Field, Rows
from courseapp.authoring.outlines import ORIGIN, TRUTH, NoForm, Values, opened, rows_in, without, written
from exercises.comments import with_comments_of
from grading.text import printable

MOST_ROWS = 100  # In one form. A request holds at most 1,000 fields.
NEW_ROW = "new"  # The page puts a number after it.
SEPARATORS = {"lines": "\n", "commas": ", "}


class ShownBox(NamedTuple):
    box: Box
    name: str
    value: str | bool


class ShownRows(NamedTuple):
    field: Rows
    rows: list[tuple[str, list[ShownBox]]]
    blank: tuple[str, list[ShownBox]]


class Group(NamedTuple):
    heading: str
    fields: list[ShownBox | ShownRows]

    @property
    def is_filled(self) -> bool:
        """Then it is not folded, so that a template's own solution is not published unseen."""
        return any(field.value if isinstance(field, ShownBox) else field.rows for field in self.fields)


class Form(NamedTuple):
    groups: list[Group]
    others: list[str]  # The settings that it keeps and does not show.


def value_of(box: Box, values: Values) -> str | bool:
    value = values.get(box.name)
    if box.shape == "tick":
        try:
            return box.default if value is None else TRUTH.validate_python(value)
        except ValidationError as error:
            raise NoForm from error
    if box.shape in SEPARATORS and isinstance(value, list) and all(isinstance(part, str) for part in value):
        return SEPARATORS[box.shape].join(value)
    if not isinstance(value, str | None):
        raise NoForm
    return value or ""


def visible(fields: list[Field], values: Values) -> Iterator[Field]:
    for field in fields:
        if field.name in values or not (field.is_rare or any(name in values for name in field.unless)):
            yield field


def boxes_of(field: Rows, rows: list[Values]) -> list[Box]:
    return [box for box in field.boxes if not box.is_rare or any(box.name in row for row in rows)]


def form_of(item: Item, text: str) -> Form:
    """Raises `NoForm`."""
    layout, values = opened(item, text)
    groups = [
        Group(heading, [shown(f, values) for f in visible(fields, values)]) for heading, fields in layout
    ]
    lists = [field for _, fields in groups for field in fields if isinstance(field, ShownRows)]
    if sum(len(field.rows) for field in lists) > MOST_ROWS:
        raise NoForm
    known = {"kind", "starter"} | {field.name for _, fields in layout for field in fields}
    others = [name for name in values if name not in known]
    for field, _, _ in lists:
        inner = (name for row in values.get(field.name, []) for name in row)
        others += [name for name in inner if name not in [box.name for box in field.boxes]]
    return Form(groups, list(dict.fromkeys(others)))


def shown(field: Field, values: Values) -> ShownBox | ShownRows:
    if isinstance(field, Box):
        return ShownBox(field, field.name, value_of(field, values))
    rows = rows_in(values.get(field.name, []))
    boxes = boxes_of(field, rows)

    def row(mark: str, row: Values) -> tuple[str, list[ShownBox]]:
        return mark, [ShownBox(box, f"{field.name}-{mark}-{box.name}", value_of(box, row)) for box in boxes]

    return ShownRows(field, [row(str(place), one) for place, one in enumerate(rows)], row(NEW_ROW, {}))


def text_from(item: Item, source: str, sent: QueryDict) -> str:
    """The file with what was typed. If nothing was, it is the same to the letter. Raises `NoForm`."""
    layout, before = opened(item, source)
    values = dict(before)
    for field in visible([field for _, fields in layout for field in fields], before):
        if isinstance(field, Box):
            take(field, field.name, sent, values)
        elif rows := rows_from(field, rows_in(before.get(field.name, [])), sent):
            values[field.name] = rows
        elif before.get(field.name):
            del values[field.name]
    return source if without(values, ORIGIN) == before else with_comments_of(source, written(item, values))


def rows_from(field: Rows, before: list[Values], sent: QueryDict) -> list[Values]:
    originals = {str(place): row | {ORIGIN: place} for place, row in enumerate(before)}
    rows, boxes = [], boxes_of(field, before)
    for mark in dict.fromkeys(sent.getlist(field.name)):
        row = originals.get(mark, {})
        for box in boxes:
            take(box, f"{field.name}-{mark}-{box.name}", sent, row)
        if any(box.name in row for box in boxes if box.shape != "tick"):
            rows.append(row)
    return rows


def take(box: Box, name: str, sent: QueryDict, values: Values) -> None:
    old = value_of(box, values)
    typed = name in sent if box.shape == "tick" else printable(str(sent.get(name, old)))
    if typed == old:
        return
    value: Any
    if isinstance(typed, bool):
        value = None if typed == box.default else str(typed).lower()
    elif box.shape in SEPARATORS:
        value = [part.strip() for part in typed.split(SEPARATORS[box.shape][0]) if part.strip()]
    else:
        # A step, or a piece of code, may be indented.
        value = typed.strip() if box.shape in ("short", "line") else typed.rstrip().lstrip("\n")
    if value:
        values[box.name] = value
    else:
        values.pop(box.name, None)
