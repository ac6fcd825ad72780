"""Write an exercise's Markdown file from plain data. `exercises.exercise.source_of` reads it back."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from exercises.exercise import Source, source_of
from exercises.markdown import escaped
from exercises.placeholders import without_placeholders
from exercises.problems import Unsound
from grading.text import printable


class Dumper(yaml.SafeDumper):
    """Fitmark reads every value as text, so `No` and `5` need no quotes."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """A list is indented under its name, as authors write it."""
        super().increase_indent(flow)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # YAML takes these two for line ends, except between double quotes.
        style = '"' if re.search("[\u2028\u2029]", text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


Dumper.add_representer(str, Dumper.represent_text)


def as_text(value: Any) -> Any:
    """Settings as they will be read back. One that is None is left out."""
    if isinstance(value, Mapping):
        return {name: as_text(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [as_text(item) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else printable(str(value))


def settings_text(settings: Any) -> str:
    return yaml.dump(as_text(settings), Dumper=Dumper, allow_unicode=True, sort_keys=False, width=10**9)


def with_front_matter(settings: Mapping[str, Any], body: str) -> str:
    """Any file of a course: its settings, and then its text."""
    return f"---\n{settings_text(settings)}---\n" + (f"\n{body}\n" if body else "")


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.removesuffix(chr(10))}\n{fence}"


def write_exercise(
    settings: Mapping[str, Any], prompt: str, hints: Sequence[str] = (), solution: str = "", starter: str = ""
) -> str:
    """The texts are Markdown, with their placeholders, and the starter is code. Nothing is checked here."""
    hints = [printable(hint).strip("\n") for hint in hints if hint.strip()]
    solution = printable(solution).strip("\n") if solution.strip() else ""
    starter = printable(starter).rstrip("\n") + "\n" if starter.strip() else ""
    source = Source(as_text(settings), printable(prompt).strip(), hints, solution, starter)
    blocks = [source.prompt]
    blocks += ["## Starter", fenced(starter, "python")] if starter else []
    blocks += [block for hint in hints for block in ("## Hint", hint)]
    blocks += ["## Solution", solution] if solution else []
    text = with_front_matter(settings, "\n\n".join(blocks))
    try:
        if source_of(text, "") == source:
            return text
    except Unsound:
        pass
    # A line such as "Answer: 5" would be taken for a section. Among the settings, no line is.
    texts = {name: value for name, value in source._asdict().items() if value and name != "settings"}
    return with_front_matter({**settings, **texts}, "")


def literal(text: str) -> str:
    """Markdown that shows plain text as it is, line by line."""
    paragraphs = re.split(r"\n\s*\n", printable(text).strip())
    lines = ([escaped(line.strip()) for line in paragraph.split("\n")] for paragraph in paragraphs)
    return without_placeholders("\n\n".join("\\\n".join(paragraph) for paragraph in lines))
