"""For commands that use the site's database. Models can be imported only after `open_site`."""

import atexit
import os
import sys
from typing import TYPE_CHECKING

import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from courseapp.cli import Refusal

if TYPE_CHECKING:
    from courseapp.courses.models import Course

DEFAULT_PORT = 8000


def open_site(*, migrate: bool = True) -> None:
    os.umask(0o077)  # The database holds marks and keys, wherever FITMARK_HOME is.
    django.setup()
    atexit.register(connection.close)  # So that SQLite folds its log into the database's one file.
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Refusal(f"The database cannot be reached: {error}") from error
    if migrate and unapplied_migrations():
        call_command("migrate", verbosity=0)


def unapplied_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def load_built_in_course() -> None:
    from courseapp.courses.publishing import publish
    from exercises.folder import BUILT_IN, Folder
    from grading.engine.grader import Grader
    from grading.sandbox.limits import Lost, SandboxUnavailable

    try:
        with Grader() as grader:
            publish(Folder(BUILT_IN), BUILT_IN.name, grader, is_trusted=True)
    except (SandboxUnavailable, Lost) as problem:
        print(f"The built-in course could not be loaded or updated. {problem}", file=sys.stderr)


def course_called(slug: str) -> "Course":
    from courseapp.courses.models import Course

    if course := Course.objects.filter(slug=slug.lower()).first():
        return course
    known = ", ".join(Course.objects.values_list("slug", flat=True)) or "none yet"
    raise Refusal(f"There is no course {slug}. The site has: {known}.")
