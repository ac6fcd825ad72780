"""Find the attempt that a request names, among those that its sender may use now."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, QueryDict

from courseapp.accounts.guests import reader
from courseapp.accounts.models import User
from courseapp.attempts.cards import Card
from courseapp.attempts.models import Attempt
from courseapp.attempts.showing import card_called, card_for, exercise_for, require_free
from courseapp.attempts.starting import lessons_attempt
from courseapp.courses.access import require_member
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Course, Exercise
from courseapp.forms import small_number
from courseapp.people.enrolling import admit_visitor
from courseapp.people.seats import Seat, seat_of
from courseapp.prepared import Prepared
from courseapp.refusals import Refused
from exercises.kinds.code import Code

CHANGED = "This exercise has been changed since the page was opened. Reload to see it as it is now."


@Prepared
def own_attempt(student: int, course: int, slug: str, number: int) -> Iterable[Attempt]:
    own = Attempt.objects.filter(student=student, exercise__course=course, exercise__slug=slug)
    return own.filter(pk=number).select_related("exercise")


def free_exercise(seat: Seat, slug: str) -> Exercise:
    exercise = exercise_for.or_404(seat.course.pk, seat.is_staff, slug)
    exercise.course = seat.course
    require_free(seat, exercise)
    return exercise


def named_attempt(request: HttpRequest, student: User | None, slug: str, number: str) -> Attempt:
    """One of the student's own, if they may use it now."""
    seat = seat_of(request)
    attempt = own_attempt.or_404(student.pk if student else 0, seat.course.pk, slug, small_number(number))
    attempt.exercise.course = seat.course
    if attempt.sitting_id:
        require_member(seat)
    else:
        require_free(seat, attempt.exercise)
    return attempt


def attempt_for(request: HttpRequest, student: User, slug: str, number: str, version: str) -> Attempt:
    """The one with that number or, without one, the attempt on that version in a lesson."""
    seat = seat_of(request)
    if number:
        attempt: Attempt | None = named_attempt(request, student, slug, number)
    else:
        exercise = free_exercise(seat, slug)
        if attempt := lessons_attempt(student, exercise, small_number(version or "0")):
            attempt.exercise = exercise
    if attempt is None:
        raise Refused(CHANGED)
    if seat.enrolment is None:
        admit_visitor(student, seat.course)  # Someone who has left still has their attempts.
    attempt.student = student
    return attempt


def require_code(digest: str) -> None:
    if not isinstance(exercise_with(digest).question, Code):
        raise Http404


def named_card(request: HttpRequest, slug: str, number: str) -> Card:
    """That of the attempt with that number or, without one, the card on the exercise's own page."""
    seat, student = seat_of(request), reader(request)
    if number:
        return card_for(seat, named_attempt(request, student, slug, number))
    card = card_called(seat, student, slug)
    require_free(seat, card.exercise)
    return card


def shown_digest(request: HttpRequest, course: Course, slug: str, fields: QueryDict) -> str:
    """The version that the form was showing."""
    if number := fields.get("attempt"):
        return named_attempt(request, reader(request), slug, number).digest
    return free_exercise(seat_of(request), slug).digest
