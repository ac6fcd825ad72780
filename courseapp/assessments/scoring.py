"""Keep the gradebook's marks in step with the submissions to assessments."""

from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal
from fractions import Fraction

from django.db import transaction

from courseapp.accounts.models import lock
from courseapp.assessments.late_days import Tallied, late_day_budget, with_late_days
from courseapp.assessments.models import Sitting, sitting_numbered, sittings
from courseapp.assessments.tally import Answer, Question, Tally
from courseapp.assessments.terms import Terms, terms_of
from courseapp.attempts.models import PENDING_STATUSES, Attempt, Submission
from courseapp.gradebook.models import Mark
from courseapp.gradebook.points import in_units, share_of
from courseapp.inserting import upsert
from courseapp.people.models import Enrolment
from courseapp.prepared import Prepared


@Prepared
def questions_in(sitting: int) -> Iterable[tuple[int, Decimal | None]]:
    return Attempt.objects.filter(sitting=sitting, slot__is_removed=False).values_list("pk", "slot__points")


@Prepared
def sent_in(sitting: int) -> Iterable[tuple[int, int, str, float | None, datetime, bool]]:
    sent = Submission.objects.filter(sitting=sitting).order_by("received_at", "id")
    return sent.values_list("pk", "attempt", "status", "score", "received_at", "is_draft")


def tally_of(sitting: Sitting, terms: Terms) -> Tally:
    questions = {attempt: Question(Fraction(points or 0), []) for attempt, points in questions_in(sitting.pk)}
    pending = 0
    for submission, attempt, status, score, received_at, is_draft in sent_in(sitting.pk):
        if attempt not in questions:
            continue
        pending += status in PENDING_STATUSES
        if score is not None:
            answer = Answer(submission, share_of(score), terms.days_late(received_at), is_draft)
            questions[attempt].answers.append(answer)
    assessment = sitting.assessment
    return Tally(questions, assessment.keeps, Fraction(assessment.late_percent) / 100, pending)


def tallies_of(enrolment: Enrolment, only: Collection[int] | None = None) -> list[Tallied]:
    """For the sittings that count, or `only` for some of them."""
    own = sittings().filter(enrolment=enrolment, is_set_aside=False)
    chosen = own if only is None else own.filter(pk__in=only)
    return [Tallied(sitting, terms := terms_of(sitting), tally_of(sitting, terms)) for sitting in chosen]


def refresh_mark(sitting_id: int) -> None:
    """The caller holds a transaction, and the student's lock."""
    sitting = sitting_numbered.or_404(sitting_id)
    if sitting.is_set_aside:
        return
    tally = tally_of(sitting, terms_of(sitting))
    if sitting.late_days_used or (tally.latest_day and late_day_budget(sitting.enrolment)):
        store_all_marks(sitting.enrolment)
    else:
        store_mark(sitting, tally, 0)


def store_all_marks(enrolment: Enrolment) -> None:
    for sitting, tally, late_days_used in with_late_days(enrolment, tallies_of(enrolment)):
        store_mark(sitting, tally, late_days_used)


def store_mark(sitting: Sitting, tally: Tally, late_days_used: int) -> None:
    if late_days_used != sitting.late_days_used:
        Sitting.objects.filter(pk=sitting.pk).update(late_days_used=late_days_used)
    mark = Mark(
        column=sitting.assessment.column,
        enrolment=sitting.enrolment,
        earned=in_units(tally.points(late_days_used)) if tally.answers else None,
        pending=tally.pending,
        days_late=tally.days_late(late_days_used),
    )
    upsert(mark, key=("column", "enrolment"), changing=("earned", "pending", "days_late"))


@transaction.atomic
def rebuild_marks(enrolment: Enrolment) -> None:
    """All of one student's, from their submissions. What staff gave is left as it is."""
    if enrolment.user_id:
        lock(enrolment.user_id)
    enrolment.marks.update(earned=None, pending=0, days_late=0)
    store_all_marks(enrolment)
