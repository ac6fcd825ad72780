"""The one way from an attempt, or an exercise, to the card that its student is shown."""

from collections.abc import Iterable

from django.db.models import Max, Q, QuerySet
from django.http import Http404

from courseapp.accounts.models import User
from courseapp.assessments.cards import Paper
from courseapp.assessments.locks import locks_for
from courseapp.assessments.models import sitting_numbered
from courseapp.attempts.cards import Card
from courseapp.attempts.models import Attempt
from courseapp.attempts.starting import in_lessons
from courseapp.courses.access import require_member
from courseapp.courses.models import Exercise, Lesson
from courseapp.gradebook.models import Score
from courseapp.gradebook.scores import score_of
from courseapp.people.seats import Seat
from courseapp.prepared import Prepared
from courseapp.refusals import Refused


def card_for(seat: Seat, attempt: Attempt) -> Card:
    """Raises `Refused` or `Http404` if the student may not see the attempt just now."""
    if not attempt.sitting_id:
        require_free(seat, attempt.exercise)
        score = score_of.first(attempt.student_id, attempt.exercise_id)
        return Card(attempt.exercise, attempt, score)
    require_member(seat)
    card = Paper(sitting_numbered.or_404(attempt.sitting_id), locks_for(seat, attempt.exercise_id)).card(
        attempt
    )
    if card.locked_by:
        raise Refused(f"This exercise counts in {card.locked_by[0].title}. Come back when that closes.", 403)
    return card


def require_free(seat: Seat, exercise: Exercise) -> None:
    """For anything that shows or marks an exercise outside an assessment."""
    if not exercise.is_public and not seat.is_staff:
        raise Http404
    if locks := locks_for(seat, exercise.pk).get(exercise.pk):
        raise Refused(f"This exercise counts in {locks[0].title}. It comes back here when that closes.", 403)


def exercises_for(course: int, is_staff: bool) -> QuerySet[Exercise]:
    """Those that have a page of their own."""
    present = Exercise.objects.filter(course=course, retired=False)
    return present if is_staff else present.filter(is_public=True)


@Prepared
def exercise_for(course: int, is_staff: bool, slug: str) -> Iterable[Exercise]:
    return exercises_for(course, is_staff).filter(slug=slug)


@Prepared
def exercises_in(lesson: int) -> Iterable[Exercise]:
    return Exercise.objects.filter(lesson=lesson, retired=False)


def within(lesson: int | None, exercise: int | None) -> Q:
    return Q(exercise=exercise) if lesson is None else Q(exercise__lesson=lesson)


@Prepared
def newest_attempts(student: int, lesson: int | None, exercise: int | None) -> Iterable[Attempt]:
    mine = in_lessons(student).filter(within(lesson, exercise))
    newest = mine.values("exercise").annotate(newest=Max("id")).values("newest")
    return Attempt.objects.filter(pk__in=newest).select_related("latest__grade")


@Prepared
def scores_of(student: int, lesson: int | None, exercise: int | None) -> Iterable[Score]:
    return Score.objects.filter(within(lesson, exercise), student=student)


def card_called(seat: Seat, student: User | None, slug: str) -> Card:
    exercise = exercise_for.or_404(seat.course.pk, seat.is_staff, slug)
    return cards_for(seat, student, [exercise], None, exercise.pk)[slug]


def cards_in(seat: Seat, student: User | None, lesson: Lesson) -> dict[str, Card]:
    return cards_for(seat, student, exercises_in(lesson.pk), lesson.pk, None)


def cards_for(
    seat: Seat, student: User | None, exercises: list[Exercise], lesson: int | None, only: int | None
) -> dict[str, Card]:
    """Each on the student's latest attempt in a lesson. The count of queries is fixed."""
    attempts, scores, locks = {}, {}, locks_for(seat, only)
    if student:
        attempts = {attempt.exercise_id: attempt for attempt in newest_attempts(student.pk, lesson, only)}
        scores = {score.exercise_id: score for score in scores_of(student.pk, lesson, only)}
    for exercise in exercises:
        exercise.course = seat.course
    return {e.slug: Card(e, attempts.get(e.pk), scores.get(e.pk), locks.get(e.pk, [])) for e in exercises}
