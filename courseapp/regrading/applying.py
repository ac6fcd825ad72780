"""Apply a regrade. Each student's grades, marks and record change in one short transaction, or not at all."""

from django.db import transaction
from django.utils import timezone

from courseapp.accounts.models import User, lock
from courseapp.attempts.grades import append_grade, recount
from courseapp.attempts.models import Attempt, Submission
from courseapp.courses.models import Version
from courseapp.gradebook.points import in_figures
from courseapp.queue.tasks import Work, start_task
from courseapp.refusals import Refused
from courseapp.regrading.models import Entry, Move, Regrade, Result
from courseapp.regrading.moves import moves_for
from courseapp.regrading.previewing import locked, take_turn
from courseapp.regrading.reworking import GIVEN, Finding, Reworker, entries_for


@transaction.atomic
def confirm(regrade: Regrade, author: User | None, reason: str, *, never_lower: bool) -> None:
    """Doing it twice applies it once."""
    take_turn(regrade)
    regrade = locked(regrade.pk)
    if regrade.confirmed_at:
        return
    if not regrade.previewed_at:
        raise Refused("The preview is not ready yet.")
    regrade.author, regrade.reason, regrade.never_lower = author, reason, never_lower
    regrade.confirmed_at = timezone.now()
    start_applying(regrade, author)
    rule = "never lowering a grade" if never_lower else "lowering grades as well as raising them"
    number = version_number(regrade.version)
    what = f"Regraded {regrade.exercise.title} in {regrade.where} on version {number}, {rule}."
    regrade.exercise.course.changes.create(author=author, what=what, reason=reason)


@transaction.atomic
def resume(regrade: Regrade, author: User | None) -> None:
    """For one whose task has failed."""
    take_turn(regrade)
    regrade = locked(regrade.pk)
    if regrade.confirmed_at and not regrade.finished_at and not regrade.is_running:
        start_applying(regrade, author)


def start_applying(regrade: Regrade, author: User | None) -> None:
    exercise = regrade.exercise
    exercise.regrades.filter(finished_at=None).exclude(pk=regrade.pk).update(is_overtaken=True)
    regrade.task = start_task(
        exercise.course, author, f"Regrading {exercise.title}", apply, regrade_id=regrade.pk
    )
    regrade.save()


def version_number(version: Version) -> int:
    return Version.objects.filter(exercise=version.exercise_id, pk__lte=version.pk).count()


def apply(work: Work, regrade_id: int) -> dict[str, str]:
    with transaction.atomic():
        regrade = locked(regrade_id)
    reworker = Reworker(work, regrade)
    students = [] if regrade.finished_at else reworker.students()
    for student_id in work.through(students, "Moving students to the corrected version"):
        move_attempts(reworker, student_id)
    for student_id in work.through(students, "Regrading students"):
        if student_id > regrade.applied_through:
            findings = reworker.findings(student_id)
            with reworker.work.turn():
                lock(student_id)
                give_grades(locked(regrade_id), student_id, findings)
    regrade.reruns.all().delete()
    regrade.entries.filter(is_applied=False).delete()
    regrade.moves.filter(is_applied=False).delete()
    Regrade.objects.filter(pk=regrade_id, finished_at=None).update(finished_at=timezone.now())
    return {"url": regrade.get_absolute_url()}


def move_attempts(reworker: Reworker, student_id: int) -> None:
    version = reworker.regrade.version
    behind = [attempt for attempt in reworker.attempts_of(student_id) if attempt.version_id != version.pk]
    if carried := [
        (attempt, variant) for attempt in behind if (variant := reworker.carried(attempt).variant)
    ]:
        with reworker.work.turn():
            lock(student_id)
            locked(reworker.regrade.pk)
            for attempt, variant in carried:
                Attempt.objects.filter(pk=attempt.pk).update(
                    version=version, digest=version.digest, variant=variant
                )


def give_grades(regrade: Regrade, student_id: int, findings: list[Finding]) -> None:
    """The caller holds a transaction, the student's lock and the regrade's."""
    if student_id <= regrade.applied_through:
        return  # A worker that was taken for lost has done it after all.
    sent = Submission.objects.filter(student=student_id, exercise=regrade.exercise_id)
    grades = dict(sent.values_list("pk", "grade"))
    findings = [settled(regrade, found, grades) for found in findings]
    moves, counted = moves_for(regrade, student_id, findings), {}
    for _, submission, result, verdict, _ in findings:
        if submission and verdict and result in GIVEN:
            if submission.score is None:
                submission.save(update_fields=["is_draft"])  # As `first_grade` left it.
            append_grade(submission, verdict, regrade.version_id)
            counted[submission.sitting_id] = submission
    for submission in counted.values():
        recount(submission)
    Entry.objects.bulk_create(entries_for(regrade, findings, is_applied=True))
    for move in moves:
        record(regrade, move)
    regrade.applied_through = student_id
    regrade.save(update_fields=["applied_through"])


def settled(regrade: Regrade, found: Finding, grades: dict[int, int]) -> Finding:
    """`grades` has each submission's grade, now that the lock is held."""
    if found.submission and grades.get(found.submission.pk) != found.submission.grade_id:
        return Finding(found.attempt, found.submission, Result.BY_HAND)  # While its code was being run.
    if regrade.never_lower and found.result == Result.LOWERED:
        return found._replace(result=Result.NOT_LOWERED)
    return found


def record(regrade: Regrade, move: Move) -> None:
    if move.after == move.before:
        return
    move.is_applied = True
    move.save()
    exercise = regrade.exercise
    what = (
        f"Regraded {exercise.title}. The points earned in {move.assessment or 'lessons'} went from "
        f"{in_figures(move.before)} to {in_figures(move.after)}."
    )
    exercise.course.changes.create(
        author=regrade.author, what=what, reason=regrade.reason, about=move.enrolment
    )
