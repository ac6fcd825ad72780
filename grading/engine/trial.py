"""Run one part of a submission in a child. What the child says is checked before anything reads it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from grading.engine.reference import Case, Part
from grading.sandbox.child import Child, Pace
from grading.sandbox.limits import Ended, Ending, Limits
from grading.sandbox.pool import Sandbox
from grading.sandbox.weights import Weight, weight_for
from grading.student.figures import LARGEST_FIGURE_BYTES
from grading.text import printable, shortened
from grading.values.codec import UnfitValue, decode
from grading.verdict import Frozen

PNG = b"\x89PNG\r\n\x1a\n"
MOST_FIGURES = 4

Text = Annotated[str, BeforeValidator(lambda t: printable(shortened(t, 600)) if isinstance(t, str) else t)]
Line = Annotated[int, Field(ge=0, le=10**6)]
Frames = Annotated[list[tuple[Line, Text]], Field(max_length=10)]


class Raised(Frozen):
    type: Text
    text: Text = ""
    frames: Frames = []


class Reply(Frozen):
    value: bytes | None = None
    raised: Raised | None = None
    unfit: Text = ""
    stuck: Frames = Field(default_factory=list)
    spare_line: Line = 0
    figures: list[bytes] = Field(default=[], max_length=MOST_FIGURES)
    passed_over: list[Raised] = Field(default=[], max_length=10)
    # These mean something only in the first reply, which comes before any inputs are sent.
    refused: Literal["syntax", "forbidden", "missing", "not callable", "parameters"] | None = None
    name: Text = ""
    names: list[Text] = Field(default=[], max_length=200)
    defined_on: list[Line] = Field(default=[], max_length=200)


@dataclass(frozen=True)
class Outcome:
    """What the code made of one case."""

    case: Case
    value: Any = None
    raised: Raised | None = None
    unfit: str = ""
    output: str = ""


@dataclass(frozen=True)
class Stop:
    """The run was ended, while loading or on this case."""

    ending: Ending
    frames: list[tuple[int, str]]
    case: Case | None


@dataclass
class Trial:
    part: Part
    loaded: Reply = field(default_factory=Reply)
    outcomes: list[Outcome] = field(default_factory=list)
    stop: Stop | None = None
    spare_line: int = 0  # A top-level statement that met a limit, and that the part can do without.
    load_output: str = ""
    last_output: str = ""
    load_figures: list[bytes] = field(default_factory=list)
    figures: list[bytes] = field(default_factory=list)
    passed_over: list[Raised] = field(default_factory=list)

    @property
    def can_go_on(self) -> bool:
        raised = self.outcomes[-1].raised if self.outcomes else None
        out_of_memory = raised is not None and raised.type == "MemoryError"
        return not (self.stop or self.loaded.refused or self.loaded.raised or out_of_memory)

    def join(self, second: "Trial") -> Outcome | None:
        """Take in what a second child did, and return the outcome of its first case, the leakage probe."""
        self.stop, self.last_output = second.stop, second.last_output
        if not second.outcomes:
            # The same source loaded a moment ago. With inputs sent, this failure must cost an attempt.
            self.stop = self.stop or Stop(Ending.CRASHED, [], None)
            return None
        probed, *rest = second.outcomes
        self.outcomes += second.outcomes if probed.raised else rest
        return probed


class Run:
    """A trial whose child is still alive."""

    def __init__(self, child: Child, trial: Trial) -> None:
        self.child, self.trial = child, trial

    def load(self, job: dict[str, Any]) -> None:
        if reply := self.exchange(job, None):
            self.trial.loaded, self.trial.load_figures = reply, images(reply)
            self.trial.load_output = self.child.take_output()

    def attempt(self, cases: Sequence[Case]) -> None:
        trial = self.trial
        for case in cases:
            reply = trial.can_go_on and self.exchange({"inputs": case.inputs, "seed": case.seed}, case)
            if not reply:
                return
            value, unfit = None, reply.unfit
            if reply.value is not None:
                try:
                    value = decode(reply.value)
                except UnfitValue as error:
                    unfit = str(error)
            trial.outcomes.append(Outcome(case, value, reply.raised, unfit, self.child.take_output()))
            trial.figures = (trial.figures + images(reply))[:MOST_FIGURES]

    def exchange(self, request: dict[str, Any], case: Case | None) -> Reply | None:
        self.child.send(request)
        try:
            reply = checked(self.child.receive())
        except Ended as ended:
            self.stopped(ended.ending, case)
            return None
        self.trial.passed_over = self.trial.passed_over or reply.passed_over
        self.trial.spare_line = reply.spare_line
        return reply

    def finish(self) -> None:
        try:
            if not self.trial.stop:
                self.child.finish()
        except Ended as ended:
            self.trial.stop = Stop(
                ended.ending, [], self.trial.outcomes[-1].case if self.trial.outcomes else None
            )

    def stopped(self, ending: Ending, case: Case | None) -> None:
        last_words = Reply()
        if ending in (Ending.CPU, Ending.WALL, Ending.OUTPUT):
            with suppress(Ended):
                last_words = checked(self.child.last_words())
        self.trial.stop, self.trial.spare_line = Stop(ending, last_words.stuck, case), last_words.spare_line
        self.trial.last_output = self.child.take_output()


def checked(message: dict[str, Any]) -> Reply:
    try:
        return Reply.model_validate(message)
    except ValidationError as error:
        raise Ended(Ending.GARBLED) from error


def images(reply: Reply) -> list[bytes]:
    return [image for image in reply.figures if image.startswith(PNG) and len(image) <= LARGEST_FIGURE_BYTES]


@dataclass
class Bench:
    """Starts children for one submission."""

    sandbox: Sandbox
    source: str
    limits: Limits
    forbidden: list[str]
    skipped_lines: list[int] = field(default_factory=list)

    @contextmanager
    def run(self, part: Part, pace: Pace | None, *, shown: bool) -> Iterator[Run]:
        weight = max(weight_for(self.source), Weight.PANDAS if part.uses_pandas else Weight.NUMPY)
        job = {
            "role": "student",
            "source": self.source,
            "name": part.name,
            "arity": part.arity,
            "script": {"given": part.parameters, "results": part.wanted} if part.script else None,
            "forbidden": self.forbidden,
            "skip": self.skipped_lines,
            "figures": MOST_FIGURES if shown else 0,
        }
        with self.sandbox.child(weight, self.limits, pace) as child:
            run = Run(child, Trial(part))
            run.load(job)
            yield run
            run.finish()

    def unseen(self, part: Part, cases: Sequence[Case], pace: Pace | None) -> Trial:
        """A trial in a fresh child, whose figures are not kept."""
        with self.run(part, pace, shown=False) as run:
            run.attempt(cases)
        return run.trial
