"""Work out what one student's answers get on the corrected version. No grade is changed here."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from courseapp.assessments.models import When
from courseapp.attempts.grades import stored
from courseapp.attempts.models import Attempt, Submission
from courseapp.courses.contents import exercise_with, variant_in
from courseapp.queue.tasks import Work
from courseapp.regrading.models import Entry, Regrade, Rerun, Result
from exercises.as_seen import CannotCarry
from exercises.rekeying import Rekeyer
from grading.text import printable, shortened
from grading.verdict import Status, Verdict

LONGEST_CAUSE = 600
GIVEN = (Result.RAISED, Result.SAME, Result.LOWERED)


class Carried(NamedTuple):
    variant: str = ""  # As JSON.
    cause: str = ""  # Why there is none.


class Finding(NamedTuple):
    attempt: Attempt
    submission: Submission | None
    result: Result
    verdict: Verdict | None = None
    cause: str = ""

    @property
    def is_open_to_staff(self) -> bool:
        return not (self.attempt.student.is_guest or (self.submission and self.submission.private))

    def entry(self, regrade: Regrade, *, is_applied: bool) -> Entry:
        return Entry(
            regrade=regrade,
            is_applied=is_applied,
            attempt=self.attempt,
            submission=self.submission,
            result=self.result,
            score=self.verdict.score if self.verdict else None,
            cause=shortened(printable(self.cause), LONGEST_CAUSE),
            grade=self.submission.grade if is_applied and self.submission and self.result in GIVEN else None,
        )


def entries_for(regrade: Regrade, findings: list[Finding], *, is_applied: bool) -> list[Entry]:
    return [found.entry(regrade, is_applied=is_applied) for found in findings if found.is_open_to_staff]


class Reworker:
    def __init__(self, work: Work, regrade: Regrade) -> None:
        self.work, self.regrade = work, regrade
        self.new = exercise_with(regrade.version.digest)
        self.rekeyer = Rekeyer(self.new, work.grader.authors)
        self.known: dict[tuple[str, str], Carried] = {}  # A class shares a small pool of variants.
        self.is_reworded = False

    def students(self) -> list[int]:
        """All who have an attempt, or a grade, on another version."""
        regrade = self.regrade
        attempts = Attempt.objects.filter(regrade.covers()).exclude(version=regrade.version_id)
        graded = Submission.objects.filter(regrade.covers(), grade__isnull=False, grade__marker=None)
        tables = (attempts, graded.exclude(grade__version=regrade.version_id))
        return sorted({student for rows in tables for student in rows.values_list("student", flat=True)})

    def attempts_of(self, student_id: int) -> list[Attempt]:
        rows = Attempt.objects.filter(self.regrade.covers(), student=student_id)
        return list(rows.select_related("student", "sitting__assessment").defer("draft").order_by("id"))

    def carried(self, attempt: Attempt) -> Carried:
        if attempt.version_id == self.regrade.version_id:
            return Carried(attempt.variant)
        key = (attempt.digest, attempt.variant)
        if key not in self.known:
            old = exercise_with(attempt.digest)
            self.is_reworded |= old.prompt != self.new.prompt
            try:
                variant = self.rekeyer.carried(old, variant_in(attempt.variant))
                self.known[key] = Carried(variant.model_dump_json())
            except CannotCarry as problem:
                self.known[key] = Carried(cause=str(problem))
        return self.known[key]

    def findings(self, student_id: int) -> list[Finding]:
        """This may run code, so the caller holds no lock."""
        sent = defaultdict(list)
        graded = Submission.objects.filter(self.regrade.covers(), student=student_id, grade__isnull=False)
        for submission in (
            graded.select_related("grade__version").defer("grade__version__content").order_by("id")
        ):
            assert submission.grade
            if submission.grade.version_id != self.regrade.version_id:
                sent[submission.attempt_id].append(submission)
        return [found for one in self.attempts_of(student_id) for found in self.in_attempt(one, sent[one.pk])]

    def in_attempt(self, attempt: Attempt, sent: list[Submission]) -> Iterator[Finding]:
        variant, cause = self.carried(attempt)
        if cause and attempt.sitting_id and not sent:
            yield Finding(attempt, None, Result.LEFT, cause=cause)
        for submission in sent:
            assert submission.grade
            if submission.grade.marker_id:
                yield Finding(attempt, submission, Result.BY_HAND)
            elif cause:
                yield Finding(attempt, submission, Result.LEFT, cause=cause)
            elif found := compared(attempt, submission, self.verdict_on(submission, variant)):
                yield found

    def verdict_on(self, submission: Submission, variant: str) -> Verdict:
        assert submission.grade
        verdict = self.new.question.mark(variant_in(variant), submission.response, submission.decimal_mark)
        if verdict:
            return verdict
        if exercise_with(submission.grade.version.digest).reference == self.new.reference:
            return submission.grade.verdict  # The same code would meet the same data.
        return self.rerun("".join(submission.response))

    def rerun(self, source: str) -> Verdict:
        assert self.new.reference
        fingerprint = hashlib.sha256(source.encode()).hexdigest()
        if known := self.regrade.reruns.filter(fingerprint=fingerprint).first():
            return Verdict.model_validate_json(known.content)
        self.work.give_way()
        key = self.regrade.exercise.course.draw_key.encode()
        verdict = self.work.grader.grade(self.new.reference, source, key, pace=self.work.pace)
        if verdict.status != Status.FAULT:
            row = Rerun(regrade=self.regrade, fingerprint=fingerprint, content=stored(verdict))
            Rerun.objects.bulk_create([row], ignore_conflicts=True)
        return verdict


def compared(attempt: Attempt, submission: Submission, verdict: Verdict) -> Finding | None:
    if verdict.status == Status.FAULT:
        return Finding(
            attempt,
            submission,
            Result.LEFT,
            cause=f"It met a fault. {verdict.fault.strip().splitlines()[-1]}",
        )
    if submission.score is None:
        return first_grade(attempt, submission, verdict)
    if verdict.status == Status.INVALID:
        return Finding(
            attempt, submission, Result.LEFT, cause=f"It can no longer be graded. {verdict.reason}"
        )
    if verdict.score == submission.score:
        return Finding(attempt, submission, Result.SAME, verdict)
    return Finding(
        attempt, submission, Result.RAISED if verdict.score > submission.score else Result.LOWERED, verdict
    )


def first_grade(attempt: Attempt, submission: Submission, verdict: Verdict) -> Finding | None:
    """For an answer that was `invalid`, whose student was told that it cost nothing."""
    if not attempt.sitting or attempt.sitting.assessment.marks_when == When.AT_ONCE:
        return Finding(attempt, submission, Result.RAISED, verdict) if verdict.score == 1 else None
    if verdict.status == Status.INVALID:
        return None
    # To grade only the right ones would give a withheld mark away. So all are graded, on the terms of a
    # collected draft, which uses no attempt and never lowers a mark.
    submission.is_draft = True
    return Finding(attempt, submission, Result.RAISED if verdict.score else Result.SAME, verdict)
