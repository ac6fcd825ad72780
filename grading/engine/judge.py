"""Decide what a part's answers are worth, and find the reason for a miss."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from grading.engine import patterns
from grading.engine.authors import PartAuthor
from grading.engine.reference import Mistake, Part
from grading.engine.showing import answered_case, last_method, plot_if_any
from grading.engine.trial import Outcome
from grading.text import counted, printable
from grading.values.compare import leaves
from grading.values.shape import Misfit
from grading.values.types import Unordered, alternatives
from grading.verdict import PartVerdict, Status

HARD_CODED = "hard-coded"
CONSTANT = "Your code gives the same answer whatever it is given. Work the answer out from its inputs."


@dataclass(frozen=True)
class Marked:
    outcome: Outcome
    score: float = 0.0
    shaped: Any = None  # The answer in the expected shape, if it has that shape.
    complaint: str = ""


def mark(author: PartAuthor, outcomes: Sequence[Outcome]) -> list[Marked]:
    marks = [marked(author, outcome) for outcome in outcomes]
    # The author's check sees only answers of the right type and shape.
    places = [place for place, mark in enumerate(marks) if mark.shaped is not None]
    if author.part.has_check and places:
        cases, answers = [outcomes[place].case for place in places], [marks[place].shaped for place in places]
        for place, (score, reason) in zip(places, author.check(cases, answers), strict=True):
            marks[place] = replace(marks[place], score=score, complaint=printable(reason))
    return marks


def marked(author: PartAuthor, outcome: Outcome) -> Marked:
    comparison, scale = author.part.comparison, author.part.scale
    if outcome.raised:
        return Marked(outcome)
    if outcome.unfit:
        return Marked(outcome, complaint=f"The result cannot be compared, because {outcome.unfit}.")
    misses = []
    for expected in alternatives(outcome.case.expected):
        try:
            shaped = comparison.conform(outcome.value, expected)
        except Misfit as misfit:
            misses.append(Marked(outcome, complaint=printable(str(misfit))))
            continue
        if not author.part.has_check and comparison.close(shaped, expected, scale):
            return Marked(outcome, 1.0, shaped)
        misses.append(Marked(outcome, 0.0, shaped))
    return misses[0]


def smallest(marks: Sequence[Marked]) -> Marked:
    return min(marks, key=lambda mark: len(mark.outcome.case.inputs))


def named_mistake(author: PartAuthor, marks: Sequence[Marked]) -> tuple[Mistake, float] | None:
    """The mistake that gives these answers, and its credit.

    Only drawn cases count where there are any: they alone are known to tell the mistakes apart.
    """
    part = author.part
    telling = [mark.outcome.case.kind == "drawn" for mark in marks]
    telling = telling if any(telling) else [True] * len(marks)
    judged = [mark for mark, tells in zip(marks, telling, strict=True) if tells]
    if all(mark.score == 1 for mark in judged) or any(mark.outcome.value is None for mark in judged):
        return None
    cases = [mark.outcome.case for mark in judged]
    values = [mark.outcome.value for mark in judged]
    mistaken = list(zip(part.mistakes, author.mistaken_answers(cases), strict=True))
    fitting = [
        mistake
        for mistake, answers in mistaken
        if all(part.comparison.matches(*pair, part.scale) for pair in zip(values, answers, strict=True))
    ]
    if part.has_drawn and all(case.kind != "drawn" for case in cases):
        return (hedged(fitting[0]), 0) if len({mistake.id for mistake in fitting}) == 1 else None
    if fitting:
        earned = part.has_drawn and all(mark.shaped is not None for mark in marks)
        return fitting[0], fitting[0].credit if earned else 0
    # A mistake that is rounded as well is still that mistake, though it earns no credit.
    if not patterns.are_rounded(part, values, [case.expected for case in cases]):
        for mistake, answers in mistaken:
            if patterns.are_rounded(part, values, answers):
                return mistake, 0
    return None


def hedged(mistake: Mistake) -> Mistake:
    """An example is small, so other code may give the same answer by chance."""
    return mistake.model_copy(update={"message": f"The likeliest cause: {mistake.message}"})


def explain(author: PartAuthor, marks: Sequence[Marked], named: tuple[Mistake, float] | None) -> PartVerdict:
    """For a part with at least one wrong answer."""
    part = author.part
    answered = [mark for mark in marks if not mark.outcome.raised]
    wrong = [mark for mark in answered if mark.score < 1]
    shown = smallest(wrong)
    mistake, score = named or (None, 0.0)
    reason = mistake.message if mistake else ""
    if not mistake and all(mark.shaped is not None for mark in answered) and is_constant(author, answered):
        mistake = part.mistake(HARD_CODED)
        reason = mistake.message if mistake else CONSTANT
    reason = reason or general_reason(author, shown, wrong, len(marks))
    case, value = shown.outcome.case, shown.outcome.value
    hint = ""
    if shown.shaped is not None and not part.has_check:
        hint = patterns.first_difference(part, miss_of(part, shown))
    return PartVerdict(
        name=part.name,
        status=Status.for_score(score),
        score=score,
        diagnosis=mistake.id if mistake else None,
        reason=reason,
        hint=hint,
        cases=[answered_case(part, case, value, passed=False)],
        plot=plot_if_any(author, case, value),
    )


def miss_of(part: Part, mark: Marked) -> patterns.Miss:
    """Beside the right answer that it comes nearest to, where there are several."""

    def agreement(miss: patterns.Miss) -> list[bool]:
        pairs = zip(leaves(miss.yours), leaves(miss.right), strict=True)
        return [part.comparison.close(yours, right, part.scale) for yours, right in pairs]

    misses = []
    for right in alternatives(mark.outcome.case.expected):
        with suppress(Misfit):
            misses.append(patterns.Miss(part.comparison.conform(mark.outcome.value, right), right))
    return max(misses, key=agreement)


def is_constant(author: PartAuthor, marks: Sequence[Marked]) -> bool:
    return patterns.is_constant(author.part, [miss_of(author.part, mark) for mark in marks])


def general_reason(author: PartAuthor, shown: Marked, wrong: Sequence[Marked], cases: int) -> str:
    part, outcome = author.part, shown.outcome
    if outcome.value is None and not outcome.unfit and not part.script:
        who = f"`{last_method(outcome.case) or part.name}`"
        if outcome.output.strip():
            return f"{who} prints, but returns nothing. `print` only shows a value; `return` hands it back."
        return f"{who} returns nothing. End it with `return` and the answer."
    has_order = not isinstance(outcome.value, Unordered)
    if (
        shown.shaped is None
        and has_order
        and patterns.are_reordered(part, outcome.value, outcome.case.expected)
    ):
        return f"You have the right values, in another order. Return ({', '.join(part.comparison.names)})."
    if shown.complaint:
        return shown.complaint
    comparable = all(mark.shaped is not None for mark in wrong) and not part.has_check
    if comparable and (reason := patterns.general_reason(part, [miss_of(part, mark) for mark in wrong])):
        return reason
    if all(mark.outcome.case.kind == "drawn" for mark in wrong) and len(wrong) + len(part.examples) == cases:
        return "Your code is right on the example only. Does it rely on the example's numbers, or its size?"
    if len(wrong) < cases:
        return f"Your answer is wrong on {len(wrong)} of {counted(cases, 'case')}. How does this one differ?"
    return "Your answer differs from the expected one. Try this case by hand, a step at a time."
