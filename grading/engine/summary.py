"""Put the parts' verdicts together, with what the code printed and drew."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from grading.engine.failures import Failures
from grading.engine.hints import hidden_columns
from grading.engine.slips import with_slips
from grading.engine.trial import MOST_FIGURES, Bench, Trial
from grading.notebooks import place
from grading.verdict import PartVerdict, Status, Verdict


def summary(bench: Bench, parts: list[PartVerdict], trials: Sequence[Trial], **record: Any) -> Verdict:
    weights = [trial.part.weight for trial in trials]
    parts = [part.model_copy(update={"weight": weight}) for part, weight in zip(parts, weights, strict=True)]
    parts = [explained(bench, part, trial) for part, trial in zip(parts, trials, strict=True)]
    # In fractions, so that six sixths make exactly one.
    score = sum(Fraction(part.score) * Fraction(part.weight) for part in parts) / sum(map(Fraction, weights))
    graded = [part for part in parts if part.status != Status.INVALID] or parts
    missed = [part for part in graded if part.status != Status.CORRECT]
    status = Status.for_score(float(score)) if score else missed[0].status
    if status == Status.INVALID and len({part.reason for part in parts}) == 1:
        parts = parts[:1]  # One syntax error, said once.
    right = sum(part.status == Status.CORRECT for part in parts)
    remarks = list(notes(bench, trials))
    for part, trial in zip(parts, trials, strict=False):
        if part.status in (Status.INCORRECT, Status.ERROR):
            remarks += hidden_columns(trial.part, bench.source)
    images = [*trials[0].load_figures, *(image for trial in trials for image in trial.figures)]
    return Verdict(
        status=status,
        score=float(score),
        reason=parts[0].reason if len(parts) == 1 else f"Parts right: {right} of {len(parts)}.",
        diagnosis=next((part.diagnosis for part in parts if part.diagnosis), None),
        parts=parts,
        notes=list(dict.fromkeys(remarks)),
        output="".join(printed(trials)),
        figures=[b64encode(image).decode() for image in images[:MOST_FIGURES]],
        **record,
    )


def explained(bench: Bench, verdict: PartVerdict, trial: Trial) -> PartVerdict:
    """With what the source itself says of a miss. A verdict that shows no case is about the secret rows."""
    if verdict.status not in (Status.INCORRECT, Status.ERROR) or not verdict.cases:
        return verdict
    return Failures(bench, trial.part).unfinished(with_slips(verdict, trial.part, bench.source), trial)


def notes(bench: Bench, trials: Sequence[Trial]) -> Iterator[str]:
    for line in bench.skipped_lines:
        where = place(bench.source, line)
        yield f"Code on {where} met a limit. It was passed over for the parts that do not need it."
    fatal = [trial.loaded.raised for trial in trials]
    fatal += [outcome.raised for trial in trials for outcome in trial.outcomes]
    for trial in trials:
        failures = Failures(bench, trial.part)
        yield from (failures.note(raised) for raised in trial.passed_over if raised not in fatal)
        if len(lines := trial.loaded.defined_on) > 1:
            last = place(bench.source, lines[-1])
            yield f"`{trial.part.name}` is defined {len(lines)} times. Only the last, on {last}, counts."


def printed(trials: Sequence[Trial]) -> Iterator[str]:
    yield ending_a_line(trials[0].load_output)  # Each part's child loads the same source.
    for trial in trials:
        runs = [(outcome.case, outcome.output) for outcome in trial.outcomes]
        for case, output in [*runs, (trial.stop.case if trial.stop else None, trial.last_output)]:
            if output and case and case.label:
                yield (
                    f"── {case.label}\n" if trial.part.script else f"── {trial.part.name}, on {case.label}\n"
                )
            yield ending_a_line(output)


def ending_a_line(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
