"""Show that an exercise's Python file can be trusted with marks."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grading.engine import judge
from grading.engine.authors import AuthorFault, Authors, PartAuthor
from grading.engine.reference import Case, Reference
from grading.engine.showing import plot_of
from grading.engine.trial import Outcome
from grading.values.codec import encode
from grading.values.show import show
from grading.values.types import Column, Table, alternatives

DRAWS = 40
DRAWS_MET_WITH_JUNK = 3
# At this mean, the chance that a submission runs out of tries is below one in a billion.
MOST_TRIES_ON_AVERAGE = 10
JUNK: dict[str, Callable[[Any], Any]] = {
    "zeros": lambda value: value * 0,
    "its negative": lambda value: -value - 1,
    "huge numbers": lambda value: value * 0 + 1e300,
    "large whole numbers": lambda value: value * 0 + 10**9,
    "fractions": lambda value: value + 0.5,
}


@dataclass(frozen=True)
class Proof:
    draws: int
    mean_tries: float
    mistakes: int


def prove(authors: Authors, reference: Reference) -> Proof:
    """Raises `AuthorFault` at the first problem."""
    parts = authors.parts(reference)
    tries = [prove_part(author) for author in parts]
    mistakes = {mistake.id for author in parts for mistake in author.part.mistakes}
    return Proof(DRAWS, round(max(tries), 2), len(mistakes))


def prove_part(author: PartAuthor) -> float:
    part = author.part
    if not part.has_drawn and not part.secrets:
        raise AuthorFault(f"{part.name} has only examples, so typing in their answers would pass.", part.line)
    tries = []
    for number in range(DRAWS if part.has_drawn else 1):
        seed = f"proof {number}".encode()
        draw = author.draw(seed)
        tries.append(draw.tries)
        cases = [*part.examples, *draw.cases, *part.secrets]
        if number == 0 and encode([vars(case) for case in draw.cases]) != encode(
            [vars(case) for case in author.draw(seed).cases]
        ):
            raise AuthorFault("One seed gave two different draws. Take all randomness from `rng`.", part.line)
        if worth(author, cases, [alternatives(answer)[0] for answer in author.solve(cases)]) < 1:
            raise AuthorFault(f"{part.name} gives another answer when it is run again.", part.line)
        if worth(author, cases, [alternatives(cases[0].expected)[0]] * len(cases)) > 0:
            problem = "On some draws, the example's answer earns marks on every case. Add a drawn case"
            raise AuthorFault(f'{problem}, or add that as a @mistake("hard-coded", …).', part.line)
        if number < DRAWS_MET_WITH_JUNK:
            meet_with_junk(author, cases)
            meet_with_mistakes(author, cases)
    mean = statistics.fmean(tries)
    if mean > MOST_TRIES_ON_AVERAGE:
        problem = f"It takes {mean:.0f} draws on average to tell the mistakes apart"
        raise AuthorFault(f"{problem}. Add a drawn case that is made to show them up.", part.line)
    return mean


def worth(author: PartAuthor, cases: Sequence[Case], answers: Sequence[Any]) -> float:
    return min(mark.score for mark in judge.mark(author, list(map(Outcome, cases, answers))))


def meet_with_junk(author: PartAuthor, cases: Sequence[Case]) -> None:
    for name, spoil in JUNK.items():
        answers = [spoilt(alternatives(case.expected)[0], spoil) for case in cases]
        try:
            score = worth(author, cases, answers)
            for case, answer in zip(cases, answers, strict=True):
                if case.kind != "secret":
                    plot_of(author, case, answer)
        except AuthorFault as fault:
            text = f"A junk answer such as {show(answers[0])} breaks the check or the plot. {fault.text}"
            raise AuthorFault(text, fault.line) from fault
        if score > 0 and name in ("zeros", "huge numbers"):
            raise AuthorFault(
                f"An answer of {name} earns marks. Is the tolerance too wide?", author.part.line
            )


def meet_with_mistakes(author: PartAuthor, cases: Sequence[Case]) -> None:
    """A draw stops at the first case that shows a mistake up. A diagnosis needs it to run on them all."""
    part = author.part
    for mistake, answers in zip(part.mistakes, author.mistaken_answers(cases), strict=True):
        if not part.has_drawn and worth(author, cases, [alternatives(answer)[0] for answer in answers]) == 1:
            raise AuthorFault(f"The mistake {mistake.id} earns full marks.", mistake.line)


def spoilt(value: Any, spoil: Callable[[Any], Any]) -> Any:
    """A value of the same shape, with other contents."""

    def each(items: Any) -> Iterator[Any]:
        return (spoilt(item, spoil) for item in items)

    match value:
        case tuple():
            return tuple(each(value))
        case dict():
            return dict(zip(value, each(value.values()), strict=True))
        case Table():
            return Table(spoilt(value.columns, spoil), value.index)
        case Column():
            return Column(spoilt(value.values, spoil), value.index)
        case str():
            return "junk"
        case np.ndarray():
            return np.full(value.shape, "junk", object) if value.dtype.kind == "O" else spoil(value * 1)
    return spoil(value * 1)
