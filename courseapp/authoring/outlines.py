"""A file as the nested values that a form shows, and back."""

from typing import Any

from pydantic import TypeAdapter

from courseapp.authoring.items import EXERCISES, LESSONS, PAGES, Item
from courseapp.authoring.layouts import COURSE_LAYOUT, LESSON_LAYOUT, OF_KIND, Layout, exercise_layout
from exercises.exercise import source_of
from exercises.front_matter import split_front_matter
from exercises.markdown import PARSER
from exercises.problems import Unsound
from exercises.sections import sections_of
from exercises.writing import with_front_matter, write_exercise

Values = dict[str, Any]
COURSE = Item(PAGES, "course")
ORIGIN = "row in the file"  # No setting has spaces in its name.
TRUTH = TypeAdapter(bool)


class NoForm(Exception):
    """Only the file's own text can show it."""


def rows_in(value: Any) -> list[Values]:
    if not (isinstance(value, list) and all(isinstance(row, dict) for row in value)):
        raise NoForm
    return value


def opened(item: Item, text: str) -> tuple[Layout, Values]:
    try:
        if item == COURSE or item.section == LESSONS:
            settings, body = split_front_matter(text, "")
            layout = COURSE_LAYOUT if item == COURSE else LESSON_LAYOUT
            return layout, settings.values | {"prompt": body.strip("\n")}
        if item.section != EXERCISES:
            raise NoForm
        source = source_of(text, "")
    except Unsound as unsound:
        raise NoForm from unsound
    kind, values = str(source.settings.get("kind")).lower(), dict(source.settings)
    if kind not in OF_KIND or "options" in values:
        raise NoForm
    starters = sections_of(split_front_matter(text, "")[1], "").starter
    if sum(len(PARSER.parse(section)) for section in starters) > 1:
        raise NoForm  # The form holds the starter's code alone, and would lose the notes around it.
    if kind == "choice":
        # One list, so that a key is corrected by moving a tick.
        right, wrong = (rows_in(values.pop(name, [])) for name in ("right", "wrong"))
        values["options"] = [{**option, "is_right": "true"} for option in right] + wrong
    texts = {"prompt": source.prompt, "solution": source.solution, "starter": source.starter}
    return exercise_layout(kind), values | texts | {"hints": [{"text": hint} for hint in source.hints]}


def written(item: Item, values: Values) -> str:
    """Each row holds its `ORIGIN`, if it has one."""
    settings = dict(values)
    prompt, solution, starter = (settings.pop(name, "") for name in ("prompt", "solution", "starter"))
    if item.section != EXERCISES:
        return with_front_matter(settings, prompt)
    hints = [row.get("text", "") for row in settings.pop("hints", [])]
    kind = str(settings["kind"]).lower()
    if kind == "choice":
        options = settings.pop("options", [])
        for name, wanted in ("right", True), ("wrong", False):
            settings[name] = [without(o, "is_right") for o in options if ("is_right" in o) == wanted]
    if kind == "order":
        settings["steps"] = renumbered(settings.get("steps", []))
    if kind in ("number", "text") and isinstance(settings.get("mistakes"), list):
        settings["mistakes"] = named(settings["mistakes"])
    return write_exercise(without(settings, ORIGIN), prompt, hints, solution, starter)


def without(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return {key: without(item, name) for key, item in value.items() if key != name}
    return [without(item, name) for item in value] if isinstance(value, list) else value


def renumbered(steps: list[Values]) -> list[Values]:
    """`after` counts steps, so it must follow them when they move."""
    places = {str(step[ORIGIN] + 1): str(place) for place, step in enumerate(steps, 1) if ORIGIN in step}
    return [
        step | {"after": [places[str(number)] for number in step["after"] if str(number) in places]}
        if isinstance(step.get("after"), list)
        else step
        for step in steps
    ]


def named(mistakes: list[Any]) -> list[Any]:
    taken = {str(mistake.get("id")) for mistake in mistakes if isinstance(mistake, dict)}
    ids = (id for number in range(1, 2 * len(mistakes) + 1) if (id := f"mistake-{number}") not in taken)
    return [{"id": next(ids), **m} if isinstance(m, dict) and "id" not in m else m for m in mistakes]
