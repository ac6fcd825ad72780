"""The course of one submission: each part's visible cases, its leakage check, and last its secret cases."""

import math
import threading
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack

from grading.engine import judge
from grading.engine.authors import PartAuthor
from grading.engine.failures import Failures, endings
from grading.engine.leaks import leak_in
from grading.engine.reference import Case, Draw, Part
from grading.engine.showing import answered_case, plot_if_any
from grading.engine.trial import Bench, Outcome, Trial
from grading.sandbox.child import Pace
from grading.text import counted
from grading.verdict import PartVerdict, Status

SCORE_STEPS = 20  # A finer sliding score would tell more about the secret labels.
TUNE_AT_HOME = (
    "Those rows are secret, so judge each change on rows that you hold out yourself, and print the error. "
    "Run costs no attempt."
)


class NotNeeded(Exception):
    pass


class Marking:
    def __init__(
        self, bench: Bench, authors: Sequence[PartAuthor], threads: Executor, pace: Pace | None
    ) -> None:
        self.bench, self.authors, self.threads, self.pace = bench, authors, threads, pace
        self.trials: list[Trial] = []

    def examples(self) -> list[PartVerdict]:
        return [self.visible(author, None) for author in self.authors]

    def everything(self, seed: bytes) -> list[PartVerdict]:
        # The draws go on while the student's code loads and meets the examples.
        draws = [self.threads.submit(author.draw, seed) for author in self.authors]
        verdicts = list(map(self.visible, self.authors, draws))
        return list(map(self.secret, self.authors, verdicts))

    def visible(self, author: PartAuthor, draw: Future[Draw] | None) -> PartVerdict:
        trial, probed = self.tried(author.part, draw)
        while self.skip_culprit(trial):
            trial, probed = self.tried(author.part, draw)
        self.trials.append(trial)
        verdict = self.verdict_on(author, trial, examples_only=draw is None)
        if draw and probed and (verdict.score > 0 or only_examples_missed(author, trial, verdict)):
            return leak_in(self.bench, trial, draw.result(), probed, self.pace) or verdict
        return verdict

    def tried(self, part: Part, draw: Future[Draw] | None) -> tuple[Trial, Outcome | None]:
        """The trial, and the outcome of its leakage probe."""
        with self.bench.run(part, self.pace, shown=True) as run, ExitStack() as stack:
            trial = run.trial
            second, over = None, threading.Event()
            stack.callback(over.set)
            if draw and part.leak and trial.can_go_on:
                second = self.threads.submit(self.alongside, part, draw, over)
            run.attempt(part.examples)
            if draw and trial.can_go_on:
                run.attempt(shares_of(run.child.wait_for(draw))[0])
            if second:
                run.finish()
            return trial, trial.join(run.child.wait_for(second)) if second and trial.can_go_on else None

    def alongside(self, part: Part, draw: Future[Draw], over: threading.Event) -> Trial:
        def pace(cpu_seconds: float) -> bool:
            if over.is_set():
                raise NotNeeded
            return self.pace is not None and self.pace(cpu_seconds)

        return self.bench.unseen(part, shares_of(draw.result())[1], pace)

    def skip_culprit(self, trial: Trial) -> bool:
        """A top-level statement that works on one part, and meets a limit, must not cost the other parts."""
        line, skipped, parts = trial.spare_line, self.bench.skipped_lines, len(self.authors)
        if parts == 1 or not line or line in skipped or len(skipped) >= parts:
            return False
        skipped.append(line)
        return True

    def verdict_on(self, author: PartAuthor, trial: Trial, *, examples_only: bool) -> PartVerdict:
        if failure := Failures(self.bench, author.part).of(trial):
            return failure
        part, marks = author.part, judge.mark(author, trial.outcomes)
        score = min(mark.score for mark in marks)
        # An example that earns part of a sliding score shows that the code works. The secret rows decide.
        if score == 1 or (score > 0 and part.secrets and not examples_only):
            return passed(author, marks, examples_only=examples_only)
        if score > 0:
            return sliding(part, score, "the example")
        named = judge.named_mistake(author, marks)
        raising = [mark for mark in marks if mark.outcome.raised]
        if raising and not named:
            outcome = judge.smallest(raising).outcome
            assert outcome.raised
            return Failures(self.bench, part).raised(outcome.raised, outcome.case)
        return judge.explain(author, marks, named)

    def secret(self, author: PartAuthor, so_far: PartVerdict) -> PartVerdict:
        """Nothing that the child says from here on is shown: only the status and a coarse score come out."""
        part = author.part
        if so_far.status != Status.CORRECT or not part.secrets:
            return so_far
        trial = self.bench.unseen(part, part.secrets, self.pace)
        works = "Your code works on the cases that you can see, but"
        hidden = "Those rows are secret, so nothing from that run is shown."
        status, reason = Status.ERROR, f"{works} stopped with an error on the held-out rows."
        if trial.stop:
            status, what, _ = endings(self.bench.limits)[trial.stop.ending]
            reason = f"{works} on the held-out rows it {what}."
        elif trial.outcomes and not trial.can_go_on:
            status, reason = Status.MEMORY, f"{works} ran out of memory on the held-out rows."
        elif trial.outcomes and not any(outcome.raised for outcome in trial.outcomes):
            score = min(mark.score for mark in judge.mark(author, trial.outcomes))
            if score == 1:
                return so_far.model_copy(update={"reason": "Right, on the held-out rows too."})
            if score > 0:
                return sliding(part, score, "the held-out rows", TUNE_AT_HOME)
            status, reason = Status.INCORRECT, f"{works} its answers on the held-out rows are too far off."
        return PartVerdict(name=part.name, status=status, score=0, reason=reason, hint=hidden)


