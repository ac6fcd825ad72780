"""The scheduler's round. It needs the database, and no broker."""

import logging
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import Error, connection
from django.utils import timezone

from courseapp.accounts.models import OneTimeLink, Tally
from courseapp.assessments.sittings import collect_ended
from courseapp.authoring.models import Upload
from courseapp.gradebook import held_files
from courseapp.gradebook.models import HeldFile
from courseapp.queue import jobs
from courseapp.queue.models import Run, Task, Worker
from courseapp.sso.models import Handshake

log = logging.getLogger(__name__)

SWEEP_SECONDS = 2
ROUNDS_BETWEEN_TIDYING = 300


def sweep(round_number: int) -> None:
    try:
        jobs.free_lapsed()
        collect_ended()
        if round_number % ROUNDS_BETWEEN_TIDYING == 0:
            tidy()
    except Error as error:
        log.warning("The database cannot be reached: %s", error)
        connection.close()


def tidy() -> None:
    now = timezone.now()
    yesterday = now - timedelta(days=1)
    Run.objects.filter(received_at__lt=yesterday).only("pk").delete()
    Task.objects.filter(finished_at__lt=now - timedelta(days=7)).delete()
    HeldFile.objects.filter(sent_at__lt=now - held_files.KEPT_FOR).delete()
    Upload.objects.filter(made_at__lt=now - Upload.KEPT_FOR).delete()
    Worker.objects.filter(seen_at__lt=yesterday).delete()
    Tally.objects.filter(expires_at__lt=now).delete()
    OneTimeLink.objects.filter(expires_at__lt=now).delete()
    Handshake.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    if connection.vendor == "sqlite":  # PostgreSQL keeps its planner's statistics up to date by itself.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA analysis_limit=1000")
            cursor.execute("ANALYZE")
