"""Send the marks that are queued to the LMS, one at a time, as a task."""

import json
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from courseapp.attempts.models import Submission
from courseapp.courses.models import Course
from courseapp.lti import marks
from courseapp.lti.models import LmsCourse, Passback
from courseapp.lti.services import SCORE_SCOPE, ask
from courseapp.queue.tasks import Work
from courseapp.refusals import Refused
from courseapp.sso.web import Reply, Unreachable

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS = "https://canvas.instructure.com/lti/submission"
AT_A_TIME = 20
ROUNDS_IN_A_TASK = 25  # Then other tasks get their turn.
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=30), timedelta(hours=1)
SECOND = timedelta(seconds=1)
COMMENTS = {marks.EXCUSED: "Excused in Fitmark.", marks.MISSING: "Nothing was handed in."}


def due_in(lms_course: LmsCourse) -> QuerySet[Passback]:
    """Those that have failed come last, so that one bad mark cannot hold up the rest."""
    due = Passback.objects.filter(line_item__lms_course=lms_course, due_at__lte=timezone.now())
    return due.order_by("tries", "line_item", "id")


def retry_all(course: Course) -> None:
    now = timezone.now()
    course.lms_courses.update(failures=0, paused_until=now)
    Passback.objects.filter(line_item__lms_course__course=course).exclude(problem="").update(
        due_at=now, tries=0, problem=""
    )


def send_marks(work: Work, number: int) -> None:
    for _ in range(ROUNDS_IN_A_TASK):
        linked = LmsCourse.objects.filter(pk=number, platform__is_enabled=True)
        lms_course = linked.select_related("platform").first()
        if lms_course is None or (first := due_in(lms_course).first()) is None:
            return
        due = due_in(lms_course).filter(line_item=first.line_item)
        members = list(due.values_list("member", flat=True)[:AT_A_TIME])
        marks.compare(first.line_item, members)  # A mark may have changed, or been taken back, as it waited.
        for passback in due.filter(member__in=members).select_related("member", "line_item"):
            work.report(0, 0)
            if not send(lms_course, passback):
                return


def wait_after(failures: int) -> timedelta:
    return min(FIRST_WAIT * (1 << min(failures - 1, 10)), LONGEST_WAIT)


def send(lms_course: LmsCourse, passback: Passback) -> bool:
    """False if the LMS should be left alone for a while."""
    row, tries = Passback.objects.filter(pk=passback.pk), passback.tries + 1
    worked_at = last_worked(passback)
    try:
        reply = post(lms_course, passback, worked_at, is_new=bool(worked_at) and not passback.is_submitted)
        if reply.status == 422 and worked_at and not passback.is_submitted:
            # Canvas has counted an attempt already, from a try whose answer was lost.
            reply = post(lms_course, passback, worked_at, is_new=False)
    except Unreachable as error:
        return put_off(lms_course, row, tries, str(error), wait_after(lms_course.failures + 1))
    except Refused as refusal:
        row.update(due_at=None, sent=passback.sent, tries=tries, problem=str(refusal))
        return True
    if reply.status in (408, 429) or reply.status >= 500:
        asked = reply.headers.get("Retry-After", "")
        at_least = timedelta(seconds=int(asked[:5]) if asked.isascii() and asked.isdecimal() else 0)
        return put_off(
            lms_course, row, tries, reply.complaint, max(wait_after(lms_course.failures + 1), at_least)
        )
    if lms_course.failures:
        lms_course.failures = 0
        LmsCourse.objects.filter(pk=lms_course.pk).update(failures=0)
    if reply.is_ok:
        is_submitted = passback.is_submitted or bool(worked_at)
        row.update(due_at=None, sent=passback.wanted, tries=0, problem="", is_submitted=is_submitted)
    else:
        due = timezone.now() + wait_after(tries) if is_too_early(reply) else None
        row.update(due_at=due, sent=passback.sent, tries=tries, problem=reply.complaint)
    return True


def is_too_early(reply: Reply) -> bool:
    """The cell has changed since, by the LMS's clock. Moodle answers 409, and Canvas 400."""
    return reply.status == 409 or (reply.status == 400 and b"timestamp" in reply.content.lower())


def put_off(
    lms_course: LmsCourse, row: QuerySet[Passback], tries: int, problem: str, pause: timedelta
) -> bool:
    now = timezone.now()
    row.update(due_at=now + wait_after(tries), tries=tries, problem=problem)
    LmsCourse.objects.filter(pk=lms_course.pk).update(
        failures=lms_course.failures + 1, paused_until=now + pause
    )
    return False


def last_worked(passback: Passback) -> datetime | None:
    """When the work behind the mark was sent. Without that, an LMS would take a regrade for late work."""
    if not passback.wanted[:1].isdigit():
        return None
    sent = Submission.objects.filter(
        sitting__assessment=passback.line_item.assessment_id,
        sitting__enrolment=passback.member.enrolment_id,
        sitting__is_set_aside=False,
    )
    moment: datetime | None = sent.aggregate(last=Max("received_at"))["last"]
    return moment


def post(lms_course: LmsCourse, passback: Passback, worked_at: datetime | None, *, is_new: bool) -> Reply:
    now, last = timezone.now(), passback.stamped_at
    # Moodle compares whole seconds.
    passback.stamped_at = max(now, last.replace(microsecond=0) + SECOND) if last else now
    Passback.objects.filter(pk=passback.pk).update(stamped_at=passback.stamped_at, sent=marks.UNKNOWN)
    score = score_of(passback.wanted, worked_at, is_new) | {
        "userId": passback.member.subject,
        "timestamp": passback.stamped_at.isoformat(timespec="milliseconds"),
    }
    path, mark, query = passback.line_item.url.partition("?")
    url = f"{path.rstrip('/')}/scores{mark}{query}"
    return ask(lms_course.platform, SCORE_SCOPE, url, SCORE_TYPE, json.dumps(score).encode())


def score_of(wanted: str, worked_at: datetime | None, is_new: bool) -> dict[str, Any]:
    """With no score in it, it clears the cell. Moodle takes notice of nothing that is not fully graded."""
    given, _, possible = wanted.partition("/")
    # Not prioritize_non_tool_grade: with it Canvas keeps any score that it has, even an earlier one of ours.
    canvas: dict[str, Any] = {"new_submission": is_new}
    score: dict[str, Any] = {
        "activityProgress": "Initialized",
        "gradingProgress": "FullyGraded",
        CANVAS: canvas,
    }
    if possible:
        points = 0 if given == marks.MISSING else float(given)
        score |= {"activityProgress": "Completed", "scoreGiven": points, "scoreMaximum": float(possible)}
    if given in COMMENTS:
        score["comment"] = COMMENTS[given]
    if worked_at:
        canvas["submitted_at"] = worked_at.isoformat(timespec="milliseconds")
        score["submission"] = {"submittedAt": canvas["submitted_at"]}
    return score
