"""Slips that raise no error, and show in the source. They only explain a miss, and change no mark."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grading.engine.reading import NAME, Definition, Line, definition_of, in_ticks, lines_of, sets
from grading.engine.reference import Part
from grading.notebooks import place
from grading.verdict import PartVerdict, Status

RETURN = re.compile(r"return\b")
LOOP = re.compile(r"(?:for|while)\b")


def with_slips(verdict: PartVerdict, part: Part, source: str) -> PartVerdict:
    """A slip that explains the whole miss leads, or follows the named mistake that it has caused."""
    lines = lines_of(source)
    code = Definition([], lines) if part.script else definition_of(part.name, lines)
    if code is None:
        return verdict
    slips = Slips(part, source, code)
    answered = verdict.status == Status.INCORRECT
    if cause := slips.arguments_reordered() or (answered and slips.return_in_a_loop()):
        words = {"hint": cause} if verdict.diagnosis else {"reason": cause, "hint": ""}
        return verdict.model_copy(update=words)
    if not answered:
        return verdict
    hint = next(slips.likely(), "") or ("" if verdict.diagnosis else slips.arguments_ignored())
    return verdict.model_copy(update={"hint": f"{hint} {verdict.hint}".strip()})


class Slips:
    def __init__(self, part: Part, source: str, code: Definition) -> None:
        self.part, self.source, self.body = part, source, code.body
        self.arguments = code.arguments if len(code.arguments) == part.arity and not part.is_class else []

    def at(self, line: Line) -> str:
        return place(self.source, line.number)

    def arguments_reordered(self) -> str:
        wanted = self.part.parameters
        if self.arguments == wanted or sorted(self.arguments) != sorted(wanted):
            return ""
        return (
            "Your arguments are in another order, so their names get the wrong values. "
            f"Start with `def {self.part.name}({', '.join(wanted)}):`."
        )

    def return_in_a_loop(self) -> str:
        if any(re.search(r"\b(?:continue|break)\b", line.code) for line in self.body):
            return ""  # Then the loop may well come round again.
        above: list[Line] = []  # The lines that this one stands under.
        for line in self.body:
            while above and above[-1].indent >= line.indent:
                above.pop()
            if above and RETURN.match(line.code) and LOOP.match(above[-1].code):
                return (
                    f"The `return` on {self.at(line)} is inside the loop, so the loop stops in its first "
                    "round. Collect what you need, and put the `return` after the loop, indented less."
                )
            above.append(line)
        return ""

    def likely(self) -> Iterator[str]:
        for line, after in pairwise(self.body):
            if RETURN.match(line.code) and after.indent == line.indent:
                yield f"The `return` on {self.at(line)} ends the function, so {self.at(after)} never runs."
        outputs = list(self.part.comparison.names)
        for line in self.body:
            names = NAME.findall(line.code)
            if re.search(r"(?:=|\breturn) ?\.\.\.$", line.code):
                yield f"The `...` on {self.at(line)} marks a gap. Put your own code in its place."
            if re.search(r"\^ ?\d", line.code):
                yield f"The `^` on {self.at(line)} is not a power. Python writes one with `**`."
            if names[1:] == ["sort"] and names[0] in self.arguments and len(self.arguments) > 1:
                yield f"`{names[0]}.sort()` reorders that array alone, so it no longer matches the others."
            if re.fullmatch(r"return [\w.]*lstsq\(.*\)", line.code):
                yield "`lstsq` gives four things. The fitted numbers are the first, so add `[0]`."
            if names[:1] == ["return"] and names[1:] != outputs and sorted(names[1:]) == sorted(outputs):
                yield f"The order matters: `return {', '.join(outputs)}`."
        for name in outputs if self.part.script else ():
            settings = [line for line in self.body if sets(line, name)]
            if len(settings) > 1 and NAME.findall(settings[-1].code) == [name] and not settings[-1].indent:
                yield f"`{name}` is set again on {self.at(settings[-1])}, and only its last value counts."

    def arguments_ignored(self) -> str:
        ignored = []
        for name in self.arguments:
            first = next((line for line in self.body if name in NAME.findall(line.code)), None)
            if first is None:
                ignored.append(name)
            elif sets(first, name) and NAME.findall(first.code).count(name) == 1:
                return f"Your code replaces `{name}` on {self.at(first)}, and never uses the one it is given."
        if not ignored:
            return ""
        them = "it" if len(ignored) == 1 else "them"
        return f"Your function never uses {in_ticks(ignored, 'or')}. Should the answer depend on {them}?"
