"""Run a few lines for their own sake, such as the working behind a figure that a lesson quotes."""

from typing import Any

from grading.calling import Inputs
from grading.engine.failures import Failures
from grading.engine.reference import Case, Part
from grading.engine.summary import summary
from grading.engine.trial import Bench
from grading.sandbox.child import Pace
from grading.sandbox.limits import Limits
from grading.sandbox.pool import Sandbox
from grading.values.codec import encode
from grading.values.compare import Comparison
from grading.verdict import PartVerdict, Status, Verdict


def run_script(
    sandbox: Sandbox,
    source: str,
    files: dict[str, str],
    wanted: list[str],
    pace: Pace | None = None,
    limits: Limits | None = None,
) -> tuple[Verdict, dict[str, Any]]:
    """How the run went, and the values that it left in the wanted variables."""
    part = Part(name="script", script=True, comparison=Comparison(tuple(wanted)))
    case = Case(
        kind="example", label="", inputs=encode(Inputs((), (), files)), kept=b"", seed=0, expected=None
    )
    bench = Bench(sandbox, source, limits or Limits(), [])
    with bench.run(part, pace, shown=True) as run:
        run.attempt([case])
    trial, failures = run.trial, Failures(bench, part)
    outcome = failures.of(trial)
    if outcome is None and (raised := trial.outcomes[0].raised or next(iter(trial.passed_over), None)):
        outcome = failures.raised(raised, case)
    trial.passed_over = []  # The first of them is the verdict.
    if outcome:
        return summary(bench, [outcome.model_copy(update={"cases": []})], [trial]), {}
    ran = PartVerdict(name=part.name, status=Status.CORRECT, score=1, reason="It ran to the end.")
    value = trial.outcomes[0].value
    values = [value] if len(wanted) == 1 else value if isinstance(value, tuple) else []
    return summary(bench, [ran], [trial]), dict(zip(wanted, values, strict=False))
