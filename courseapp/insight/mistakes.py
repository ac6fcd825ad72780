"""The named mistakes that a class is making, with what students were told and examples to open."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from courseapp.attempts.models import Submission
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Exercise
from courseapp.insight.kept import true_scores
from courseapp.insight.scope import Scope
from courseapp.insight.survey import Survey
from exercises.kinds.choice import Choice

EXAMPLES = 3


class Message(NamedTuple):
    name: str
    text: str
    is_markdown: bool


class Mistake(NamedTuple):
    exercise: Exercise
    message: Message
    students: int
    out_of: int
    example_ids: list[int]
    unmended: int = 0  # Those who have not had full marks since, or before.


def messages_in(submission_ids: Collection[int]) -> dict[int, Message]:
    """As each student read it, with their own numbers."""
    found = Submission.objects.filter(pk__in=submission_ids).select_related("grade", "attempt")
    return {submission.pk: message_in(submission) for submission in found}


def message_in(submission: Submission) -> Message:
    assert submission.grade
    name, verdict = submission.diagnosis, submission.grade.verdict
    if reason := next((part.reason for part in verdict.parts if part.diagnosis == name), None):
        return Message(name, reason, False)
    question = exercise_with(submission.attempt.digest).question
    if isinstance(question, Choice):
        whys = [option.why for option in question.wrong if option.mistake == name]
        told = [remark.text for remark in verdict.remarks if not remark.right]
        return Message(name, next((text for text in told if text in whys), "".join(told[:1])), True)
    return Message(name, verdict.reason, False)


def commonest_mistakes(survey: Survey, exercises: dict[int, Exercise]) -> list[Mistake]:
    messages = messages_in([mistake.example_id for mistake in survey.mistakes])
    return [
        Mistake(exercises[exercise], messages[example], students, len(tries.students), [example])
        for exercise, students, example in survey.mistakes
        if (tries := survey.tries.get(exercise)) and messages[example].name
    ]


def mistakes_at(scope: Scope, exercise: Exercise) -> tuple[list[Mistake], int]:
    """The commonest first, and how many students gave a wrong answer that no mistake names."""
    makers: dict[str, dict[int, int]] = defaultdict(dict)  # Each student's latest submission that has it.
    everyone, solved, lowered = set(), set(), true_scores(scope.course, exercise)
    answers = scope.answers().filter(exercise=exercise).order_by("id")
    for pk, student, score, name in answers.values_list("pk", "student", "score", "diagnosis"):
        everyone.add(student)
        if lowered.get(pk, score) == 1:
            solved.add(student)
        else:
            makers[name][student] = pk
    unnamed = len(makers.pop("", {}))
    commonest = sorted(makers.values(), key=len, reverse=True)
    examples = [sorted(made.values(), reverse=True)[:EXAMPLES] for made in commonest]
    messages = messages_in([ids[0] for ids in examples])
    return [
        Mistake(exercise, messages[ids[0]], len(made), len(everyone), ids, len(made.keys() - solved))
        for made, ids in zip(commonest, examples, strict=True)
    ], unnamed
