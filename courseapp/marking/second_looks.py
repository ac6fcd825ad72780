"""A student asks staff to look at a marked answer again, and staff reply."""

from collections.abc import Iterable
from fractions import Fraction

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from courseapp.accounts.models import User, lock
from courseapp.accounts.rates import Rate
from courseapp.attempts.models import Submission
from courseapp.attempts.outcomes import Disclosure, status_shown
from courseapp.courses.models import Course
from courseapp.marking.marks import give_mark, hold, record_change
from courseapp.marking.models import SecondLook
from courseapp.people.models import IN_CLASS, Enrolment, Role
from courseapp.people.seats import Seat
from courseapp.prepared import Prepared
from courseapp.refusals import Refused

REQUESTS = Rate("requests for a second look", 20, 24 * 60)


def is_student(seat: Seat) -> bool:
    return seat.enrolment is not None and seat.enrolment.role == Role.STUDENT


def may_ask(seat: Seat, submission: Submission, disclosure: Disclosure) -> bool:
    return (
        is_student(seat) and not submission.private and status_shown(submission, disclosure).score is not None
    )


@Prepared
def requests_of(student: int, enrolment: int) -> Iterable[SecondLook]:
    return SecondLook.objects.filter(
        submission__student=student,
        submission__sitting__enrolment=enrolment,
        submission__sitting__is_set_aside=False,
    ).select_related("submission__exercise")


def newest_requests(place: Enrolment) -> dict[int, SecondLook]:
    """By attempt, in the student's sittings that count."""
    return {look.submission.attempt_id: look for look in requests_of(place.user_id or 0, place.pk)}


@Prepared
def requests_about(submission: int) -> Iterable[SecondLook]:
    return SecondLook.objects.filter(submission=submission).select_related("replier")


@Prepared
def open_requests(student: int, exercise: int, sitting: int | None) -> Iterable[SecondLook]:
    same = Submission.objects.filter(student=student, exercise=exercise, sitting=sitting)
    return SecondLook.objects.filter(submission__in=same, replied_at=None)


def open_on_question(submission: Submission) -> SecondLook | None:
    return open_requests.first(submission.student_id, submission.exercise_id, submission.sitting_id)


@transaction.atomic
def ask(submission: Submission, text: str) -> None:
    lock(submission.student_id)
    if waiting := open_on_question(submission):
        if (waiting.submission_id, waiting.text) == (submission.pk, text):
            return  # A double click.
        raise Refused("You have asked about this question already. Wait for the reply to that.")
    REQUESTS.spend(submission.student_id)
    submission.second_looks.create(text=text)


def unanswered(course: Course) -> QuerySet[SecondLook]:
    in_class = Exists(course.enrolments.filter(IN_CLASS, user=OuterRef("submission__student")))
    # Not a join, or the database would start from the course's submissions, and read them all.
    in_course = Exists(course.exercises.filter(pk=OuterRef("submission__exercise")))
    return SecondLook.objects.filter(in_class, in_course, replied_at=None)


@transaction.atomic
def reply(look: SecondLook, text: str, share: Fraction | None, author: User, seen: str) -> None:
    """With a `share`, the answer gets a new mark, and the reply is its reason."""
    submission = look.submission
    lock(submission.student_id)
    look.refresh_from_db(fields=["reply", "replier", "replied_at"])
    if look.replier:
        raise Refused(f"{look.replier.name} has replied to this already. Nothing of yours is saved.")
    hold(submission, seen)
    if share is None:
        what = f"Took a second look at an answer to {submission.exercise.title}, and left its mark."
        record_change(submission, author, what, text)
    else:
        look.grade = give_mark(submission, float(share), text, author, why=f"After a second look: {text}")
    look.reply, look.replier, look.replied_at = text, author, timezone.now()
    look.save()
