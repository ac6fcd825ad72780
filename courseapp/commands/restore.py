"""`fitmark restore`: make this site the one in a backup, whichever database that came from."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.db import Error, connection

from courseapp.cli import Refusal
from courseapp.commands.site import open_site
from courseapp.home import replace_secret, sole_use_of_home
from courseapp.operations.backups import UnusableBackup
from courseapp.operations.restoring import our_tables, restore
from exercises.folder import BUILT_IN
from grading.text import counted

OTHER_CLIENTS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
LMS_OFF = (
    "Launches and marks are turned off for {}, which may hold newer marks than this backup. "
    "Unless this site is only a copy, turn them on again under Accounts → Connect an LMS."
)
ANOTHER_SECRET = (
    "FITMARK_SECRET_KEY is not the secret that the backup was made under. While it is set, "
    "tokens and mailed password links from before do not work. Marks are not affected."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="from `fitmark backup`, on either database")
    parser.add_argument("--overwrite", action="store_true", help="replace a site that has people or courses")


def run(options: Namespace) -> int:
    with options.file.open("rb") as file, sole_use_of_home():
        open_site(migrate=False)
        if is_in_use():
            raise Refusal("Something else is using this database. Stop the site and its workers first.")
        if not options.overwrite and not is_blank():
            raise Refusal("This database holds data. To lose that and restore anyway, add --overwrite.")
        try:
            manifest, turned_off = restore(file)
        except (UnusableBackup, Error) as problem:
            raise Refusal(f"{options.file} was not restored, and nothing was changed. {problem}") from problem
        replace_secret(manifest.secret)
    submissions = counted(manifest.submissions, "submission")
    print(f"Restored the site as it was on {manifest.made_at:%Y-%m-%d at %H:%M} UTC, with {submissions}.")
    if turned_off:
        print(LMS_OFF.format(", ".join(turned_off)), file=sys.stderr)
    if os.environ.get("FITMARK_SECRET_KEY") not in (None, "", manifest.secret):
        print(ANOTHER_SECRET, file=sys.stderr)
    return 0


def is_in_use() -> bool:
    from courseapp.queue.health import live_workers

    if connection.vendor == "sqlite":
        return "queue_worker" in our_tables() and live_workers().exists()
    with connection.cursor() as cursor:
        cursor.execute(OTHER_CLIENTS)
        return cursor.fetchone() is not None


def is_blank() -> bool:
    """It has no tables, or only what `serve` makes. Another program's tables may have names like ours."""
    from courseapp.accounts.models import User
    from courseapp.courses.models import Course

    if not {"accounts_user", "courses_course", "queue_job"} <= set(tables := our_tables()):
        return not tables
    if "people_enrolment" in tables and Course.objects.filter(enrolments__isnull=False).exists():
        return False  # A roster can be loaded before anyone has an account.
    return not (User.objects.exists() or Course.objects.exclude(slug=BUILT_IN.name).exists())
