"""Give a submission a grade. Every grade, whoever gives it, is recorded here."""

from courseapp.accounts.models import User
from courseapp.assessments.scoring import refresh_mark
from courseapp.attempts.models import Grade, Submission
from courseapp.gradebook.scores import refresh_score
from courseapp.inserting import insert
from courseapp.practice.reviews import review_first_try
from courseapp.prepared import PreparedUpdate, Update
from grading.verdict import Status, Verdict


@PreparedUpdate
def follow_grade(submission: int, grade: int, status: str, score: float | None, diagnosis: str) -> Update:
    values = {"grade": grade, "status": status, "score": score, "diagnosis": diagnosis}
    return Submission.objects.filter(pk=submission), values


def stored(verdict: Verdict) -> str:
    return verdict.model_dump_json(exclude={"feedback"}, exclude_defaults=True)


def record_grade(
    submission: Submission, verdict: Verdict, version_id: int, marker: User | None = None
) -> None:
    """The caller holds a transaction, and the student's lock."""
    is_first_grade = submission.grade_id is None
    append_grade(submission, verdict, version_id, marker)
    recount(submission)
    # Practice shows what it learns, and so must learn nothing from an assessment.
    if is_first_grade and submission.score is not None and not submission.sitting_id:
        review_first_try(submission, verdict.score)


def append_grade(
    submission: Submission, verdict: Verdict, version_id: int, marker: User | None = None
) -> None:
    """For a caller that gives several grades, and will `recount` once."""
    assert verdict.status != Status.FAULT
    submission.grade = grade = insert(
        Grade(submission=submission, version_id=version_id, content=stored(verdict), marker=marker)
    )
    submission.status = verdict.status
    submission.score = None if verdict.status == Status.INVALID else verdict.score
    submission.diagnosis = verdict.diagnosis or ""
    follow_grade(submission.pk, grade.pk, verdict.status.value, submission.score, submission.diagnosis)


def recount(submission: Submission) -> None:
    """Bring up to date whatever the submission counts towards."""
    if submission.sitting_id:
        refresh_mark(submission.sitting_id)
    else:
        refresh_score(submission.student_id, submission.exercise_id)
