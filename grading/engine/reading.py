"""Read a student's source line by line, for advice only. It is not parsed here, outside the sandbox."""

import re
from typing import NamedTuple

LONGEST_LINE = 1000  # Patterns would be slow on longer ones.
STRING_OR_COMMENT = re.compile(r"""#.*|"[^"]*+"|'[^']*+'""")
NAME = re.compile(r"[^\W\d]\w*")


class Line(NamedTuple):
    number: int
    indent: int
    code: str  # With no comment, and with its strings emptied.


def without_text(line: str) -> str:
    """An f-string is kept, since it holds code."""

    def emptied(found: re.Match[str]) -> str:
        return "" if found[0][0] == "#" else found[0] if line.endswith("f", 0, found.start()) else '""'

    return STRING_OR_COMMENT.sub(emptied, line[:LONGEST_LINE]).strip()


def lines_of(source: str) -> list[Line]:
    """Those that hold code, with what runs on inside their brackets. Nothing, if one is too long to read."""
    pieces = re.split("\"\"\"|'''", source)
    pieces[1::2] = ["\n" * docstring.count("\n") for docstring in pieces[1::2]]
    lines: list[Line] = []
    depth = 0
    for number, text in enumerate("".join(pieces).split("\n"), 1):
        if not (code := without_text(text)):
            continue
        if depth > 0:
            lines[-1] = lines[-1]._replace(code=f"{lines[-1].code} {code}")
        else:
            lines.append(Line(number, len(text) - len(text.lstrip()), code))
        if max(len(text), len(lines[-1].code)) > LONGEST_LINE:
            return []
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    return lines


def block_under(lines: list[Line], start: int) -> list[Line]:
    ends = (place for place in range(start + 1, len(lines)) if lines[place].indent <= lines[start].indent)
    return lines[start + 1 : next(ends, len(lines))]


class Definition(NamedTuple):
    arguments: list[str]
    body: list[Line]


def definition_of(name: str, lines: list[Line]) -> Definition | None:
    """The last function or class of that name."""
    header = re.compile(rf"(?:def|class) +{re.escape(name)} *(?:\(([^()]*+)\))?(?: *->[^:]*+)? *:(.*)")
    for place in reversed(range(len(lines))):
        if found := header.fullmatch(lines[place].code):
            names = (NAME.match(argument.strip()) for argument in (found[1] or "").split(","))
            same_line = [lines[place]._replace(code=found[2].strip())] if found[2] else []
            return Definition([name[0] for name in names if name], same_line or block_under(lines, place))
    return None


def in_ticks(names: list[str], joiner: str = "and") -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sets(line: Line, name: str) -> bool:
    return bool(re.match(rf"{re.escape(name)} *=(?!=)", line.code))
