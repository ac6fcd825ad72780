"""Earlier submissions, for the student who sent them and for staff."""

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import reader, writer
from courseapp.attempts.drafts import receive_draft
from courseapp.attempts.finding import named_attempt
from courseapp.attempts.models import Attempt, Submission
from courseapp.attempts.outcomes import EVERYTHING, Disclosure, status_shown
from courseapp.attempts.showing import card_for, require_free
from courseapp.attempts.starting import attempt_to_reopen
from courseapp.courses.access import for_readers, not_yours, readers_seat
from courseapp.courses.models import Course, Exercise
from courseapp.people.seats import seat_of

PAGE_SIZE = 50


def own_answers(
    request: HttpRequest, exercise: Exercise, number: str
) -> tuple[Attempt | None, QuerySet[Submission], Disclosure]:
    """All of a student's answers in lessons and practice, or those of one attempt in an assessment."""
    seat, student = seat_of(request), reader(request)
    attempt = named_attempt(request, student, exercise.slug, number) if number else None
    if attempt and attempt.sitting_id:
        return attempt, attempt.submissions.all(), card_for(seat, attempt).disclosure
    require_free(seat, exercise)
    sent = Submission.objects.filter(student=student.pk if student else 0, exercise=exercise, sitting=None)
    return attempt, sent, EVERYTHING


@for_readers
def history(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise = get_object_or_404(course.exercises, slug=slug)
    attempt, sent, disclosure = own_answers(request, exercise, request.GET.get("attempt", ""))
    page = Paginator(sent.defer("response").order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "course": course,
        "exercise": exercise,
        "back": (attempt or exercise).get_absolute_url(),
        "page": page,
        "rows": [(submission, status_shown(submission, disclosure)) for submission in page],
    }
    return render(request, "attempts/history.html", context)


@require_POST
def reopen(request: HttpRequest, number: int) -> HttpResponse:
    """Put an earlier answer back into the exercise's form, with the numbers that it answered."""
    if reader(request) is None:
        return not_yours(request)
    student = writer(request)
    submission = get_object_or_404(Submission, pk=number, student=student)
    card_for(readers_seat(request, submission.exercise.course), submission.attempt)  # It may be locked.
    rates.ANSWERS.spend(student.pk)
    attempt = attempt_to_reopen(submission)
    receive_draft(attempt, submission.response, submission.decimal_mark)
    return redirect(attempt)
