"""For commands that must not make a new site when they are run as another user, or without its settings."""

from django.db import connection

from courseapp.cli import Refusal
from courseapp.commands.site import open_site
from courseapp.home import home


def require_site(purpose: str) -> None:
    """The database is left as it is, even if it is an earlier release's."""
    open_site(migrate=False)
    if "attempts_submission" not in connection.introspection.table_names():
        raise Refusal(
            f"There is no site {purpose}. Give this command the server's FITMARK_HOME and DATABASE_URL. "
            f"It looked in {home() if connection.vendor == 'sqlite' else 'the database that was named'}."
        )
