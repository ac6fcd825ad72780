"""What an exercise's form can do."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import owner_mark, reader, writer
from courseapp.accounts.models import User
from courseapp.attempts.cards import card_for, cards_for
from courseapp.attempts.models import Attempt
from courseapp.attempts.receiving import checked_response, receive_run, receive_submission
from courseapp.attempts.results import result, run_result, submission_result
from courseapp.attempts.solutions import reveal
from courseapp.attempts.starting import fresh_attempt, lessons_attempt
from courseapp.courses.access import for_readers
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.figures import frame_response
from courseapp.courses.models import Course, Exercise
from courseapp.refusals import Refused, from_script
from exercises.kinds.base import Unusable
from exercises.kinds.code import Code, uploaded_source
from exercises.kinds.knobs import Knobs


def exercise_in(course: Course, slug: str) -> Exercise:
    return get_object_or_404(course.exercises, slug=slug, retired=False)


def small_number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise Http404
    return int(text)


def decimal_mark(request: HttpRequest) -> str:
    return "," if "," in (request.POST.get("decimal_mark"), request.GET.get("decimal_mark")) else "."


def posted_attempt(request: HttpRequest, course: Course, slug: str) -> tuple[User, Attempt]:
    """The attempt whose numbers the form was showing."""
    student, exercise = writer(request), exercise_in(course, slug)
    changed = Refused(
        "This exercise has been changed since the page was opened. Reload to see it as it is now."
    )
    if request.POST.get("version") != str(exercise.current_id):
        raise changed
    if number := request.POST.get("attempt"):
        attempt = get_object_or_404(Attempt, pk=small_number(number), student=student, exercise=exercise)
    else:
        attempt = lessons_attempt(student, exercise)
    if attempt.version_id != exercise.current_id:
        raise changed
    attempt.exercise = exercise
    return student, attempt


@for_readers
def exercise_page(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    card = cards_for(reader(request), [exercise_in(course, slug)])[slug]
    return render(
        request, "attempts/exercise.html", {"course": course, "card": card, "owner": owner_mark(request)}
    )


@require_POST
@for_readers
def submit(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    student, attempt = posted_attempt(request, course, slug)
    response = checked_response(request.POST.getlist("answer"))
    submission = receive_submission(
        student, rates.address_of(request), attempt, response, decimal_mark(request)
    )
    return submission_result(request, submission) if from_script(request) else redirect(attempt)


@require_POST
@for_readers
def run(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    student, attempt = posted_attempt(request, course, slug)
    if not isinstance(exercise_with(attempt.exercise.digest).question, Code):
        raise Http404
    source = request.POST.get("answer", "")
    return run_result(request, receive_run(student, rates.address_of(request), source, attempt=attempt))


@require_POST
@for_readers
def save_draft(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    _, attempt = posted_attempt(request, course, slug)
    attempt.draft = checked_response(request.POST.getlist("answer"))
    attempt.save(update_fields=["draft"])
    return HttpResponse(status=204)


@require_POST
@for_readers
def vary(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    student, attempt = posted_attempt(request, course, slug)
    if not card_for(attempt).may_vary:
        raise Refused("There is no other like it to try.")
    rates.ANSWERS.spend(student.pk)
    card = card_for(fresh_attempt(student, attempt.exercise, is_practice=False))
    context = {"card": card, "owner": owner_mark(request), "is_fresh": True}
    return render(request, "attempts/card.html", context)


@require_POST
@for_readers
def solution(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    _, attempt = posted_attempt(request, course, slug)
    reveal(attempt)
    return result(request, attempt, submission=attempt.latest, is_revealing=True)


@for_readers
def echo(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    question = exercise_with(exercise_in(course, slug).digest).question
    place, text = small_number(request.GET.get("place", "0")), request.GET.get("text", "")
    return HttpResponse(question.echo(place, text, decimal_mark(request)), "text/plain; charset=utf-8")


@for_readers
def knobs_frame(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    question = exercise_with(exercise_in(course, slug).digest).question
    if not isinstance(question, Knobs):
        raise Http404
    return frame_response(request, question.figure)


@require_POST
@for_readers
def upload(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    """The file's code goes into the editor, so that the student sees what will be graded."""
    student, exercise, file = writer(request), exercise_in(course, slug), request.FILES.get("file")
    if file is None or not isinstance(exercise_with(exercise.digest).question, Code):
        raise Refused("Choose a .py file or a notebook.", 400)
    rates.UPLOADS.spend(student.pk)
    try:
        source, notes = uploaded_source(
            file.name or "", file.read(), variant_in(lessons_variant(exercise.digest))
        )
    except Unusable as problem:
        raise Refused(str(problem), 400) from problem
    return JsonResponse({"source": source, "notes": notes})
