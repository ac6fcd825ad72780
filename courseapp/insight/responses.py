"""What students put at their first try of one exercise. Each is read on its own version and variant."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from courseapp.courses.contents import exercise_with, variant_in
from courseapp.courses.models import Exercise
from courseapp.insight.kept import true_scores
from courseapp.insight.scope import Scope
from courseapp.insight.statistics import thirds
from courseapp.insight.survey import Tries
from exercises.kinds import Kinds
from exercises.kinds.base import Marker, Response, Unusable, Variant
from exercises.kinds.blanks import Blanks
from exercises.kinds.choice import Choice
from exercises.kinds.match import Match
from exercises.kinds.number import Number
from exercises.kinds.parts import Parts
from exercises.kinds.text import Text

ALL, STRONGEST, WEAKEST = GROUPS = "all", "strongest", "weakest"
MOST_WRONG_ANSWERS = 10


class FirstTry(NamedTuple):
    submission_id: int
    groups: tuple[str, ...]
    score: float
    version_id: int
    question: Kinds
    variant: Variant
    response: Response
    decimal_mark: str
    verdict: str  # As JSON, for the kinds whose blanks are marked one by one.


class Share(NamedTuple):
    hits: int
    out_of: int

    @property
    def share(self) -> float:
        return self.hits / self.out_of


@dataclass
class Line:
    """One option, item or blank. A hit is choosing the option, or getting the item or blank right."""

    text: str  # Markdown.
    is_key: bool = False
    is_old: bool = False  # The exercise no longer has it.
    varies: bool = False
    shown: Counter[str] = field(default_factory=Counter)  # By group.
    hits: Counter[str] = field(default_factory=Counter)
    slips: Counter[str] = field(default_factory=Counter)  # What was put instead.

    def count(self, first: FirstTry, is_hit: bool) -> None:
        for group in first.groups:
            self.shown[group] += 1
            self.hits[group] += is_hit

    @property
    def shares(self) -> list[Share]:
        return [Share(self.hits[group], self.shown[group]) for group in GROUPS]

    @property
    def commonest_slip(self) -> tuple[str, int] | None:
        return next(iter(self.slips.most_common(1)), None)


class WrongAnswer(NamedTuple):
    words: str
    is_typed: bool  # By the student, and so not Markdown.
    key: str
    students: int
    strongest: int
    out_of: int  # Those who were asked the same question.
    example_id: int


def first_tries(scope: Scope, exercise: Exercise, tries: Tries) -> list[FirstTry]:
    groups: dict[int, tuple[str, ...]] = {}
    for name, mask in zip((STRONGEST, WEAKEST), thirds(tries.rest) or (), strict=False):
        groups |= dict.fromkeys(tries.students[mask].tolist(), (ALL, name))
    fields = ("score", "attempt__version", "attempt__digest", "attempt__variant", "response", "decimal_mark")
    answers = scope.answers().filter(exercise=exercise).order_by("id")
    verdicts = "grade__content" if exercise.kind in ("parts", "blanks") else "status"
    found: dict[int, FirstTry] = {}
    lowered = true_scores(scope.course, exercise)
    for row in answers.values_list("student", "pk", *fields, verdicts):
        student, pk, score, version, digest, variant, *sent = row
        if student not in found:
            asked = exercise_with(digest).question, variant_in(variant)
            first = FirstTry(pk, groups.get(student, (ALL,)), score, version, *asked, *sent)
            found[student] = marked_again(first, lowered[pk]) if pk in lowered else first
    return list(found.values())


def marked_again(first: FirstTry, score: float) -> FirstTry:
    """Its attempt has the corrected key, though its grade is still the old key's."""
    verdict = first.question.mark(first.variant, first.response, first.decimal_mark)
    return first._replace(score=score, verdict=verdict.model_dump_json() if verdict else first.verdict)


