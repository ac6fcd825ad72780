"""What waits for staff: written answers, second looks, readers' questions, and faulted submissions."""

from typing import Any

from django.contrib import messages
from django.db.models import Case, Count, F, Q, TextField, Value, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark
from courseapp.attempts.models import AWAITING_PERSON, OPEN_TO_STAFF, Submission
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course, Question
from courseapp.courses.questions import MOST_LISTED, unanswered
from courseapp.marking import second_looks
from courseapp.marking.models import SecondLook
from courseapp.marking.waiting import written_answers
from courseapp.queue.health import trouble
from courseapp.queue.jobs import faulted, requeue_faults
from grading.text import counted
from grading.verdict import Status

WITHHELD = "The cause is in the worker's log. It could quote a private answer, or a guest's."


def fault_list(course: Course) -> list[dict[str, str]]:
    open_to_staff = Submission.objects.filter(OPEN_TO_STAFF, status=Status.FAULT)
    is_open = When(submission__in=open_to_staff, then=F("fault"))
    jobs = faulted(course).annotate(cause=Case(is_open, default=Value(WITHHELD), output_field=TextField()))
    rows = jobs.values_list("submission__exercise__title", "cause").distinct()[:MOST_LISTED]
    return [{"submission__exercise__title": title, "fault": cause} for title, cause in rows]


def piles(course: Course) -> list[dict[str, Any]]:
    """Each written question that has answers, with those that need marking first."""
    questions = written_answers(course).values(slug=F("exercise__slug"), title=F("exercise__title"))
    rows = questions.annotate(waiting=Count("id", filter=Q(status=AWAITING_PERSON)), total=Count("id"))
    return [dict(row) for row in rows.order_by("-waiting", "title")[:MOST_LISTED]]


@for_staff
def inbox(request: HttpRequest, course: Course) -> HttpResponse:
    looks, written = second_looks.unanswered(course), piles(course)
    # Found first, or the database would start from the joins below, and read every submission.
    first = list(looks.values_list("pk", flat=True)[:MOST_LISTED])
    listed = SecondLook.objects.filter(pk__in=first).select_related(
        "submission__student", "submission__exercise__course", "submission__sitting__assessment"
    )
    context = {
        "course": course,
        "piles": written,
        "written_count": sum(pile["waiting"] for pile in written),
        "looks": listed.defer("submission__response", "submission__exercise__course__content"),
        "look_count": looks.count(),
        "questions": unanswered(course),
        "question_count": Question.objects.filter(lesson__course=course, answer="").count(),
        "faults": fault_list(course),
        "fault_count": faulted(course).count(),
        "trouble": trouble(),
        "owner": owner_mark(request),
        "tab": "inbox",
    }
    return render(request, "marking/inbox.html", context)


@require_POST
@for_staff
def requeue(request: HttpRequest, course: Course) -> HttpResponse:
    messages.success(request, f"{counted(requeue_faults(course), 'submission')} will be graded again.")
    return redirect("inbox", course.slug)
