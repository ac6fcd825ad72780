"""Start a sitting, and end it. The server keeps the clock."""

import hmac
import logging
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import Error, transaction
from django.utils import timezone

from courseapp.accounts import rates
from courseapp.accounts.models import lock
from courseapp.assessments.dealing import deal
from courseapp.assessments.models import Assessment, Sitting, sitting_numbered, sittings
from courseapp.assessments.terms import Terms, end_of, terms_for, terms_of
from courseapp.attempts.allowance import Allowance, allowance_in
from courseapp.attempts.models import Attempt
from courseapp.attempts.receiving import store_submission
from courseapp.inserting import insert
from courseapp.people.models import Enrolment
from courseapp.people.seats import Seat
from courseapp.prepared import Prepared
from courseapp.refusals import Refused

log = logging.getLogger(__name__)

# An answer that arrived in time may still be on its way to the database. This extends nobody's time.
SETTLING = timedelta(seconds=3)


@Prepared
def present_sitting(enrolment: int, assessment: int) -> Iterable[Sitting]:
    return sittings().filter(enrolment=enrolment, assessment=assessment, is_set_aside=False)


@Prepared
def enrolment_numbered(number: int) -> Iterable[Enrolment]:
    return Enrolment.objects.filter(pk=number)


def sitting_of(enrolment: Enrolment, assessment: Assessment) -> Sitting | None:
    return present_sitting.first(enrolment.pk, assessment.pk)


def plain_code(text: str) -> bytes:
    """It is read off a board, so letter case and spaces do not count."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).encode(errors="replace")


def start_sitting(seat: Seat, assessment: Assessment, access_code: str) -> Sitting:
    """Starting twice gives the same sitting, with the same clock. Staff may start at any time."""
    enrolment, now = seat.place, timezone.now()
    assert enrolment.user_id
    if assessment.access_code and not seat.is_staff:
        if started := sitting_of(enrolment, assessment):
            return started
        admit(enrolment, assessment, access_code, now)
    with transaction.atomic():
        # Staff may have changed either while this waited. The class queues here, so dealing comes after.
        assessment.hold()
        enrolment = enrolment_numbered.or_404(enrolment.pk)
        enrolment.course = assessment.course = seat.course  # Or each would read it again.
        if started := sitting_of(enrolment, assessment):
            return started
        terms = terms_for(assessment, enrolment)
        if not seat.is_staff:
            require_open(assessment, terms, now)
        sitting = Sitting(assessment=assessment, enrolment=enrolment, started_at=timezone.now())
        sitting.ends_at = end_of(sitting, terms)
        insert(sitting)
    with transaction.atomic():
        deal(locked(sitting))
    return sitting


def require_open(assessment: Assessment, terms: Terms, now: datetime) -> None:
    if not assessment.is_published or terms.is_yet_to_open(now):
        raise Refused(f"{assessment.title} is not open yet.", 403)
    if terms.is_closed(now):
        raise Refused(f"{assessment.title} has closed.", 403)


def admit(enrolment: Enrolment, assessment: Assessment, access_code: str, now: datetime) -> None:
    require_open(assessment, terms_for(assessment, enrolment), now)
    rates.ACCESS_CODES.spend(enrolment.pk)
    if not hmac.compare_digest(plain_code(access_code), plain_code(assessment.access_code)):
        raise Refused("That is not the access code.", 403)


def unsent_drafts(sitting: Sitting, terms: Terms) -> list[tuple[Attempt, Allowance]]:
    """The attempts whose draft differs from their last submission."""
    drafted = sitting.attempts.filter(slot__is_removed=False, drafted_at__isnull=False)
    return [
        (attempt, allowance_in(terms, attempt))
        for attempt in drafted.select_related("latest", "exercise", "student").order_by("id")
        if attempt.unsent_draft
    ]


def collect(sitting: Sitting) -> None:
    """Submit the drafts of an ended sitting. The caller holds a transaction, and the student's lock."""
    terms, is_settled = terms_of(sitting), True
    deal(sitting)  # Any question that was added meanwhile, so that every paper is out of the same points.
    for attempt, allowance in unsent_drafts(sitting, terms):
        if allowance.is_spent:
            # An answer that is still being graded may yet give its attempt back.
            is_settled &= not allowance.queued
        else:
            assert attempt.draft
            assert attempt.drafted_at
            is_draft = sitting.handed_in_at is None
            store_submission(attempt, attempt.draft, attempt.decimal_mark, attempt.drafted_at, is_draft)
    sitting.is_collected = is_settled
    sitting.save(update_fields=["is_collected"])


def locked(sitting: Sitting) -> Sitting:
    """As it stands once nothing else can change the student's work."""
    assert sitting.enrolment.user_id
    lock(sitting.enrolment.user_id)
    return sitting_numbered.or_404(sitting.pk)


def hand_in(sitting: Sitting) -> None:
    """Doing it again, or after the time has run out, changes nothing."""
    now = timezone.now()
    with transaction.atomic():
        sitting = locked(sitting)
        if sitting.is_open_at(now):
            sitting.handed_in_at = now
            sitting.save(update_fields=["handed_in_at"])
            collect(sitting)


def has_settled(sitting: Sitting) -> bool:
    """It has ended, and nothing more is on its way."""
    return not sitting.is_open_at(timezone.now() - SETTLING)


@transaction.atomic
def collect_if_ended(sitting: Sitting) -> None:
    sitting = locked(sitting)
    if not sitting.is_collected and not sitting.is_set_aside and has_settled(sitting):
        collect(sitting)


def collect_ended() -> None:
    uncollected = Sitting.objects.filter(is_collected=False, is_set_aside=False).select_related("enrolment")
    ran_out = uncollected.filter(ends_at__lt=timezone.now() - SETTLING)
    for sitting in ran_out | uncollected.filter(handed_in_at__isnull=False):
        try:
            collect_if_ended(sitting)
        except Error:
            raise
        except Exception:  # One student's trouble must not hold up the rest of the class.
            log.exception("Sitting %s could not be collected, and will be tried again.", sitting.pk)
