"""What new scores would do to one student's marks, by the gradebook's own arithmetic."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from django.db.models import Q

from courseapp.assessments.late_days import Tallied, late_day_budget, with_late_days
from courseapp.assessments.models import Sitting
from courseapp.assessments.scoring import tallies_of
from courseapp.assessments.tally import Answer, Question
from courseapp.attempts.models import Submission
from courseapp.gradebook.points import in_units, share_of
from courseapp.people.models import IN_CLASS, Enrolment
from courseapp.regrading.models import Move, Regrade, Result
from courseapp.regrading.reworking import Finding

Scores = dict[Submission, float]


def moves_for(regrade: Regrade, student_id: int, findings: list[Finding]) -> list[Move]:
    """Call it before the new grades are given."""
    exact, raised = scores_in(findings, Result.RAISED, Result.LOWERED), scores_in(findings, Result.RAISED)
    places = regrade.exercise.course.enrolments.filter(IN_CLASS, user=student_id)
    if not exact or not (enrolment := places.first()):
        return []
    supposed: tuple[Scores, ...] = ({}, exact, raised)
    moves = [*in_assessments(enrolment, supposed), *in_lessons(regrade, student_id, supposed)]
    for move in moves:
        move.regrade, move.enrolment = regrade, enrolment
    return [move for move in moves if not move.before == move.after == move.after_never_lower]


def scores_in(findings: list[Finding], *results: Result) -> Scores:
    """With every first grade. Even one of 0 can take late days."""
    return {
        submission: verdict.score
        for _, submission, result, verdict, _ in findings
        if submission and verdict and (result in results or submission.score is None)
    }


def in_lessons(regrade: Regrade, student_id: int, supposed: tuple[Scores, ...]) -> Iterator[Move]:
    if all(submission.sitting_id for submission in supposed[1]):
        return
    whose = {"student": student_id, "exercise": regrade.exercise_id}
    sent = list(Submission.objects.filter(**whose, sitting=None, counts=True, private=False).only("score"))
    bests = (max((scores.get(one, one.score or 0) for one in sent), default=0) for scores in supposed)
    before, after, raised = (in_units(share_of(best) * share_of(regrade.exercise.points)) for best in bests)
    yield Move(before=before, after=after, after_never_lower=raised)


def in_assessments(enrolment: Enrolment, supposed: tuple[Scores, ...]) -> Iterator[Move]:
    touched = {submission.sitting_id for submission in supposed[1] if submission.sitting_id}
    if not touched:
        return
    work = tallies_of(enrolment, only=touched)
    if late_day_budget(enrolment) and any(rescored(one, supposed[1]).tally.latest_day for one in work):
        work = tallies_of(enrolment)  # A late answer that gains or loses can move late days to other work.
    stands = enrolment.marks.filter(Q(given__isnull=False) | Q(is_excused=True))
    overridden = set(stands.values_list("column__assessment", flat=True))
    before, after, raised = (marks_with(scores, enrolment, work) for scores in supposed)
    for sitting in before:
        yield Move(
            assessment=sitting.assessment,
            before=before[sitting],
            after=after[sitting],
            after_never_lower=raised[sitting],
            is_overridden=sitting.assessment_id in overridden,
        )


def marks_with(scores: Scores, enrolment: Enrolment, work: list[Tallied]) -> dict[Sitting, int]:
    spent = with_late_days(enrolment, [rescored(one, scores) for one in work])
    return {sitting: in_units(tally.points(late_days)) for sitting, tally, late_days in spent}


def rescored(tallied: Tallied, scores: Scores) -> Tallied:
    """As it would be if these submissions had these scores."""
    sitting, terms, tally = tallied
    shares: dict[int, Fraction] = {submission.pk: share_of(score) for submission, score in scores.items()}
    questions = {
        attempt: Question(points, [a._replace(share=shares.get(a.submission_id, a.share)) for a in answers])
        for attempt, (points, answers) in tally.questions.items()
    }
    for new in (one for one in scores if one.score is None and one.attempt_id in questions):
        answers = questions[new.attempt_id].answers
        answers.append(Answer(new.pk, shares[new.pk], terms.days_late(new.received_at), new.is_draft))
        order = list(sitting.submissions.order_by("received_at", "id").values_list("pk", flat=True))
        answers.sort(key=lambda answer: order.index(answer.submission_id))
    return Tallied(sitting, terms, replace(tally, questions=questions))
