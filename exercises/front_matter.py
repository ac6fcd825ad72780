"""Read YAML settings into a model, and say on which line they go wrong."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from yaml.composer import Composer

from exercises.plain_words import in_plain_words
from exercises.problems import Unsound
from grading.text import printable
from grading.verdict import Frozen

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[str | int, ...]

FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n)(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
MOST_SETTINGS = 20_000
MOST_CHARACTERS = 1_000_000  # An alias repeats its anchor, so a small file can stand for a huge one.
STRAY_TABS = re.compile(r"(?<=[:-])\t+|(?<!\t)\t++$", re.MULTILINE)  # YAML allows these, but libyaml may not.
NEEDS_QUOTES = "Text that holds a colon, or starts with a symbol, needs quotes."
SINGLE_QUOTES = "Between double quotes, a backslash is not text. Put maths between single quotes."
# By what is on the line that cannot be read, or on the one above it.
ADVICE = {
    r"\t": "Use spaces, not tabs.",
    r"[:-] +[“‘]": "Curly quotes do not count as quotes. Type straight ones.",
    r"^ *[–—•] ": "Start each item of a list with a hyphen.",
    r"^[ -]*\w+:[^\s:]+$": "Put a space after the colon.",
    r'[:-] +".*\\': SINGLE_QUOTES,
}
NO_PROSE = re.compile(r"[-+\d.%]+|true|false")  # What follows one of these can only be a comment.
# TeX that is also a valid escape: "\theta" would be read as a tab and "heta".
SWALLOWED_TEX = re.compile(
    r"(?<!\\)(?:\\\\)*+\\(?:[abefrv][a-z]|(?:t(?:heta|imes|ext\w*|au|op?|ilde|anh?|frac)|n(?:abla|eq|otin)"
    r"|Lambda|P(?:hi|i|si|r))(?![a-zA-Z])|nu\$)"
)


class Loader(Composer, yaml.CBaseLoader):
    """libyaml's quick parser. The nesting is left to Python, where too deep a file cannot cause a crash."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        Composer.__init__(self)


class Settings(Frozen):
    """A misspelt setting is an error, because ignoring it could change marks."""

    model_config = ConfigDict(extra="forbid")


@dataclass
class Yaml:
    """Every value stays text until a model says what it is, so the option `No` never turns into False."""

    file: str
    first_line: int
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[Place, int] = field(default_factory=dict)
    characters: int = 0
    text: str = ""

    @classmethod
    def read(cls, text: str, file: str, first_line: int) -> "Yaml":
        text = STRAY_TABS.sub(" ", text)
        found = cls(file, first_line, text=text)
        try:
            root = yaml.compose(text, Loader)
            values = found.plain(root, ()) if root else {}
        except yaml.MarkedYAMLError as error:
            place = error.problem_mark.line if error.problem_mark else 0
            problem = f"The settings cannot be read: {error.problem}. {advice_on(text, place)}"
            raise Unsound(file, first_line + place, problem) from error
        except (yaml.YAMLError, RecursionError, UnicodeError) as error:
            raise Unsound(file, first_line, "The settings cannot be read as YAML.") from error
        if not isinstance(values, dict):
            raise Unsound(file, first_line, "Settings are lines of the form `name: value`.")
        found.values = values
        return found

    def plain(self, node: yaml.Node, place: Place) -> Any:
        line = self.lines.setdefault(place, self.first_line + node.start_mark.line)
        if len(self.lines) > MOST_SETTINGS:
            raise Unsound(self.file, line, f"There are more than {MOST_SETTINGS:,} settings.")
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*place, number)) for number, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            self.characters += len(node.value)
            if self.characters > MOST_CHARACTERS:
                raise Unsound(self.file, line, f"The settings come to over {MOST_CHARACTERS:,} characters.")
            if problem := loss_in(self.text, node):
                raise Unsound(self.file, self.first_line + node.end_mark.line, problem)
            # An escape such as "\0" gives a character that no database stores.
            return printable(node.value)
        mapping = {}
        for key, value in node.value:
            name = re.sub(r"[ -]", "_", key.value.lower()) if isinstance(key.value, str) else "?"
            self.lines[(*place, name)] = line = self.first_line + key.start_mark.line
            if name in mapping:
                raise Unsound(self.file, line, f"`{name}` is set twice.")
            mapping[name] = self.plain(value, (*place, name))
        return mapping

    def line_of(self, place: Place) -> int:
        known = (place[:end] for end in range(len(place), 0, -1) if place[:end] in self.lines)
        return self.lines.get(next(known, ()), self.first_line)

    def as_model(self, model: type[Model], values: dict[str, Any], others: tuple[str, ...] = ()) -> Model:
        """`others` are further settings that the file may hold, for suggesting what a misspelling meant."""
        try:
            return model.model_validate(values)
        except ValidationError as error:
            # A misspelt name is also a missing one, and the misspelling says more.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        name = next((step for step in reversed(first["loc"]) if isinstance(step, str)), "")
        text = in_plain_words(first)
        if first["type"] == "extra_forbidden":
            guess = get_close_matches(name, [*model.model_fields, *others], 1)
            text = f"There is no setting `{name}` here." + (f" Did you mean `{guess[0]}`?" if guess else "")
            text += " Between { and }, text that holds a comma needs quotes." * (not guess)
        elif first["type"] == "missing":
            text = f"`{name}` is missing."
        elif name:
            text = f"`{name}`: {text}"
        raise Unsound(self.file, self.line_of(first["loc"]), text)


def advice_on(text: str, place: int) -> str:
    lines = reversed(text.split("\n")[max(place - 1, 0) : place + 1])
    fitting = (advice for line in lines for sign, advice in ADVICE.items() if re.search(sign, line[:500]))
    return next(fitting, NEEDS_QUOTES)


def loss_in(text: str, node: yaml.Node) -> str:
    """Where YAML would drop part of a text without a word."""
    start, end = node.start_mark.index, node.end_mark.index
    if text.startswith('"', start) and "$" in node.value and SWALLOWED_TEX.search(text, start, end):
        return SINGLE_QUOTES
    is_bare = not text.startswith(('"', "'", "|", ">"), start) and not NO_PROSE.fullmatch(node.value)
    if is_bare and text.startswith(" #", end):
        return "This text would be lost at the #. Quote it, or put two spaces before a comment."
    return ""


def split_front_matter(text: str, file: str) -> tuple[Yaml, str]:
    """The settings, and the body with blank lines in their place, so that its lines keep their numbers."""
    match = FRONT_MATTER.match(text)
    if not match:
        raise Unsound(file, 1, "The file must start with its settings, between two lines of `---`.")
    settings = Yaml.read(match[2], file, match[1].count("\n") + 1)
    return settings, "\n" * match[0].count("\n") + text[match.end() :]
