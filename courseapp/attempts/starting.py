"""Start attempts, and open their worked solutions."""

import secrets

from django.db import transaction
from django.utils import timezone

from courseapp.accounts.models import User, lock
from courseapp.attempts.models import Attempt
from courseapp.courses.access import enrol
from courseapp.courses.contents import exercise_with, lessons_variant
from courseapp.courses.models import Exercise, Variant
from courseapp.gradebook.models import Score
from courseapp.refusals import Refused
from exercises.kinds.base import Marker


def start(student: User, exercise: Exercise, number: int, content: str, *, is_practice: bool) -> Attempt:
    assert exercise.current_id
    enrol(student, exercise.course)
    return Attempt.objects.create(
        student=student,
        exercise=exercise,
        version_id=exercise.current_id,
        variant_number=number,
        variant=content,
        is_practice=is_practice,
    )


def lessons_attempt(student: User, exercise: Exercise) -> Attempt:
    """The attempt on the lesson's own variant. A page shows that variant before any attempt exists."""
    own = Attempt.objects.filter(
        student=student, exercise=exercise, version=exercise.current_id, variant_number=0, is_practice=False
    )
    if attempt := own.last():
        return attempt
    with transaction.atomic():
        lock(student.pk)
        return own.last() or start(student, exercise, 0, lessons_variant(exercise.digest), is_practice=False)


def fresh_attempt(student: User, exercise: Exercise, *, is_practice: bool) -> Attempt:
    """On a variant that the student has not met or, failing that, the one met longest ago."""
    pool = Variant.objects.filter(version=exercise.current_id)
    met = Attempt.objects.filter(student=student, exercise=exercise, version=exercise.current_id).order_by(
        "-id"
    )
    newest_first = list(dict.fromkeys([*met.values_list("variant_number", flat=True), 0]))
    unmet = sorted(set(pool.values_list("number", flat=True)) - set(newest_first))
    number = secrets.choice(unmet) if unmet else newest_first[-1]
    return start(student, exercise, number, pool.get(number=number).content, is_practice=is_practice)


def may_reveal(exercise: Exercise, attempt: Attempt, score: Score | None) -> bool:
    """After an honest try or, where attempts are limited, once nothing more can be gained."""
    if score is None:
        return False
    if exercise.attempts_allowed:
        return score.best == 1 or score.graded >= exercise.attempts_allowed
    if exercise_with(exercise.digest).question.marker is Marker.PERSON:
        return score.graded > 0
    return attempt.latest_id is not None and score.graded > 0


@transaction.atomic
def reveal(attempt: Attempt) -> None:
    lock(attempt.student_id)
    score = Score.objects.filter(student=attempt.student_id, exercise=attempt.exercise).first()
    if not attempt.revealed_at and not may_reveal(attempt.exercise, attempt, score):
        raise Refused("The worked solution is not open yet.", 403)
    attempt.revealed_at = attempt.revealed_at or timezone.now()
    attempt.save(update_fields=["revealed_at"])
