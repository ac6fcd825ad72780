"""How the site is doing. Nothing here reads more than the queue, open sittings and the newest submissions."""

import socket
from datetime import timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from courseapp.assessments.models import Sitting, working
from courseapp.attempts.models import Submission
from courseapp.queue.health import live_workers
from courseapp.queue.models import Job

NEWEST = 2000
SPANS = {"5 minutes": timedelta(minutes=5), "hour": timedelta(hours=1), "day": timedelta(days=1)}
OVERDUE = timedelta(minutes=2)


class Times(NamedTuple):
    """In seconds, from receipt to the first grade."""

    span: str
    graded: int
    median: float
    most: float  # The 95th percentile.
    longest: float


def queue_now() -> dict[str, Any]:
    is_waiting = Q(lease=None, faults=0)
    counts = Job.objects.aggregate(
        waiting=Count("pk", filter=is_waiting),
        running=Count("pk", filter=Q(lease__isnull=False)),
        faulted=Count("pk", filter=Q(faults__gt=0)),
        since=Min("not_before", filter=is_waiting),
    )
    since = counts.pop("since")
    return counts | {"oldest": (timezone.now() - since).total_seconds() if since else None}


def timed_sittings() -> dict[str, Any]:
    """Their clocks run on through a restart."""
    timed = Sitting.objects.filter(working(), is_collected=False, assessment__minutes__isnull=False)
    return timed.aggregate(count=Count("pk"), last_end=Max("ends_at"))


def grading_times() -> list[Times]:
    last = Submission.objects.aggregate(last=Max("pk"))["last"] or 0
    # No other filter, or the database might start from another index and read every submission.
    newest = Submission.objects.filter(pk__gt=last - NEWEST)
    rows = newest.values_list("pk", "exercise__kind", "is_draft", "received_at").annotate(
        first=Min("grades__graded_at", filter=Q(grades__marker=None))
    )
    graded = [
        (sent, first) for _, kind, is_draft, sent, first in rows if first and kind == "code" and not is_draft
    ]
    times = []
    for span, length in SPANS.items():
        start = timezone.now() - length
        if waits := sorted((first - sent).total_seconds() for sent, first in graded if first > start):
            shares = (waits[ceil(len(waits) * share) - 1] for share in (0.5, 0.95, 1))
            times.append(Times(span, len(waits), *shares))
    return times


def sweep_trouble() -> str:
    """The scheduler is judged by whether its work is done."""
    long_ago = timezone.now() - OVERDUE
    if Job.objects.filter(lease__isnull=False, leased_until__lt=long_ago).exists():
        return "Work that a lost worker held has not been taken back. Is `fitmark scheduler` running?"
    if Sitting.objects.filter(is_collected=False, ends_at__lt=long_ago).exists():
        return "A sitting has ended, and its drafts have not been collected. Is `fitmark scheduler` running?"
    return ""


def own_workers_trouble() -> str:
    own = live_workers().filter(name__startswith=f"{socket.gethostname()}:")
    return min(own.values_list("problem", flat=True), default="No worker is running on this host.")
