"""Take in an answer. When one of these functions returns, it is committed and will get its verdict."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from courseapp.accounts import rates
from courseapp.accounts.guests import lock_writer
from courseapp.accounts.models import User
from courseapp.assessments.terms import terms_of
from courseapp.attempts.allowance import allowance_for, require_time
from courseapp.attempts.drafts import not_drafted_since, store_draft
from courseapp.attempts.grades import record_grade, recount
from courseapp.attempts.models import AWAITING_PERSON, QUEUED, REPLACED, Attempt, Submission
from courseapp.attempts.solutions import had_seen_solution
from courseapp.courses.contents import exercise_with, variant_in, with_later_mistakes
from courseapp.courses.models import Lesson
from courseapp.inserting import insert
from courseapp.prepared import Prepared, PreparedUpdate, Update
from courseapp.queue.jobs import enqueue
from courseapp.queue.models import Job, Run
from courseapp.refusals import Refused
from exercises.kinds.base import Marker, Response
from grading.sources import MAX_SOURCE_CHARACTERS, UnusableSource, checked_source
from grading.text import printable

MOST_FIELDS = 100
MOST_WAITING = 10


@Prepared
def jobs_of(student: int, is_run: bool) -> Iterable[int]:
    waiting = Job.objects.filter(student=student, faults=0, submission__isnull=is_run)
    return waiting.values_list("pk", flat=True)


@Prepared
def last_sent(attempt: int) -> Iterable[Submission]:
    return Submission.objects.filter(attempt=attempt).order_by("-id")[:1]


@PreparedUpdate
def make_latest_and_draft(
    attempt: int, version: int, submission: int, draft: Response, moment: datetime
) -> Update:
    unchanged = not_drafted_since(attempt, moment).filter(version=version)
    return unchanged, {"latest": submission, "draft": draft, "drafted_at": moment}


def checked_response(fields: list[str]) -> Response:
    # A form feed is white space to Python, and would be a syntax error once it was replaced.
    response = [printable(text.replace("\f", "")) for text in fields]
    if len(response) > MOST_FIELDS or sum(map(len, response)) > MAX_SOURCE_CHARACTERS:
        raise Refused(f"That is too long. The limit is {MAX_SOURCE_CHARACTERS:,} characters.", 413)
    return response


def admit_code(student: User, address: str, *, is_run: bool) -> None:
    if student.is_guest:
        try:
            rates.GUEST_RUNS.spend(student.pk)
            rates.GUEST_RUNS_FROM_ADDRESS.spend(address)
        except Refused as refused:
            raise Refused(f"{refused} Or sign in, and go on now.", 429, sign_in=True) from refused
    # Counted apart, so that runs which pile up while no worker is there cannot keep a submission out.
    if len(jobs_of(student.pk, is_run)) >= MOST_WAITING:
        raise Refused(
            f"You have {MOST_WAITING} pieces of code waiting already. Let those be graded first.", 429
        )


def receive_submission(
    student: User,
    address: str,
    attempt: Attempt,
    response: Response,
    decimal_mark: str,
    received_at: datetime | None = None,
) -> Submission:
    """A caller that holds a transaction gives the time from before it began that."""
    received_at = received_at or timezone.now()  # A wait for the database must never make work late.
    with transaction.atomic():
        lock_writer(student.pk)
        rates.ANSWERS.spend(student.pk)
        require_time(attempt, received_at)
        latest = last_sent.first(attempt.pk)
        # The same answer always gets the same verdict, so a double click or a retry must not cost an attempt.
        if latest and (latest.response, latest.decimal_mark) == (response, decimal_mark):
            attempt.latest = latest
            store_draft(attempt, response, decimal_mark, received_at)
            return latest
        allowance = allowance_for(attempt)
        if allowance.most and student.is_guest:
            raise Refused("Attempts at this exercise are counted, so it needs an account.", 401, sign_in=True)
        if allowance.is_spent:
            raise Refused("You have used all your attempts at this exercise.", 403)
        if exercise_with(attempt.digest).question.marker is Marker.WORKER:
            admit_code(student, address, is_run=False)
        return store_submission(attempt, response, decimal_mark, received_at)


def store_submission(
    attempt: Attempt, response: Response, decimal_mark: str, received_at: datetime, is_draft: bool = False
) -> Submission:
    """The caller holds a transaction and the student's lock, and has seen that an attempt remains."""
    exercise, is_assessed = attempt.exercise, attempt.sitting_id is not None
    is_queued = exercise_with(attempt.digest).question.marker is Marker.WORKER
    submission = Submission(
        attempt=attempt,
        student=attempt.student,
        exercise=exercise,
        sitting=attempt.sitting,
        response=response,
        decimal_mark=decimal_mark,
        received_at=received_at,
        is_draft=is_draft,
        private=not is_assessed and (exercise.private or exercise_with(attempt.digest).private),
        counts=is_assessed or not had_seen_solution(attempt.student, attempt, received_at),
        status=QUEUED if is_queued else AWAITING_PERSON,
    )
    make_latest(attempt, insert(submission))
    question = with_later_mistakes(attempt.digest, exercise.digest).question
    if verdict := question.mark(variant_in(attempt.variant), response, decimal_mark):
        record_grade(submission, verdict, attempt.version_id)
        return submission
    if is_queued:
        enqueue(attempt.student, submission=submission)
    else:
        replace_unmarked(submission)
    if is_assessed or exercise.attempts_allowed or not is_queued:
        recount(submission)  # The attempt is reserved from now.
    return submission


def make_latest(attempt: Attempt, submission: Submission) -> None:
    """A request reads its attempt before it waits for the lock, so this also brings `attempt` up to date."""
    response, received_at = submission.response, submission.received_at
    attempt.latest, attempt.draft, attempt.drafted_at = submission, response, received_at
    if not make_latest_and_draft(attempt.pk, attempt.version_id, submission.pk, response, received_at):
        # Meanwhile a regrade has moved it to another version, or more was typed, which stays the draft.
        attempt.refresh_from_db(fields=["version", "digest", "variant"])
        not_drafted_since(attempt.pk, received_at).update(draft=response, drafted_at=received_at)
        Attempt.objects.filter(pk=attempt.pk).update(latest=submission)


def replace_unmarked(submission: Submission) -> None:
    """Nobody need mark a written answer once it is rewritten, unless the new one could be worth less."""
    if submission.is_draft:
        return
    earlier = submission.attempt.submissions.filter(status=AWAITING_PERSON, counts=submission.counts)
    replaced = list(earlier.exclude(pk=submission.pk).values_list("pk", "received_at"))
    if replaced and submission.sitting:
        days_late = terms_of(submission.sitting).days_late
        replaced = [(pk, at) for pk, at in replaced if days_late(at) == days_late(submission.received_at)]
    Submission.objects.filter(pk__in=[pk for pk, _ in replaced]).update(status=REPLACED)


def receive_run(
    student: User, address: str, source: str, *, attempt: Attempt | None = None, lesson: Lesson | None = None
) -> Run:
    """Code to try on an exercise's examples, or a lesson's working. It earns nothing and costs nothing."""
    received_at = timezone.now()
    try:
        source = checked_source(source)
    except UnusableSource as problem:
        raise Refused(str(problem), 400) from problem
    with transaction.atomic():
        lock_writer(student.pk)
        rates.ANSWERS.spend(student.pk)
        admit_code(student, address, is_run=True)
        if attempt:
            require_time(attempt, received_at)
            store_draft(attempt, [source], ".", received_at)
        run = Run.objects.create(student=student, source=source, attempt=attempt, lesson=lesson)
        enqueue(student, run=run)
    return run
