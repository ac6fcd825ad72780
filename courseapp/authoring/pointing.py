"""Which field of a form a problem lies in. The checks know only files and lines."""

from courseapp.authoring.items import EXERCISES, Item
from courseapp.authoring.layouts import Field
from courseapp.authoring.outlines import NoForm, opened
from exercises.front_matter import split_front_matter
from exercises.problems import Problem

IN_THE_FORM = {"right": "options", "wrong": "options"}


def field_at(item: Item, text: str, problem: Problem) -> Field | None:
    """`text` is that of the problem's file."""
    try:
        layout, values = opened(item, text)
    except NoForm:
        return None
    if not problem.line:
        return None
    fields = {field.name: field for _, group in layout for field in group}
    settings, body = split_front_matter(text, "")
    if line := "".join(body.split("\n")[problem.line - 1 : problem.line]).strip():
        hints = "\n".join(hint["text"] for hint in values["hints"]) if item.section == EXERCISES else ""
        texts = {"prompt": values["prompt"], "hints": hints, "solution": values.get("solution", "")}
        texts = {"starter": values.get("starter", "")} | texts
        return next((fields.get(name) for name in texts if line in texts[name]), None)
    if "title" not in settings.values and problem.text.startswith("`title`"):
        return fields["title"]
    name = next((name for name in reversed(settings.values) if settings.lines[(name,)] <= problem.line), "")
    if name == "kind":  # The question as a whole is at fault. Its own fields follow the title and the prompt.
        return list(fields.values())[2]
    return fields.get(IN_THE_FORM.get(name, name))
