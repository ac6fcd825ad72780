"""What an exercise's form can do."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import owner_mark, reader, writer
from courseapp.accounts.models import User
from courseapp.attempts.cards import Card
from courseapp.attempts.drafts import receive_draft
from courseapp.attempts.finding import attempt_for, require_code, shown_digest
from courseapp.attempts.models import Attempt
from courseapp.attempts.receiving import checked_response, receive_run, receive_submission
from courseapp.attempts.results import result, run_result, submission_result
from courseapp.attempts.showing import card_called, card_for
from courseapp.attempts.solutions import reveal
from courseapp.attempts.starting import fresh_attempt, updated_attempt
from courseapp.courses.access import for_readers
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.figures import frame_response
from courseapp.courses.models import Course
from courseapp.forms import small_number
from courseapp.people.seats import seat_of
from courseapp.refusals import Refused, from_script
from exercises.kinds.base import Unusable
from exercises.kinds.code import Code, uploaded_source
from exercises.kinds.knobs import Knobs


def decimal_mark(request: HttpRequest) -> str:
    return "," if "," in (request.POST.get("decimal_mark"), request.GET.get("decimal_mark")) else "."


def posted_attempt(request: HttpRequest, course: Course, slug: str) -> tuple[User, Attempt]:
    """The attempt whose numbers the form was showing."""
    student, fields = writer(request), request.POST
    return student, attempt_for(request, student, slug, fields.get("attempt", ""), fields.get("version", ""))


@for_readers
def exercise_page(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    card = card_called(seat_of(request), reader(request), slug)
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
    require_code(attempt.digest)
    source = request.POST.get("answer", "")
    return run_result(request, receive_run(student, rates.address_of(request), source, attempt=attempt))


@require_POST
@for_readers
def save_draft(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    _, attempt = posted_attempt(request, course, slug)
    receive_draft(attempt, checked_response(request.POST.getlist("answer")), decimal_mark(request))
    return HttpResponse(status=204)


@require_POST
@for_readers
def vary(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    """Go on to other numbers or, if the exercise has been changed, to its new version."""
    student, attempt = posted_attempt(request, course, slug)
    card: Card = card_for(seat_of(request), attempt)
    if not (card.may_vary or card.may_update):
        raise Refused("There is no other like it to try.")
    rates.ANSWERS.spend(student.pk)
    following = (
        updated_attempt(attempt)
        if card.may_update
        else fresh_attempt(student, attempt.exercise, is_practice=False)
    )
    context = {"card": card_for(seat_of(request), following), "owner": owner_mark(request), "is_fresh": True}
    return render(request, "attempts/card.html", context)


@require_POST
@for_readers
def solution(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    _, attempt = posted_attempt(request, course, slug)
    reveal(attempt)
    card = card_for(seat_of(request), attempt)
    return result(request, card=card, submission=card.latest, outcome=card.outcome, is_revealing=True)


@for_readers
def echo(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    question = exercise_with(shown_digest(request, course, slug, request.GET)).question
    place, text = small_number(request.GET.get("place", "0")), request.GET.get("text", "")
    return HttpResponse(question.echo(place, text, decimal_mark(request)), "text/plain; charset=utf-8")


@for_readers
def knobs_frame(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    question = exercise_with(shown_digest(request, course, slug, request.GET)).question
    if not isinstance(question, Knobs):
        raise Http404
    return frame_response(request, question.figure)


@require_POST
@for_readers
def upload(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    """The file's code goes into the editor, so that the student sees what will be graded."""
    student, file = writer(request), request.FILES.get("file")
    digest = shown_digest(request, course, slug, request.POST)
    if file is None or not isinstance(exercise_with(digest).question, Code):
        raise Refused("Choose a .py file or a notebook.", 400)
    rates.UPLOADS.spend(student.pk)
    try:
        source, notes = uploaded_source(file.name or "", file.read(), variant_in(lessons_variant(digest)))
    except Unusable as problem:
        raise Refused(str(problem), 400) from problem
    return JsonResponse({"source": source, "notes": notes})
