"""Group the same wrong number or text, and add it to an exercise's `mistakes`."""

import json
from bisect import bisect, insort
from collections import defaultdict
from fractions import Fraction
from textwrap import indent
from typing import Any

import yaml

from courseapp.authoring.unexplained.groups import MOST_SHOWN, Group, Pile, Survey, largest, unexplained
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Exercise
from courseapp.refusals import Refused
from exercises import exercise as model
from exercises.front_matter import FRONT_MATTER, Loader, Yaml
from exercises.kinds.base import Variant
from exercises.kinds.number import Number
from exercises.kinds.text import Text
from exercises.placeholders import without_placeholders
from exercises.writing import settings_text
from grading.verdict import ShownCase, Status

FIXED = Variant()


def fixed_question(exercise: model.Exercise) -> Number | Text | None:
    """One that is the same for everyone, and takes `mistakes`."""
    question = exercise.question
    if isinstance(question, Number) and question.answer is not None and not exercise.reference:
        return question
    return question if isinstance(question, Text) and question.accept and not exercise.reference else None


def survey_typed(row: Exercise) -> Survey:
    exercise = exercise_with(row.digest)
    question = fixed_question(exercise)
    assert question
    # An answer to another wording may be right for that one.
    digests = [d for d in row.versions.values_list("digest", flat=True) if is_same_question(d, exercise)]
    typed: dict[tuple[str, str], Pile] = {}
    answers = unexplained(row).filter(attempt__digest__in=digests)
    for pk, student, response, mark in answers.values_list("pk", "student", "response", "decimal_mark"):
        answer = (" ".join(response), mark)
        typed.setdefault(answer, Pile(pk, answer)).students.add(student)
    piles: dict[Fraction | str, Pile] = {}
    spellings, told, numbers = defaultdict(list), dict[Fraction | str, str](), list[Fraction]()
    for spelt in largest(typed.values()):
        text, mark = spelt.common
        verdict = question.mark(FIXED, [text], mark)
        if not verdict or verdict.status != Status.INCORRECT or verdict.diagnosis:
            continue
        if isinstance(question, Number):
            value = question.read(text, mark)
            key: Fraction | str = nearest(question, value, numbers)
            text = question.write(value)
        else:
            key = question.essence(text)
        piles.setdefault(key, Pile(spelt.example, key)).students |= spelt.students
        spellings[key].append(text.strip())
        told.setdefault(key, verdict.reason)
    found, right = largest(piles.values()), question.in_words(FIXED, next(question.trials(FIXED))[0])
    groups = [
        Group(
            submission=pile.example,
            students=len(pile.students),
            answers=list(dict.fromkeys(spellings[pile.common]))[:5],
            told=told[pile.common],
            case=ShownCase(label="", inputs=[], expected=right, yours=spellings[pile.common][0]),
        )
        for pile in found[:MOST_SHOWN]
    ]
    return Survey(groups=groups, smaller=len(found[MOST_SHOWN:]))


def is_same_question(digest: str, exercise: model.Exercise) -> bool:
    other = exercise_with(digest)
    return (other.prompt, other.question.kind) == (exercise.prompt, exercise.question.kind)


def nearest(question: Number, value: Fraction, leaders: list[Fraction]) -> Fraction:
    """The commoner number that this one is within the tolerance of. Failing that, it leads a new group."""
    place = bisect(leaders, value)
    for leader in leaders[max(place - 1, 0) : place + 1]:
        if question.accepts(value, leader):
            return leader
    insort(leaders, value)
    return value


def entry_for(row: Exercise, group: Group, id: str, message: str) -> dict[str, Any]:
    question, typed = fixed_question(exercise_with(row.digest)), group.answers[0]
    verdict = question.mark(FIXED, [typed]) if question else None
    if not verdict or verdict.status != Status.INCORRECT or verdict.diagnosis:
        raise Refused("As the exercise is now, this is no unexplained answer. Group its answers again.")
    entry: dict[str, Any] = {"id": id, "answers": [without_placeholders(typed)]}
    if isinstance(question, Number):
        entry = {"id": id, "answer": f"{float(question.read(typed, '.')):.12g}"}
    return entry | {"message": without_placeholders(message)}


def with_mistake(text: str, entry: dict[str, Any]) -> str:
    """The file with one more entry under `mistakes`. All else stays as its author typed it, comments too."""
    head = FRONT_MATTER.match(text)
    assert head
    settings = Yaml.read(head[2], "", 0).text  # With spaces for the tabs that libyaml refuses.
    root = yaml.compose(settings, Loader)
    assert isinstance(root, yaml.MappingNode)
    listed = next((value for key, value in root.value if key.value.lower() == "mistakes"), None)
    block = settings_text([entry])
    if listed is None and not root.flow_style:
        at, added = len(settings), indent("mistakes:\n" + indent(block, "  "), " " * root.start_mark.column)
    elif listed is None:
        at, added = root.start_mark.index + 1, f"mistakes: [{json.dumps(entry, ensure_ascii=False)}], "
    elif listed.flow_style:
        at = listed.value[-1].end_mark.index if listed.value else listed.start_mark.index + 1
        added = ", " * bool(listed.value) + json.dumps(entry, ensure_ascii=False)
    else:
        lines = settings[: listed.end_mark.index - listed.end_mark.column].splitlines(keepends=True)
        while lines[-1].startswith("#") or not lines[-1].strip():
            lines.pop()  # Those belong to the next setting.
        at, added = sum(map(len, lines)), indent(block, " " * listed.start_mark.column)
    return head[1] + settings[:at] + added + settings[at:] + text[head.end(2) :]
