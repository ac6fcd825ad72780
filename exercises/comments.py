"""Carry an author's `#` comments, and their layout, into a file that a program has written again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

from exercises.front_matter import FRONT_MATTER, Loader, Place, Yaml
from exercises.problems import Unsound


class Comment(NamedTuple):
    line: int  # Counted from 0, as all lines are here.
    text: str
    is_alone: bool


class Head:
    """The text between the two lines of `---`."""

    def __init__(self, text: str) -> None:
        self.lines, self.read = text.split("\n")[:-1], Yaml.read(text, "", 0)
        self.values = dict(leaves(self.read.values, ()))
        self.comments = list(comments_in(self.read.text))

    def sections(self) -> dict[str, range]:
        """The lines of each setting, from the comments above it."""
        loose = {comment.line for comment in self.comments if self.lines[comment.line].startswith("#")}
        starts = []
        for name in self.read.values:
            start = self.read.lines[(name,)]
            while start and (start - 1 in loose or not self.lines[start - 1].strip()):
                start -= 1
            starts.append(start)
        ends = [*starts[1:], len(self.lines)]
        return dict(zip(self.read.values, map(range, [0, *starts[1:]], ends), strict=False))

    def subject_of(self, comment: Comment) -> Place:
        """The first value on its line, or below it."""
        return next((place for place in self.values if self.read.lines[place] >= comment.line), ())


def leaves(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    else:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, step))


def comments_in(text: str) -> Iterator[Comment]:
    """YAML's scanner drops them, so they are what is left of the text without its values."""
    rest = list(text)
    for token in yaml.scan(text, Loader):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            start, end = token.start_mark.index, token.end_mark.index
            start = text.index("\n", start) if token.style in ("|", ">") else start
            rest[start:end] = re.sub(r"[^\n]", "x", text[start:end])
    for number, line in enumerate("".join(rest).split("\n")):
        before, mark, after = line.partition("#")
        if mark:
            yield Comment(number, mark + after, not before.strip())


def blended(old: Head, new: Head) -> list[str]:
    """A setting that is the same stays as it was typed. In any other, a comment follows its value."""
    was, now = old.sections(), new.sections()
    same = {name for name in now if old.read.values.get(name) == new.read.values[name]}
    rewritten = {value: place for place, value in reversed(new.values.items()) if place[0] not in same}
    typed_before = set(old.values.values())
    above, beside = defaultdict[int, list[str]](list), defaultdict[int, str](str)
    for comment in old.comments:
        name = next((name for name, lines in was.items() if comment.line in lines), None)
        if name in same:
            continue
        if name not in now:
            above[len(new.lines)].append(comment.text)
            continue
        place = old.subject_of(comment)
        if comment.line <= old.read.lines[(name,)] or place[:1] != (name,):
            place = (name,)
        elif new.values.get(place) != old.values[place]:
            is_retyped = place in new.values and new.values[place] not in typed_before
            place = rewritten.get(old.values[place], place if is_retyped else (name,))
        if comment.is_alone:
            above[new.read.line_of(place)].append(comment.text)
        else:
            beside[new.read.line_of(place)] += f"  {comment.text}"
    lines = []
    for name in [*(name for name in was if name in now), *(name for name in now if name not in was)]:
        if name in same:
            lines += [old.lines[number] for number in was[name]]
            continue
        for number in now[name]:
            margin = " " * (len(line := new.lines[number]) - len(line.lstrip(" ")))
            lines += [*(margin + text for text in above[number]), line + beside[number]]
    return lines + above[len(new.lines)]


def with_comments_of(original: str, rewritten: str) -> str:
    """Both are files whose settings can be read. The result means just what `rewritten` does."""
    first, second = FRONT_MATTER.match(original), FRONT_MATTER.match(rewritten)
    assert first
    assert second
    old, new = Head(first[2]), Head(second[2])
    # Settings that lean on each other's text, as an alias does, cannot be taken apart.
    lines = [*(comment.text for comment in old.comments), *new.lines]
    with suppress(Unsound, IndexError):
        blend = Head("\n".join([*blended(old, new), ""]))
        if blend.read.values == new.read.values and len(blend.comments) >= len(old.comments):
            lines = blend.lines
    return "\n".join(["---", *lines, rewritten[second.end(2) :]])
