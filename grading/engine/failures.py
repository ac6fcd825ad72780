"""Verdicts for code that gave no answer: it could not be loaded, it raised, or it met a limit."""

import re

from grading.engine.hints import hint_for
from grading.engine.name_hints import closest
from grading.engine.reading import lines_of, sets
from grading.engine.reference import Case, Part
from grading.engine.showing import columns_given, shown_case
from grading.engine.syntax_hints import syntax_hint
from grading.engine.trial import Bench, Raised, Reply, Stop, Trial
from grading.notebooks import place
from grading.sandbox.limits import MEGABYTE, Ending, Limits
from grading.text import counted, printable, shortened
from grading.verdict import PartVerdict, Status

ENDLESS = "Look for a loop whose condition never changes. If it is only slow, let NumPy work on whole arrays."


def endings(limits: Limits) -> dict[Ending, tuple[Status, str, str]]:
    return {
        Ending.CPU: (Status.TIMEOUT, f"was still running after {limits.cpu_seconds:g} seconds", ENDLESS),
        Ending.WALL: (
            Status.TIMEOUT,
            f"had been waiting for {limits.sleep_seconds:g} seconds",
            "Look for a `sleep`, or for something that it waits for and that never comes.",
        ),
        Ending.OUTPUT: (Status.TIMEOUT, "would not stop printing", ENDLESS),
        Ending.DISK: (
            Status.MEMORY,
            f"wrote more than {limits.disk_bytes // MEGABYTE} MB, or {limits.files} files",
            "",
        ),
        Ending.THREADS: (Status.ERROR, f"started more than {limits.threads} threads", ""),
        Ending.EXITED: (
            Status.ERROR,
            "ended Python before it gave an answer",
            "Use `return` to give the answer.",
        ),
        Ending.CRASHED: (Status.ERROR, "crashed Python", ""),
        Ending.GARBLED: (Status.ERROR, "disturbed the channel that its answers are sent on", ""),
    }


