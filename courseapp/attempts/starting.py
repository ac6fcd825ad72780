"""Start attempts, or find the one to go on with."""

import secrets

from django.db import transaction

from courseapp.accounts.guests import lock_writer
from courseapp.accounts.models import User
from courseapp.attempts.models import Attempt, Submission
from courseapp.courses.access import enrol
from courseapp.courses.contents import exercise_with, lessons_variant
from courseapp.courses.models import Exercise, Variant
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
        lock_writer(student.pk)
        return own.last() or start(student, exercise, 0, lessons_variant(exercise.digest), is_practice=False)


def fresh_attempt(student: User, exercise: Exercise, *, is_practice: bool) -> Attempt:
    """On a variant that the student has not met or, failing that, the one met longest ago."""
    pool = Variant.objects.filter(version=exercise.current_id)
    met = Attempt.objects.filter(student=student, exercise=exercise, version=exercise.current_id)
    newest_first = list(dict.fromkeys([*met.order_by("-id").values_list("variant_number", flat=True), 0]))
    unmet = sorted(set(pool.values_list("number", flat=True)) - set(newest_first))
    number = secrets.choice(unmet) if unmet else newest_first[-1]
    return start(student, exercise, number, pool.get(number=number).content, is_practice=is_practice)


def attempt_to_reopen(submission: Submission) -> Attempt:
    """The attempt that the exercise's page will show, with the numbers that the submission answered."""
    student, exercise, old = submission.student, submission.exercise, submission.attempt
    shown = Attempt.objects.filter(student=student, version=exercise.current_id, is_practice=False).last()
    if old.version_id == exercise.current_id:
        if shown and shown.variant_number == old.variant_number:
            return shown
        return start(student, exercise, old.variant_number, old.variant, is_practice=False)
    if not survives_rewriting(old.version_digest(), exercise.digest):
        raise Refused("The exercise has been changed since, so this answer no longer fits it.")
    return shown or lessons_attempt(student, exercise)


def survives_rewriting(old_digest: str, new_digest: str) -> bool:
    """Code and prose are worth keeping. A choice among old options is not."""
    old, new = (exercise_with(digest).question.marker for digest in (old_digest, new_digest))
    return old is new and new is not Marker.SERVER
