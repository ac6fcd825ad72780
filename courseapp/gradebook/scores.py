"""Keep the scores for lessons and practice in step with the submissions."""

from collections.abc import Iterable

from django.db import transaction

from courseapp.accounts.models import lock
from courseapp.attempts.models import FREE_STATUSES, Submission
from courseapp.courses.models import Course
from courseapp.gradebook.models import Score
from courseapp.inserting import upsert
from courseapp.prepared import Prepared


@Prepared
def score_of(student: int, exercise: int) -> Iterable[Score]:
    return Score.objects.filter(student=student, exercise=exercise)


@Prepared
def answers_to(student: int, exercise: int) -> Iterable[tuple[float | None, bool, bool]]:
    sent = Submission.objects.filter(student=student, exercise=exercise, sitting=None)
    return sent.exclude(status__in=FREE_STATUSES).values_list("score", "counts", "private")


def refresh_score(student_id: int, exercise_id: int) -> None:
    """The caller holds a transaction, and the student's lock."""
    rows = answers_to(student_id, exercise_id)
    if not rows:
        Score.objects.filter(student=student_id, exercise=exercise_id).delete()
        return
    marks = [(score, private) for score, counts, private in rows if counts and score is not None]
    summary = Score(
        student_id=student_id,
        exercise_id=exercise_id,
        best=max((score for score, _ in marks), default=0),
        reported=max((score for score, private in marks if not private), default=None),
        used=len(rows),
        graded=sum(score is not None for score, _, _ in rows),
    )
    upsert(summary, key=("student", "exercise"), changing=("best", "reported", "used", "graded"))


def rebuild_scores(course: Course) -> None:
    tables = (Submission.objects, Score.objects)
    pairs = {
        pair
        for rows in tables
        for pair in rows.filter(exercise__course=course).values_list("student", "exercise")
    }
    for student_id, exercise_id in pairs:
        with transaction.atomic():
            lock(student_id)
            refresh_score(student_id, exercise_id)
