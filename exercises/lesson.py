"""A lesson, and how its Markdown file is read."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from markdown_it.token import Token
from pydantic import Field

from exercises import markdown
from exercises.figures import BadFigure, Figure, read_figure
from exercises.front_matter import Settings, Yaml, split_front_matter
from exercises.placeholders import PLACEHOLDER
from exercises.problems import Unsound
from exercises.sections import prose_lines
from grading.values.types import Table
from grading.verdict import Frozen

EXERCISE = re.compile(r"\{\{ *exercise +(\S+?) *\}\}", re.IGNORECASE)
WORDS_A_MINUTE = 180


class Working(Frozen):
    """The few lines behind some of the figures that a lesson quotes."""

    title: str
    code: str
    line: int
    values: dict[str, Any] = {}
    output: str = ""


class Heading(Settings):
    title: str = Field(min_length=1, max_length=200)
    summary: str = ""
    optional: bool = False


class Lesson(Heading):
    slug: str
    text: str
    exercise_ids: list[str]
    figures: list[Figure]
    workings: dict[str, Working]
    files: dict[str, str] = {}  # The datasets that its workings read.

    @property
    def minutes(self) -> int:
        prose = re.sub(r"(?ms)^```(figure|working).*?^```", "", self.text)
        return max(1, round(len(prose.split()) / WORDS_A_MINUTE))

    def quoted_names(self, working: str) -> list[str]:
        names = (match["name"].partition(".") for match in PLACEHOLDER.finditer(self.text))
        return list(dict.fromkeys(variable for owner, _, variable in names if owner == working and variable))


class Piece(NamedTuple):
    """One top-level block of a lesson's text."""

    kind: Literal["prose", "exercise", "figure", "working"]
    name: str
    line: int
    tokens: list[Token]


def pieces_of(text: str) -> Iterator[Piece]:
    tokens: list[Token] = []
    depth = 0
    for token in markdown.PARSER.parse(text):
        tokens.append(token)
        depth += token.nesting
        if depth:
            continue
        first, line = tokens[0], tokens[0].map[0] + 1 if tokens[0].map else 1
        word, _, name = first.info.strip().partition(" ")
        if first.type == "fence" and word.lower() in ("figure", "working"):
            yield Piece("figure" if word.lower() == "figure" else "working", name.strip(), line, tokens)
        elif first.type == "paragraph_open" and (found := EXERCISE.fullmatch(tokens[1].content)):
            yield Piece("exercise", found[1].lower(), line, tokens)
        else:
            yield Piece("prose", "", line, tokens)
        tokens = []


def check_for_solutions(body: str, file: str) -> None:
    """A lesson may work an example, but nothing in it is held back until an exercise is answered."""
    for above, line in itertools.pairwise(prose_lines(body)):
        if EXERCISE.fullmatch(above.text) and line.may_start_a_solution:
            advice = "Move it to the exercise's file, under `## Solution`, or word the line another way."
            raise Unsound(file, line.end, f"This looks like a solution, and readers would see it. {advice}")


def read_lesson(slug: str, text: str, file: str, datasets: Mapping[str, Table]) -> Lesson:
    """Its workings have not been run yet."""
    settings, body = split_front_matter(text, file)
    heading = settings.as_model(Heading, settings.values)
    markdown.check(body, file)
    check_for_solutions(body, file)
    exercise_ids, figures, workings = [], [], {}
    for piece in pieces_of(body):
        content = piece.tokens[0].content
        if piece.kind == "exercise":
            exercise_ids.append(piece.name)
        elif piece.kind == "figure":
            try:
                figures.append(read_figure(Yaml.read(content, file, piece.line + 1).values, datasets))
            except BadFigure as problem:
                raise Unsound(file, piece.line, str(problem)) from problem
        elif piece.kind == "working":
            name, _, title = piece.name.partition(" ")
            if not re.fullmatch(r"[A-Za-z_]\w*", name) or name in workings:
                raise Unsound(file, piece.line, "A working needs a name of its own, as in ```working lagos.")
            workings[name] = Working(title=title.strip() or "these figures", code=content, line=piece.line)
        elif any(
            EXERCISE.search(child.content)
            for t in piece.tokens
            for child in t.children or []
            if child.type == "text"
        ):
            raise Unsound(file, piece.line, "{{ exercise … }} needs an empty line above and below it.")
    return Lesson(
        **vars(heading), slug=slug, text=body, exercise_ids=exercise_ids, figures=figures, workings=workings
    )
