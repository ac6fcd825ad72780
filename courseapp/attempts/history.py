"""Earlier submissions, for the student who sent them and for staff."""

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import owner_mark, reader, writer
from courseapp.accounts.models import User
from courseapp.attempts.marking import is_markable
from courseapp.attempts.models import OPEN_TO_STAFF, Submission
from courseapp.attempts.starting import attempt_to_reopen
from courseapp.courses.access import ask_to_sign_in, for_readers, may_read, not_yours
from courseapp.courses.contents import exercise_with, variant_in
from courseapp.courses.models import Course
from exercises.kinds.base import Marker

PAGE_SIZE = 50


def visible_to(user: User) -> QuerySet[Submission]:
    return Submission.objects.filter(
        Q(student=user) | OPEN_TO_STAFF if user.is_instructor else Q(student=user)
    )


@for_readers
def history(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise, student = get_object_or_404(course.exercises, slug=slug), reader(request)
    mine = Submission.objects.filter(student=student.pk if student else 0, exercise=exercise)
    page = Paginator(mine.defer("response").order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "attempts/history.html", {"course": course, "exercise": exercise, "page": page})


def submission_page(request: HttpRequest, number: int) -> HttpResponse:
    user = reader(request)
    related = ("grade__marker", "attempt", "student", "exercise__course")
    submission = user and visible_to(user).select_related(*related).filter(pk=number).first()
    if not (user and submission):
        return not_yours(request)
    attempt = submission.attempt
    exercise, variant = exercise_with(attempt.version_digest()), variant_in(attempt.variant)
    question = exercise.question
    is_code = question.marker is Marker.WORKER
    context = {
        "course": submission.exercise.course,
        "submission": submission,
        "prompt": exercise.prompt if is_code else variant.fill(exercise.prompt),
        "answer": question.in_words(variant, submission.response),
        "is_code": is_code,
        "is_typed": question.is_typed,
        "is_own": submission.student == user,
        "may_mark": user.is_instructor and is_markable(submission),
        "rubric": getattr(question, "rubric", "") if user.is_instructor else "",
        "owner": owner_mark(request),
    }
    return render(request, "attempts/submission.html", context)


@require_POST
def reopen(request: HttpRequest, number: int) -> HttpResponse:
    """Put an earlier answer back into the exercise's form, with the numbers that it answered."""
    student = writer(request)
    submission = get_object_or_404(Submission, pk=number, student=student, exercise__retired=False)
    if not may_read(request, submission.exercise.course):
        return ask_to_sign_in(request)
    rates.ANSWERS.spend(student.pk)
    attempt = attempt_to_reopen(submission)
    attempt.draft = submission.response
    attempt.save(update_fields=["draft"])
    return redirect(attempt)