class Failures:
    def __init__(self, bench: Bench, part: Part) -> None:
        self.source, self.limits, self.part = bench.source, bench.limits, part

    def verdict(
        self, status: Status, reason: str, hint: str = "", trace: str = "", case: Case | None = None
    ) -> PartVerdict:
        cases = [shown_case(self.part, case)] if case else []
        return PartVerdict(
            name=self.part.name, status=status, score=0, reason=reason, hint=hint, trace=trace, cases=cases
        )

    def trace(self, frames: list[tuple[int, str]]) -> str:
        """The student's own lines only, quoted from our copy of the source."""
        lines, shown = self.source.split("\n"), []
        functions: dict[int, str] = {}
        for line, function in frames:
            functions.setdefault(line, function)  # A comprehension, or a recursion, repeats its line.
        for line, function in functions.items():
            if 1 <= line <= len(lines):
                inside = "" if function.startswith("<") else f", in {function}"
                shown += [place(self.source, line) + inside, "    " + shortened(lines[line - 1].strip(), 200)]
        return printable("\n".join(shown))

    def at(self, frames: list[tuple[int, str]]) -> str:
        return f" on {place(self.source, frames[-1][0])}" if frames and frames[-1][0] else ""

    def of(self, trial: Trial) -> PartVerdict | None:
        """The verdict on a trial that did not reach its end."""
        if trial.stop:
            return self.stopped(trial.stop)
        if trial.loaded.refused:
            return self.refused(trial.loaded)
        if trial.loaded.raised:
            return self.raised(trial.loaded.raised, None)
        if not trial.can_go_on and (raised := trial.outcomes[-1].raised):
            return self.raised(raised, trial.outcomes[-1].case)
        return None

    def refused(self, reply: Reply) -> PartVerdict:
        part = self.part
        match reply.refused, reply.raised:
            case "syntax", Raised() as raised:
                reason = f"Python cannot read the code{self.at(raised.frames)}: {raised.text.rstrip('?.')}."
                is_stray = raised.text == "'return' outside function"
                hint = self.stray_return() if is_stray else syntax_hint(raised, self.source)
                return self.verdict(Status.INVALID, reason, hint, self.trace(raised.frames))
            case "forbidden", Raised() as raised:
                return self.verdict(Status.INVALID, self.broken_rule(raised), trace=self.trace(raised.frames))
            case "parameters", _:
                reason = (
                    f"`{part.name}` must take {counted(part.arity, 'argument')}, as in `{self.signature}`."
                )
                return self.verdict(Status.INVALID, reason, self.how_to_start(part.name))
            case "not callable", _:
                reason = f"`{part.name}` is not a function by the end of your code."
                hint = f"{self.how_to_start(part.name)} No line may give that name another value."
                return self.verdict(Status.INVALID, reason, hint)
        name = reply.name if reply.name in part.wanted else part.wanted[0]
        noun = "variable" if part.script else "class" if part.is_class else "function"
        hint = self.how_to_start(name)
        if guess := closest(name, reply.names):
            hint = f"There is one called `{guess}`. The name must match exactly."
        return self.verdict(Status.INVALID, f"Your code has no {noun} called `{name}`.", hint)

    @property
    def signature(self) -> str:
        return f"{self.part.name}({', '.join(self.part.parameters)})"

    def how_to_start(self, name: str) -> str:
        if self.part.script:
            return f"Set it with `{name} = ...`, outside any function. Printing a value does not set it."
        if self.part.is_class:
            first = f"def __init__({', '.join(['self', *self.part.parameters])}):"
            return f"Start it with `class {name}:`, and then `{first}`, with two underscores on each side."
        return f"Start it with `def {self.signature}:`, not indented."

    def stray_return(self) -> str:
        if "def " in self.source:
            return "Indent the `return` line, so that it is inside the function."
        if self.part.script:
            return "A script needs no `return`. It leaves its answers in variables."
        return f"`return` belongs inside a function. {self.how_to_start(self.part.name)}"

    def broken_rule(self, raised: Raised) -> str:
        rule = f"This exercise asks you to write it yourself, without `{raised.text}`."
        return f"{rule} Your code uses it{self.at(raised.frames)}."

    def raised(self, raised: Raised, case: Case | None) -> PartVerdict:
        trace = self.trace(raised.frames)
        if raised.type == "MemoryError":
            room = self.limits.memory_bytes // MEGABYTE
            reason = f"Your code asked for more than its {room} MB of memory{self.at(raised.frames)}."
            hint = "Look for a list that keeps growing, or for two arrays that combine into a huge one."
            return self.verdict(Status.MEMORY, reason, hint, trace, case)
        if raised.type == "Forbidden":
            return self.verdict(Status.ERROR, self.broken_rule(raised), trace=trace)
        hint = hint_for(raised, columns_given(self.part, case) if case else [], self.source)
        reason = f"Your code stopped{self.at(raised.frames)} with {error_text(raised)}"
        return self.verdict(Status.ERROR, reason, hint, trace, case)

    def unfinished(self, verdict: PartVerdict, trial: Trial) -> PartVerdict:
        """A script's result keeps an earlier value if its own line fails. That failure is the reason."""
        if not self.part.script or verdict.status != Status.INCORRECT:
            return verdict
        lines = {line.number: line for line in lines_of(self.source)}
        for raised in trial.passed_over:
            line = lines.get(raised.frames[0][0]) if raised.frames else None
            if line and any(sets(line, name) for name in self.part.wanted):
                failed = self.raised(raised, self.part.examples[0])
                return verdict.model_copy(update=failed.model_dump(include={"reason", "hint", "trace"}))
        return verdict

    def stopped(self, stop: Stop) -> PartVerdict:
        status, what, hint = endings(self.limits)[stop.ending]
        who = f"`{self.part.name}`" if stop.case and not self.part.script else "Your code"
        where = f" It was stopped{self.at(stop.frames)}." if self.at(stop.frames) else ""
        return self.verdict(status, f"{who} {what}.{where}", hint, self.trace(stop.frames), stop.case)

    def note(self, raised: Raised) -> str:
        """For a scratch statement, or cell, that was passed over."""
        where = self.at(raised.frames[:1])
        if raised.type == "Forbidden":
            return f"A use of `{raised.text}`{where} was passed over: this exercise does without it."
        return f"Code{where} was passed over, because it stopped with {error_text(raised)}"


def error_text(raised: Raised) -> str:
    # scikit-learn quotes a whole array, or every value that a setting can take, before it comes to the point.
    text = re.sub(r"(?s):\narray=.*", ".", re.sub(r"\{[^{}]{80,}\}", "{…}", raised.text))
    return f"{raised.type}: {text}" if text else f"{raised.type}."
