"""Take in an answer. When one of these functions returns, it is committed and will get its verdict."""

from django.db import transaction
from django.utils import timezone

from courseapp.accounts import rates
from courseapp.accounts.guests import lock_writer
from courseapp.accounts.models import User
from courseapp.attempts.grades import record_grade
from courseapp.attempts.models import AWAITING_PERSON, FREE_STATUSES, QUEUED, Attempt, Submission
from courseapp.attempts.solutions import had_seen_solution
from courseapp.courses.contents import exercise_with, variant_in
from courseapp.courses.models import Lesson
from courseapp.gradebook.scores import refresh_score
from courseapp.queue.jobs import enqueue
from courseapp.queue.models import Job, Run
from courseapp.refusals import Refused
from exercises.kinds.base import Marker, Response
from grading.sources import MAX_SOURCE_CHARACTERS, UnusableSource, checked_source
from grading.text import printable

MOST_FIELDS = 100
MOST_WAITING = 10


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
    if Job.objects.filter(student=student, faults=0, submission__isnull=is_run).count() >= MOST_WAITING:
        raise Refused(
            f"You have {MOST_WAITING} pieces of code waiting already. Let those be graded first.", 429
        )


@transaction.atomic
def receive_submission(
    student: User, address: str, attempt: Attempt, response: Response, decimal_mark: str
) -> Submission:
    lock_writer(student.pk)
    rates.ANSWERS.spend(student.pk)
    exercise = attempt.exercise
    question = exercise_with(exercise.digest).question
    mine = Submission.objects.filter(student=student, exercise=exercise)
    latest = attempt.submissions.select_related("grade").last()
    # The same answer always gets the same verdict, so a double click or a retry must not cost an attempt.
    if latest and (latest.response, latest.decimal_mark) == (response, decimal_mark):
        attempt.latest = latest
        return latest
    if allowed := exercise.attempts_allowed:
        if student.is_guest:
            raise Refused("Attempts at this exercise are counted, so it needs an account.", 401, sign_in=True)
        if mine.exclude(status__in=FREE_STATUSES).count() >= allowed:
            raise Refused("You have used all your attempts at this exercise.", 403)
    verdict = question.mark(variant_in(attempt.variant), response, decimal_mark)
    is_queued = verdict is None and question.marker is Marker.WORKER
    if is_queued:
        admit_code(student, address, is_run=False)
    submission = attempt.submissions.create(
        student=student,
        exercise=exercise,
        response=response,
        decimal_mark=decimal_mark,
        private=exercise.private,
        counts=not had_seen_solution(student, attempt, timezone.now()),
        status=QUEUED if is_queued else AWAITING_PERSON,
    )
    attempt.latest, attempt.draft = submission, response
    attempt.save(update_fields=["latest", "draft"])
    if verdict:
        record_grade(submission, verdict, attempt.version_id)
        return submission
    if allowed or not is_queued:
        refresh_score(student.pk, exercise.pk)  # The attempt is reserved from now.
    if is_queued:
        enqueue(student, submission=submission)
    return submission


@transaction.atomic
def receive_run(
    student: User, address: str, source: str, *, attempt: Attempt | None = None, lesson: Lesson | None = None
) -> Run:
    """Code to try on an exercise's examples, or a lesson's working. It earns nothing and costs nothing."""
    try:
        source = checked_source(source)
    except UnusableSource as problem:
        raise Refused(str(problem), 400) from problem
    lock_writer(student.pk)
    rates.ANSWERS.spend(student.pk)
    admit_code(student, address, is_run=True)
    if attempt:
        attempt.draft = [source]
        attempt.save(update_fields=["draft"])
    run = Run.objects.create(student=student, source=source, attempt=attempt, lesson=lesson)
    enqueue(student, run=run)
    return run
