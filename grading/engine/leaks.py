"""The leakage check: an output must not change when an argument that it may not use is shuffled."""

from dataclasses import replace

from grading.engine.reference import Draw, Part
from grading.engine.showing import shown_case
from grading.engine.trial import Bench, Outcome, Trial
from grading.sandbox.child import Pace
from grading.values.shape import Misfit
from grading.values.show import show
from grading.values.types import alternatives
from grading.verdict import PartVerdict, Status


def leak_in(bench: Bench, trial: Trial, draw: Draw, after: Outcome, pace: Pace | None) -> PartVerdict | None:
    part = trial.part
    assert part.leak
    assert draw.probe
    before = next(outcome for outcome in trial.outcomes if outcome.case is draw.cases[draw.probe.place])
    if not changed(part, before, after):
        return None
    # The first child had met other cases. Only two fresh children differ in nothing but the shuffle.
    again = bench.unseen(part, [before.case], pace)
    if again.outcomes and not changed(part, again.outcomes[0], after):
        return None
    output, shuffled = f"`{part.leak.output}`", f"`{part.leak.shuffled}`"
    answers = f"{show(before.value)} to {show(after.value)}"
    mistake = part.mistake(part.leak.mistake)
    return PartVerdict(
        name=part.name,
        status=Status.INCORRECT,
        score=0,
        diagnosis=mistake.id if mistake else None,
        reason=mistake.message if mistake else f"Your {output} depends on {shuffled}, and it must not.",
        hint=f"With only {shuffled} shuffled, your answer went from {answers}.",
        cases=[shown_case(part, before.case)],
    )


def changed(part: Part, before: Outcome, after: Outcome) -> bool:
    assert part.leak
    comparison, names = part.comparison, part.comparison.names
    try:
        one, other = (comparison.conform(o.value, alternatives(o.case.expected)[0]) for o in (before, after))
    except Misfit:
        return True
    if len(names) > 1:
        one, other = one[names.index(part.leak.output)], other[names.index(part.leak.output)]
    return not replace(comparison, names=(part.leak.output,)).matches(one, other, part.scale)
