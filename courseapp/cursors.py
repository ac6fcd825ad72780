"""Run SQL that never changes, on a cursor that is kept for its next time.

psycopg works out for each cursor how values are sent and read, and that is much of a small query's cost.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Result(NamedTuple):
    rows: list[Any]
    changed: int
    last_id: int | None = None  # Of a new row, on SQLite.


def run(database: Any, sql: str, values: Sequence[Any], *, gives_rows: bool) -> Result:
    """It takes the steps of `database.cursor()`, so errors, logs and lost connections are met as usual."""
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    kept: dict[str, Any] = vars(database).setdefault("kept_cursors", {})
    with database.wrap_database_errors:
        if (cursor := kept.get(sql)) is None or cursor.connection is not database.connection:
            cursor = kept[sql] = database.create_cursor()
        database._prepare_cursor(cursor).execute(sql, values)
        rows = cursor.fetchall() if gives_rows else []
    if database.vendor == "sqlite":
        return Result(rows, cursor.rowcount, cursor.lastrowid)
    cursor.pgresult.clear()  # Or each thread would hold on to the last rows of every query.
    return Result(rows, cursor.rowcount)
