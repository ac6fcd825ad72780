"""Draw cases until they tell the reference and every mistake apart.

Without that, a wrong method would pass whenever the data happened to forgive it, and resubmitting would pay.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np

from grading.author.cases import AuthorError, Case
from grading.author.data import NoSecretsNow, shelf
from grading.author.parts import Part
from grading.author.solving import Solved
from grading.calling import seed_chance
from grading.sandbox.channel import Message
from grading.values.types import AnyOf, alternatives

MOST_TRIES = 200
MOST_CASES = 50
MOST_SHUFFLES = 12
MARGIN = 10  # A mistake must miss by this many tolerances, so that rounding it cannot make it pass.


def number_from(seed: bytes, purpose: str, size: int = 4) -> int:
    """One-way, so that the seed given to a student's code says nothing about the data."""
    return int.from_bytes(hashlib.sha256(seed + purpose.encode()).digest()[:size])


def generate(part: Part, seed: bytes) -> Iterator[Case]:
    assert part.cases
    seed_chance(number_from(seed, "generator"))
    count = 0
    with suppress(NoSecretsNow):
        for case in part.cases(np.random.default_rng(number_from(seed, "data", 16))) or ():
            count += 1
            if not isinstance(case, Case) or count > MOST_CASES:
                wanted = f"up to {MOST_CASES} of example(…), drawn(…) and secret(…)"
                raise AuthorError(f"The generator must yield {wanted}.", part.line)
            if shelf.secrets_opened and not shelf.secrets_locked and case.kind != "secret":
                problem = f"The case {case.label!r} comes after secret_rows(), so it could show those rows."
                raise AuthorError(f"{problem} Open them inside the generator, after it.", part.line)
            yield case


def draw(part: Part, seed: bytes) -> Message:
    for attempt in range(1, MOST_TRIES + 1):
        attempt_seed = seed + attempt.to_bytes(2)
        made = [case for case in generate(part, attempt_seed) if case.kind == "drawn"]
        cases = [Solved(part, case, number_from(attempt_seed, str(place))) for place, case in enumerate(made)]
        try:
            probe = prove(part, cases, attempt_seed) if cases else None
        except Inseparable as error:
            problem = error
            continue
        return {"cases": [case.as_message() for case in cases], "probe": probe, "tries": attempt}
    raise AuthorError(f"In {MOST_TRIES} draws, none would do. In the last, {problem}", problem.line)


class Inseparable(AuthorError):
    pass


def prove(part: Part, cases: list[Solved], seed: bytes) -> Message | None:
    """Raises `Inseparable` unless these cases will do. Returns the leakage probe, if the part has one."""
    for case in cases:
        if not all(case.worth(answer)[0] == 1 for answer in alternatives(case.expected)):
            reason = "Look for NaN or an infinity in its answer, or a check that refuses it."
            raise Inseparable(f"the reference itself fails on {case.case.label}. {reason}", part.line)
    caught, sly = [], []
    for index, mistake in enumerate(part.mistakes):
        if any(fails(case, index) for case in cases):
            caught.append(index)
        elif part.leak and mistake.id == part.leak.mistake:
            sly.append(index)  # Its answers are right, and only the probe can catch it.
        else:
            raise Inseparable(f"the mistake {mistake.id} gives the right answers.", mistake.line)
    for first, second in combinations(caught, 2):
        one, other = part.mistakes[first], part.mistakes[second]
        if one.id != other.id and not any(differ(part, c.mistaken(first), c.mistaken(second)) for c in cases):
            raise Inseparable(f"the mistakes {one.id} and {other.id} give the same answers.", other.line)
    return find_probe(part, cases, sly, seed) if part.leak else None


def fails(case: Solved, index: int) -> bool:
    return all(case.worth(answer, MARGIN)[0] < 1 for answer in alternatives(case.mistaken(index)))


def differ(part: Part, one: Any, other: Any) -> bool:
    return not any(part.comparison.matches(answer, other, part.scale, MARGIN) for answer in alternatives(one))


def find_probe(part: Part, cases: list[Solved], sly: list[int], seed: bytes) -> Message:
    """One case with an argument shuffled, on which the sly mistakes change the watched output."""
    assert part.leak
    rng = np.random.default_rng(number_from(seed, "shuffle", 16))
    column = part.parameters.index(part.leak.shuffled)
    for _, (place, case) in product(range(MOST_SHUFFLES), enumerate(cases)):
        arguments = list(case.case.inputs.arguments)
        arguments[column] = shuffled(arguments[column], rng)
        inputs = case.case.inputs._replace(arguments=tuple(arguments))
        probe = Solved(part, replace(case.case, inputs=inputs), case.seed)
        if changes(part, case.expected, probe.expected):
            problem = f"The reference's own {part.leak.output} changes when {part.leak.shuffled} is shuffled."
            raise AuthorError(problem, part.line)
        if all(changes(part, case.mistaken(index), probe.mistaken(index)) for index in sly):
            return {"place": place, "case": probe.as_message()}
    mistake = part.mistakes[sly[0]]
    raise Inseparable(f"the mistake {mistake.id} passes the leakage check.", mistake.line)


def shuffled(value: Any, rng: np.random.Generator) -> Any:
    order = rng.permutation(len(value))
    if hasattr(value, "iloc"):
        return value.iloc[order].set_axis(value.index)
    return value[order] if isinstance(value, np.ndarray) else type(value)(value[place] for place in order)


def changes(part: Part, before: Any, after: Any) -> bool:
    assert part.leak
    names = part.comparison.names
    place = names.index(part.leak.output)
    one, other = ([a[place] if len(names) > 1 else a for a in alternatives(v)] for v in (before, after))
    single = replace(part.comparison, names=(part.leak.output,))
    return not any(single.matches(answer, AnyOf(other), part.scale) for answer in one)
