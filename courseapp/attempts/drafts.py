"""Keep what a student has typed, and not yet submitted."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from courseapp.accounts.guests import lock_writer
from courseapp.attempts.allowance import Allowance, allowance_for, require_time
from courseapp.attempts.models import Attempt
from courseapp.prepared import Prepared, PreparedUpdate, Update
from courseapp.refusals import Refused
from exercises.kinds.base import Response


@Prepared
def draft_of(attempt: int) -> Iterable[Response | None]:
    return Attempt.objects.filter(pk=attempt).values_list("draft", flat=True)


def not_drafted_since(attempt: int, moment: datetime) -> QuerySet[Attempt]:
    return Attempt.objects.filter(Q(drafted_at=None) | Q(drafted_at__lte=moment), pk=attempt)


@PreparedUpdate
def replace_draft(attempt: int, draft: Response, decimal_mark: str, moment: datetime) -> Update:
    values = {"draft": draft, "drafted_at": moment, "decimal_mark": decimal_mark}
    return not_drafted_since(attempt, moment), values


def receive_draft(attempt: Attempt, response: Response, decimal_mark: str) -> None:
    received_at = timezone.now()
    with transaction.atomic():
        lock_writer(attempt.student_id)
        require_time(attempt, received_at)
        allowance = allowance_for(attempt) if attempt.sitting else Allowance()
        if (
            allowance.is_spent
            and not allowance.queued
            and not attempt.submissions.filter(response=response).exists()
        ):
            raise Refused("You have used all your attempts here, so this change will not be marked.", 403)
        store_draft(attempt, response, decimal_mark, received_at)


def store_draft(attempt: Attempt, response: Response, decimal_mark: str, received_at: datetime) -> None:
    """Saving the same words again must not make them later, and an overtaken draft never wins."""
    if draft_of.first(attempt.pk) != response:
        replace_draft(attempt.pk, response, decimal_mark, received_at)
