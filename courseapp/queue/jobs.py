"""Every change to a job's state. Each is a conditional update, so repeating one does no harm."""

import logging
import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from courseapp.accounts.models import User, lock
from courseapp.attempts.grades import record_grade, recount, stored
from courseapp.attempts.models import Submission
from courseapp.courses.models import Course
from courseapp.inserting import insert
from courseapp.prepared import Prepared, PreparedDelete, PreparedUpdate, Update
from courseapp.queue import doorbell
from courseapp.queue.models import Job, Run
from grading.text import printable
from grading.verdict import Status, Verdict, fault

log = logging.getLogger(__name__)

RETRY_DELAYS = (timedelta(seconds=10), timedelta(minutes=2))
MOST_LAPSES = 4
CANDIDATES = 8


def enqueue(student: User, *, submission: Submission | None = None, run: Run | None = None) -> None:
    insert(Job(student=student, submission=submission, run=run))
    transaction.on_commit(doorbell.ring)


def ready(now: datetime) -> QuerySet[Job]:
    running = Job.objects.filter(lease__isnull=False).values("student")
    return Job.objects.filter(lease=None, not_before__lte=now).exclude(student__in=running)


@Prepared
def best_waiting(now: datetime, slow_too: bool) -> Iterable[Job]:
    """Live work before what has faulted, and then the oldest."""
    return (ready(now) if slow_too else ready(now).filter(is_slow=False)).order_by("faults", "id")[
        :CANDIDATES
    ]


@PreparedUpdate
def take(job: int, student: int, faults: int, lease: uuid.UUID, until: datetime) -> Update:
    unchanged = Job.objects.filter(pk=job, lease=None, student=student, faults=faults)
    return unchanged, {"lease": lease, "leased_until": until}


@PreparedDelete
def finish(job: int, lease: uuid.UUID | None) -> QuerySet[Job]:
    return Job(pk=job, lease=lease).if_held()


def is_anyone_waiting() -> bool:
    """Whether a student's code is waiting for a place in the fast lane."""
    return any(not job.faults for job in best_waiting(timezone.now(), False))


def claim(*, slow_too: bool) -> Job | None:
    while candidates := best_waiting(timezone.now(), slow_too):
        for job in candidates:
            job.lease = uuid.uuid4()
            try:
                if take(job.pk, job.student_id, job.faults, job.lease, Job.end_of_term()):
                    return job
            except IntegrityError:
                continue  # Another worker has just taken a job of the same student's.
    return None


def put_back(job: Job, *, is_slow: bool) -> None:
    job.if_held().update(lease=None, is_slow=is_slow)


@transaction.atomic
def complete(job: Job, verdict: Verdict, version_id: int | None) -> bool:
    """Stores nothing, and says so, if the lease no longer holds."""
    lock(job.student_id)
    if verdict.status == Status.FAULT:
        log.error("Job %s could not be graded: %s", job.pk, verdict.fault)
    if job.submission_id and verdict.status == Status.FAULT:
        return keep_pending(job, verdict.fault)
    if job.submission_id:
        assert version_id
        return store_grade(job, verdict, version_id)
    if not finish(job.pk, job.lease):
        return False
    Run.objects.filter(pk=job.run_id or 0).update(content=stored(verdict.model_copy(update={"fault": ""})))
    return True


@Prepared
def with_versions(submission: int) -> Iterable[Any]:
    rows = Submission.objects.annotate(attempted=F("attempt__version"), current=F("exercise__current"))
    return rows.filter(pk=submission)


def store_grade(job: Job, verdict: Verdict, version_id: int) -> bool:
    [submission] = with_versions(job.submission_id or 0)
    if version_id not in (submission.attempted, submission.current):
        put_back(job, is_slow=job.is_slow)  # A regrade moved the attempt while this ran.
        return False
    if not finish(job.pk, job.lease):
        return False
    record_grade(submission, verdict, version_id)
    return True


def keep_pending(job: Job, cause: str) -> bool:
    """A fault is never a grade. The attempt is given back, and the submission is tried again later."""
    retry = timezone.now() + RETRY_DELAYS[job.faults] if job.faults < len(RETRY_DELAYS) else None
    if not job.if_held().update(
        lease=None, lapses=0, faults=job.faults + 1, fault=printable(cause), not_before=retry
    ):
        return False
    assert job.submission
    Submission.objects.filter(pk=job.submission.pk).update(status=Status.FAULT)
    recount(job.submission)
    return True


def free_lapsed() -> None:
    """Take back the jobs of workers that have died or stalled."""
    for job in Job.objects.filter(lease__isnull=False, leased_until__lt=timezone.now()):
        if job.lapses + 1 >= MOST_LAPSES:
            complete(job, fault(f"A worker was lost {MOST_LAPSES} times while it held this."), None)
        else:
            job.if_held().filter(leased_until__lt=timezone.now()).update(lease=None, lapses=F("lapses") + 1)
        doorbell.ring()


def faulted(course: Course) -> QuerySet[Job]:
    return Job.objects.filter(submission__exercise__course=course, faults__gt=0)


def requeue_faults(course: Course) -> int:
    count = faulted(course).filter(lease=None).update(not_before=timezone.now())
    if count:
        transaction.on_commit(doorbell.ring)
    return count
