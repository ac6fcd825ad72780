"""When a worked solution may be opened, and which answers it then gives away."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from courseapp.accounts.guests import lock_writer
from courseapp.accounts.models import User
from courseapp.attempts.models import Attempt
from courseapp.courses.contents import exercise_with, variant_in
from courseapp.courses.models import Exercise
from courseapp.gradebook.models import Score
from courseapp.gradebook.scores import score_of
from courseapp.prepared import Prepared
from courseapp.refusals import Refused
from exercises.kinds.base import Marker


def may_reveal(exercise: Exercise, attempt: Attempt, score: Score | None) -> bool:
    """After an honest try or, where attempts are limited, once nothing more can be gained."""
    if score is None:
        return False
    # Someone who studies alone has no marker to wait for.
    is_written = exercise_with(attempt.digest).question.marker is Marker.PERSON
    tries = score.used if is_written else score.graded
    if exercise.attempts_allowed:
        return score.best == 1 or tries >= exercise.attempts_allowed
    return attempt.latest_id is not None and tries > 0


@transaction.atomic
def reveal(attempt: Attempt) -> None:
    lock_writer(attempt.student_id)
    score = score_of.first(attempt.student_id, attempt.exercise_id)
    # An assessment shows its solutions by itself, when they are due.
    if attempt.sitting_id or not (attempt.revealed_at or may_reveal(attempt.exercise, attempt, score)):
        raise Refused("The worked solution is not open yet.", 403)
    attempt.revealed_at = attempt.revealed_at or timezone.now()
    attempt.save(update_fields=["revealed_at"])


@Prepared
def variants_opened(student: int, exercise: int, moment: datetime) -> Iterable[str]:
    opened = Attempt.objects.filter(student=student, exercise=exercise, revealed_at__lte=moment)
    return opened.values_list("variant", flat=True)


def had_seen_solution(student: User, attempt: Attempt, moment: datetime) -> bool:
    opened = variants_opened(student.pk, attempt.exercise_id, moment)
    if exercise_with(attempt.digest).question.marker is Marker.WORKER:
        return bool(opened)  # The solution to code holds, whatever the examples are.
    # By what was drawn, and not by number, because a new version may number its variants afresh.
    return drawn_in(attempt.variant) in map(drawn_in, opened)


def drawn_in(content: str) -> tuple[object, ...]:
    variant = variant_in(content)
    return variant.values, variant.key, variant.layout