def only_examples_missed(author: PartAuthor, trial: Trial, verdict: PartVerdict) -> bool:
    """Then no drawn case can name the mistake, but a leak still may."""
    drawn = [outcome for outcome in trial.outcomes if outcome.case.kind == "drawn"]
    return verdict.status == Status.INCORRECT and all(mark.score == 1 for mark in judge.mark(author, drawn))


def shares_of(draw: Draw) -> tuple[list[Case], list[Case]]:
    """The cases for the first child, and for a second.

    A leakage probe has a child of its own, so that the code cannot remember what it chose before. That child
    then takes one more case, on another core.
    """
    if draw.probe is None:
        return draw.cases, []
    shared = [place for place in range(len(draw.cases)) if place != draw.probe.place][-1:]
    own = [case for place, case in enumerate(draw.cases) if place not in shared]
    return own, [draw.probe.case, *(draw.cases[place] for place in shared)]


def passed(author: PartAuthor, marks: Sequence[judge.Marked], *, examples_only: bool) -> PartVerdict:
    part = author.part
    examples = "the example" if len(part.examples) == 1 else "the examples"
    if not examples_only:
        fresh = sum(mark.outcome.case.kind == "drawn" for mark in marks)
        reason = f"Right on {examples}, and on {counted(fresh, 'case')} drawn for you." if fresh else "Right."
        return PartVerdict(name=part.name, status=Status.CORRECT, score=1, reason=reason)
    outcomes = [mark.outcome for mark in marks]
    return PartVerdict(
        name=part.name,
        status=Status.CORRECT,
        score=1,
        reason=f"It works on {examples}. Submit it to have it marked on new data.",
        cases=[answered_case(part, outcome.case, outcome.value, passed=True) for outcome in outcomes],
        plot=plot_if_any(author, outcomes[0].case, outcomes[0].value),
    )


def sliding(part: Part, exact: float, where: str, hint: str = "") -> PartVerdict:
    score = min(math.floor(exact * SCORE_STEPS + 1e-9), SCORE_STEPS - 1) / SCORE_STEPS
    reason = f"On {where}, your answer earns {score:.0%} of the marks. A closer fit earns more."
    return PartVerdict(name=part.name, status=Status.for_score(score), score=score, reason=reason, hint=hint)
