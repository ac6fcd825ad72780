"""What waits for staff: written answers, readers' questions, and submissions that met a fault."""

from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark, writer
from courseapp.accounts.models import lock
from courseapp.attempts.grades import record_grade
from courseapp.attempts.history import OPEN_TO_STAFF
from courseapp.attempts.models import AWAITING_PERSON, Submission
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.courses.questions import MOST_LISTED, typed_text, unanswered
from courseapp.queue.health import trouble
from courseapp.queue.jobs import faulted, requeue_faults
from courseapp.refusals import Refused
from exercises.typed_numbers import Unit, Unreadable, read_number
from grading.text import counted
from grading.verdict import Status, Verdict


@for_staff
def inbox(request: HttpRequest, course: Course) -> HttpResponse:
    # A student who rewrites an answer before it is marked wants the new one marked.
    written = Submission.objects.filter(OPEN_TO_STAFF, exercise__course=course, status=AWAITING_PERSON)
    written = written.filter(attempt__latest=F("pk")).select_related("student", "exercise").defer("response")
    context = {
        "course": course,
        "written": written.order_by("id")[:MOST_LISTED],
        "questions": unanswered(course),
        "faults": faulted(course).values("submission__exercise__title", "fault").distinct()[:MOST_LISTED],
        "fault_count": faulted(course).count(),
        "trouble": trouble(),
        "owner": owner_mark(request),
        "tab": "inbox",
    }
    return render(request, "gradebook/inbox.html", context)


@require_POST
@for_staff
def requeue(request: HttpRequest, course: Course) -> HttpResponse:
    messages.success(request, f"{counted(requeue_faults(course), 'submission')} will be graded again.")
    return redirect("inbox", course.slug)


@require_POST
@for_staff
def mark(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    markable = Submission.objects.filter(OPEN_TO_STAFF, exercise__course=course, exercise__kind="written")
    submission = get_object_or_404(markable.exclude(status=Status.INVALID), pk=number)
    try:
        score = float(read_number(request.POST.get("percent", ""), Unit("%")) / 100)
    except Unreadable as problem:
        raise Refused(str(problem), 400) from problem
    if not 0 <= score <= 1:
        raise Refused("A mark is from 0 to 100 per cent.", 400)
    verdict = Verdict(status=Status.for_score(score), score=score, reason=typed_text(request))
    with transaction.atomic():
        lock(submission.student_id)
        record_grade(submission, verdict, submission.attempt.version_id, writer(request))
    messages.success(request, f"The answer from {submission.student.name} is marked.")
    return redirect("inbox", course.slug)
