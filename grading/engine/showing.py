"""A case, and a plot of it, as a student is shown them."""

from typing import Any

import numpy as np

from grading.calling import Inputs
from grading.engine.authors import AuthorFault, PartAuthor
from grading.engine.reference import Case, Part
from grading.text import printable, shortened
from grading.values.codec import decode
from grading.values.shape import Misfit
from grading.values.show import show
from grading.values.types import Table, alternatives
from grading.verdict import Plot, ShownCase

MOST_POINTS = 200
MOST_ALTERNATIVES = 4
MOST_FILE_LINES = 6
FARTHEST = 1e100  # Beyond this, the arithmetic of drawing would overflow.


def named_inputs(part: Part, case: Case) -> list[tuple[str, Any]]:
    inputs = Inputs(*decode(case.inputs))
    named = list(zip(part.parameters, inputs.arguments, strict=False))
    for method, arguments in inputs.calls:
        names = dict(enumerate(part.method_parameters.get(method, [])))
        for place, value in enumerate(arguments):
            named.append((f"{names.get(place, f'argument {place + 1}')} in .{method}()", value))
    return named


def last_method(case: Case) -> str | None:
    """The method whose result is the answer, if the case calls any."""
    calls = Inputs(*decode(case.inputs)).calls
    return calls[-1][0] if calls else None


def columns_given(part: Part, case: Case) -> list[str]:
    tables = [value for _, value in named_inputs(part, case) if isinstance(value, Table)]
    headings = [text.partition("\n")[0].split(",") for text in Inputs(*decode(case.inputs)).files.values()]
    names = [str(name) for columns in (*(table.columns for table in tables), *headings) for name in columns]
    return list(dict.fromkeys(names))


def shown_case(part: Part, case: Case) -> ShownCase:
    """Without an answer."""
    assert case.kind != "secret"
    inputs = [(name, show(value)) for name, value in named_inputs(part, case)]
    for name, text in Inputs(*decode(case.inputs)).files.items():
        lines = text.splitlines()
        first = lines[:MOST_FILE_LINES] + ["…"] * (len(lines) > MOST_FILE_LINES)
        inputs.append((name, printable(shortened("\n".join(first), 1000))))
    answers = alternatives(case.expected)
    expected = [show(answer) for answer in answers[:MOST_ALTERNATIVES]] + ["…"] * (
        len(answers) > MOST_ALTERNATIVES
    )
    return ShownCase(label=case.label, inputs=inputs, expected=" or ".join(expected))


def answered_case(part: Part, case: Case, answer: Any, *, passed: bool) -> ShownCase:
    try:
        # In the expected shape, so that the two can be read side by side.
        answer = part.comparison.conform(answer, alternatives(case.expected)[0])
    except Misfit:
        passed = False
    return shown_case(part, case).model_copy(update={"yours": show(answer), "passed": passed})


def plot_if_any(author: PartAuthor, case: Case, answer: Any) -> Plot | None:
    """An answer that the author's plot cannot draw still gets its mark."""
    try:
        return plot_of(author, case, answer)
    except AuthorFault:
        return None


def plot_of(author: PartAuthor, case: Case, answer: Any) -> Plot | None:
    assert case.kind != "secret"
    if not author.part.has_plot:
        return None
    try:
        shaped = author.part.comparison.conform(answer, alternatives(case.expected)[0])
    except Misfit:
        return None
    plotted = author.plot(case, shaped)
    series = {name: plotted[name] for name in ("x", "y", "yours", "reference")}
    if not len(series["x"]) or not all((np.abs(values) < FARTHEST).all() for values in series.values()):
        return None
    order = np.argsort(series["x"])
    kept = order[np.linspace(0, len(order) - 1, min(len(order), MOST_POINTS)).astype(int)]
    return Plot.model_validate(plotted | {name: values[kept].tolist() for name, values in series.items()})
