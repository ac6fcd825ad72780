"""Add rows with SQL that is written once for each table, where `save` would build it again every time."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.constants import OnConflict

from courseapp.cursors import run

Row = TypeVar("Row", bound=models.Model)


def insert_sql(model: type[models.Model], fields: Sequence[Any]) -> str:
    quoted = connection.ops.quote_name
    columns, blanks = ", ".join(quoted(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES ({blanks})"


@cache
def plan_for(
    model: type[models.Model], key: tuple[str, ...], changing: tuple[str, ...]
) -> tuple[str, list[Any]]:
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    column_of = {field.name: field.column for field in fields}
    sql = insert_sql(model, fields)
    if key:
        changed, unique = ([column_of[name] for name in names] for names in (changing, key))
        sql += " " + connection.ops.on_conflict_suffix_sql(fields, OnConflict.UPDATE, changed, unique)
    return sql + " RETURNING id" * (connection.vendor == "postgresql"), fields


def values_of(row: models.Model, fields: Sequence[Any], database: Any) -> list[Any]:
    return [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields]


def execute(row: models.Model, key: tuple[str, ...] = (), changing: tuple[str, ...] = ()) -> Any:
    database, (sql, fields) = connections[DEFAULT_DB_ALIAS], plan_for(type(row), key, changing)
    result = run(database, sql, values_of(row, fields, database), gives_rows=database.vendor == "postgresql")
    return result.rows[0][0] if result.rows else result.last_id


def insert(row: Row) -> Row:
    """As `save`, for a new row. No signal is sent."""
    row.pk = execute(row)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_all(model: type[Row], rows: Iterable[Row]) -> None:
    """As `bulk_create`, but the rows do not learn their ids."""
    database, (sql, fields) = connections[DEFAULT_DB_ALIAS], plan_for(model, (), ())
    with database.cursor() as cursor:
        cursor.executemany(sql, [values_of(row, fields, database) for row in rows])


def upsert(row: models.Model, *, key: tuple[str, ...], changing: tuple[str, ...]) -> None:
    """If a row has the same unique `key` already, it takes this one's values for the `changing` fields."""
    execute(row, key, changing)