def lines_for(exercise: Exercise, firsts: list[FirstTry]) -> list[Line]:
    """Versions are put together by their wording, since an edit may move an option or change the key."""
    question = exercise_with(exercise.digest).question
    keys = {option.text for option in question.right} if isinstance(question, Choice) else set()
    current, lines = wordings_of(question), dict[str, Line]()
    for first in firsts:
        if first.question.kind != question.kind:
            continue
        for wording, is_hit, slip in outcomes_of(first):
            if wording not in lines:
                text = first.variant.fill(wording)
                lines[wording] = Line(text, wording in keys, wording not in current, text != wording)
            lines[wording].count(first, is_hit)
            if slip:
                lines[wording].slips[slip] += 1
    order = {wording: place for place, wording in enumerate(current)}
    return [lines[wording] for wording in sorted(lines, key=lambda wording: order.get(wording, len(order)))]


def wordings_of(question: Kinds) -> list[str]:
    match question:
        case Choice():
            return [option.text for option in question.options]
        case Match():
            return [item.text for item in question.items]
        case Parts():
            return [blank.label for blank in question.blanks]
        case Blanks():
            return [f"Blank {number}" for number, _ in enumerate(question.blanks, 1)]
    return []


def outcomes_of(first: FirstTry) -> Iterator[tuple[str, bool, str]]:
    """For each thing that was shown: its wording, whether it was a hit, and any wrong partner."""
    question, variant = first.question, first.variant
    match question:
        case Choice():
            options, ticked = question.options, {text.lstrip("0") or "0" for text in first.response}
            for place, index in enumerate(variant.layout):
                yield options[index].text, str(place) in ticked, ""
        case Match():
            choices = dict(enumerate(question.choices))
            for item, text in zip(question.dealt(variant), first.response, strict=False):
                chosen = choices.get(int(text), "") if text.isdecimal() else ""
                is_right = chosen.casefold() == item.answer.casefold()
                yield item.text, is_right, "" if is_right else chosen
        case Parts() | Blanks():
            remarks = json.loads(first.verdict).get("remarks", [])
            for wording, remark in zip(wordings_of(question), remarks, strict=False):
                yield wording, remark["right"], ""


def wrong_answers(firsts: list[FirstTry]) -> list[WrongAnswer]:
    """Those that several students gave to the same question. With other numbers, it is another answer."""
    asked: Counter[Hashable] = Counter()
    alike: dict[tuple[Hashable, str], list[FirstTry]] = defaultdict(list)
    read: dict[Hashable, str] = {}  # Reading a number is slow, and a class shares its answers.
    for first in firsts:
        question = first.question
        if question.marker is Marker.SERVER and not isinstance(question, Choice | Match):
            drawn = first.version_id, repr((first.variant.values, first.variant.key))
            asked[drawn] += 1
            if first.score < 1:
                if (sent := (drawn, first.decimal_mark, *first.response)) not in read:
                    read[sent] = plainly(first)
                alike[drawn, read[sent]].append(first)
    shared = sorted((pair for pair in alike.items() if len(pair[1]) > 1), key=lambda pair: -len(pair[1]))
    return [wrong_answer(same, asked[drawn]) for (drawn, _), same in shared[:MOST_WRONG_ANSWERS]]


def plainly(first: FirstTry) -> str:
    """The same for two ways of writing one answer."""
    question, words = first.question, first.question.in_words(first.variant, first.response)
    if isinstance(question, Text) and not question.match_case:
        return question.essence(words) or words
    if isinstance(question, Number):
        try:
            return str(question.read(words, first.decimal_mark))
        except Unusable:  # Only a later version, on which it was regraded, could read it.
            pass
    return " ".join(words.split())


def wrong_answer(same: list[FirstTry], out_of: int) -> WrongAnswer:
    first, strongest = same[0], sum(STRONGEST in each.groups for each in same)
    question, variant = first.question, first.variant
    words, key = question.in_words(variant, first.response), question.key_in_words(variant)
    return WrongAnswer(words, question.is_typed, key, len(same), strongest, out_of, first.submission_id)
