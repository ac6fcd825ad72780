"""The fragment under an exercise's form: a verdict or, until there is one, something that asks again."""

from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.accounts.guests import reader, signed_in
from courseapp.attempts.cards import card_for
from courseapp.attempts.models import QUEUED, Attempt, Submission
from courseapp.queue.health import trouble
from courseapp.queue.models import Run
from courseapp.refusals import Refused, from_script
from grading.verdict import Verdict

Work = TypeVar("Work", Submission, Run)

# Most verdicts are ready for the first of these. A slow one must not be asked for thousands of times.
DELAYS_MS = (20, 20, 30, 50, 80, 120, 200, 300, 500, 700, 1000, 1000, 1000, 2000, 2000, 3000)
POLLS_BEFORE_DOUBT = 10


def waiting(request: HttpRequest, url: str) -> HttpResponse:
    asked = request.GET.get("asked", "0")
    polls = min(int(asked[:3]) if asked.isascii() and asked.isdecimal() else 0, len(DELAYS_MS) - 1)
    context = {"url": f"{url}?asked={polls + 1}", "delay": DELAYS_MS[polls]}
    return render(
        request, "attempts/waiting.html", context | {"trouble": polls >= POLLS_BEFORE_DOUBT and trouble()}
    )


def result(request: HttpRequest, attempt: Attempt | None, **context: Any) -> HttpResponse:
    card = card_for(attempt) if attempt and attempt.version_id == attempt.exercise.current_id else None
    return render(request, "attempts/result.html", {"card": card, "is_update": True, **context})


def submission_result(request: HttpRequest, submission: Submission) -> HttpResponse:
    if submission.status == QUEUED:
        return waiting(request, f"/submissions/{submission.pk}/result")
    return result(request, submission.attempt, submission=submission)


def run_result(request: HttpRequest, run: Run) -> HttpResponse:
    if not run.content:
        return waiting(request, f"/runs/{run.pk}/result")
    return result(request, run.attempt, tried=Verdict.model_validate_json(run.content))


def polled(request: HttpRequest, rows: QuerySet[Work], number: int) -> Work:
    student = reader(request)
    if student and (work := rows.filter(pk=number, student=student).first()):
        return work
    if from_script(request) and not signed_in(request):
        raise Refused(
            "You are no longer signed in. Your answer is saved, and will be graded.", 401, sign_in=True
        )
    raise Http404


def poll_submission(request: HttpRequest, number: int) -> HttpResponse:
    rows = Submission.objects.select_related("grade", "attempt__exercise__course")
    return submission_result(request, polled(request, rows, number))


def poll_run(request: HttpRequest, number: int) -> HttpResponse:
    rows = Run.objects.select_related("attempt__exercise__course")
    return run_result(request, polled(request, rows, number))
