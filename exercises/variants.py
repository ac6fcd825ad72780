"""Draw an exercise's pool of variants. This happens when it is published, so that no student waits for it."""

import hmac
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import Any

from exercises.exercise import Exercise
from exercises.kinds.base import Marker, Variant, WrongKey
from exercises.placeholders import Unfillable, plain_value
from grading.engine.authors import AuthorFault, Authors, PartAuthor
from grading.engine.reference import Case
from grading.engine.showing import named_inputs, shown_case
from grading.values.codec import decode
from grading.values.types import alternatives

TRIES_FOR_EACH = 4
FEWEST_TRIES = 40
MOST_DEALS = 50


class NoVariant(Exception):
    """The Markdown file is at fault. A fault in the Python file is an `AuthorFault`."""

    def __init__(self, text: str, quoted: str = "") -> None:
        super().__init__(text)
        self.quoted = quoted  # Words of the file, by which to find the line.


def draw_variants(
    exercise: Exercise, authors: Authors, key: bytes, count: int | None = None
) -> list[Variant]:
    """The first is the lesson's own, and is the same everywhere. The others depend on the secret key."""
    if exercise.question.marker is Marker.WORKER:
        return [code_variant(exercise, authors)]
    count = count or exercise.variants
    seed = hmac.digest(key, exercise.id.encode(), "sha256")
    bases = worked_out(exercise, authors, seed)
    first = dealt(exercise, next(bases), Random(exercise.id))
    if first is None:
        raise NoVariant("On the lesson's own variant, two options come out the same.")
    pool, rng = {first.model_dump_json(): first}, Random(seed)
    # The lesson's own figures cannot be drawn again, so they go without any mistake that they hide.
    never_named = exercise.question.hidden_mistakes(first)
    hidden_by: dict[str, set[str]] = {}
    draws = islice(bases, max(count * TRIES_FOR_EACH, FEWEST_TRIES))
    while (len(pool) < count or never_named) and (base := next(draws, None)):
        # An exercise with few cases, or none, gives the same few again and again.
        if (figures := base.model_dump_json()) not in hidden_by:
            hidden_by[figures] = exercise.question.hidden_mistakes(base)
        hidden = hidden_by[figures]
        never_named &= hidden
        # The same figures can come back as other JSON: 40 for 40.0.
        if len(pool) < count and not hidden and (variant := dealt(exercise, base, rng)) and variant != first:
            pool.setdefault(variant.model_dump_json(), variant)
    if never_named:
        id = min(never_named)
        raise NoVariant(
            f"On every variant, the mistake {id} gives the right answer or another mistake's.", id
        )
    return list(pool.values())


def dealt(exercise: Exercise, base: Variant, rng: Random) -> Variant | None:
    for _ in range(MOST_DEALS):
        variant = base.model_copy(update={"layout": exercise.question.layout(rng)})
        if exercise.question.is_fair(variant):
            return variant
    return None


def code_variant(exercise: Exercise, authors: Authors) -> Variant:
    """Code has one variant, because its cases are drawn for each submission."""
    if exercise.reference is None:
        raise NoVariant(f"A code exercise needs its reference, in {exercise.id}.py.")
    parts = authors.describe(exercise.reference).parts
    if any(part.secrets for part in parts) and not exercise.attempts:
        raise NoVariant(
            "An exercise with secret cases needs `attempts`, or they could be found by trial and error."
        )
    examples = [
        shown_case(part, case).model_dump(mode="json") | {"part": part.name}
        for part in parts
        for case in part.examples
    ]
    return Variant(values={"examples": examples, "wanted": [name for part in parts for name in part.wanted]})


def worked_out(exercise: Exercise, authors: Authors, seed: bytes) -> Iterator[Variant]:
    """Values and keys without end, the lesson's own first."""
    outputs = exercise.question.outputs()
    if exercise.reference is None:
        given = exercise.question.given()
        if not set(outputs) <= given[0].key.keys():
            raise NoVariant(f"Give `answer`, or work it out in {exercise.id}.py.")
        yield from cycle(given)
        return
    author, *others = authors.parts(exercise.reference)
    if others:
        raise AuthorFault("Only a code exercise can have more than one @reference.", others[0].part.line)
    examples = from_cases(author, author.part.examples, outputs)
    yield from examples
    while author.part.has_drawn:
        seed = hmac.digest(seed, b"next", "sha256")
        yield from from_cases(author, author.draw(seed).cases, outputs)
    yield from cycle(examples)


def from_cases(author: PartAuthor, cases: list[Case], outputs: list[str]) -> list[Variant]:
    part, variants = author.part, []
    mistaken = author.mistaken_answers(cases) if outputs else []
    for place, case in enumerate(cases):
        given = dict(named_inputs(part, case)) | decode(case.kept)
        try:
            values = {name: plain_value(value) for name, value in given.items()}
            if not outputs:
                # Options and items may quote what the reference works out.
                values |= {name: plain_value(value) for name, value in by_name(author, case.expected).items()}
        except Unfillable as problem:
            raise AuthorFault(f"In the case {case.label!r}: {problem}", part.line) from problem
        mistakes = [
            WrongKey(
                id=mistake.id,
                message=mistake.message,
                credit=mistake.credit,
                key=key_of(author, answer, outputs),
            )
            for mistake, answers in zip(part.mistakes, mistaken, strict=False)
            for answer in alternatives(answers[place])
        ]
        key = key_of(author, case.expected, outputs) if outputs else {}
        variants.append(Variant(values=values, key=key, mistakes=mistakes))
    return variants


def by_name(author: PartAuthor, answer: Any) -> dict[str, Any]:
    names = author.part.comparison.names
    return dict(zip(names, answer, strict=True)) if len(names) > 1 else {"".join(names) or "answer": answer}


def key_of(author: PartAuthor, answer: Any, outputs: list[str]) -> dict[str, float]:
    named = by_name(author, answer)
    if len(outputs) == len(named) == 1:
        named |= {outputs[0]: answer}
    if not set(outputs) <= set(named) or not all(isinstance(value, int | float) for value in named.values()):
        wanted = f'returns="{", ".join(outputs)}"'
        raise AuthorFault(
            f"The reference and its mistakes must give one number for each of {wanted}.", author.part.line
        )
    if not all(abs(value) < float("inf") for value in named.values()):
        raise AuthorFault("A mistake gives NaN or an infinity.", author.part.line)
    return {name: float(value) for name, value in named.items()}
