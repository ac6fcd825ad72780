"""Put a backup in the place of all that the database holds."""

import json
from io import BufferedReader
from typing import IO, Any, Literal
from zipfile import ZipFile

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from courseapp.inserting import insert_sql
from courseapp.operations.backups import (
    BATCH_BYTES,
    DAMAGED,
    Manifest,
    Migration,
    Table,
    UnusableBackup,
    checked,
    columns_of,
    models_under,
)


def restore(file: IO[bytes]) -> tuple[Manifest, list[str]]:
    """With the names of the LMSs that it turned off. If anything fails, the database is left as it was."""
    archive, manifest = checked(file)
    models = models_under(manifest.migrations)
    promised = {label: sorted(table.columns) for label, table in manifest.tables.items()}
    is_whole = all(promised.get(label) == sorted(columns_of(model)) for label, model in models.items())
    if not is_whole or "attempts.submission" not in models:
        raise UnusableBackup(DAMAGED)
    with connection.constraint_checks_disabled(), transaction.atomic():
        drop_tables()
        migrate_to(manifest.migrations)
        set_constraints("DEFERRED")  # Making a foreign key leaves it immediate, and some point in a circle.
        for label, model in models.items():
            try:
                load_table(archive, label, model, manifest.tables[label])
            except (KeyError, ValueError, TypeError, ValidationError, DataError, IntegrityError) as problem:
                raise UnusableBackup(f"This database cannot take its {label}: {problem}") from problem
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
        set_constraints("IMMEDIATE")  # A table with checks pending cannot be altered.
        migrate_to(MigrationLoader(None).graph.leaf_nodes())
        emit_post_migrate_signal(0, False, connection.alias)
        return manifest, turn_off_platforms()


def turn_off_platforms() -> list[str]:
    """A copy, or a site that has gone back in time, would send 0 for all the work that it has not seen."""
    from courseapp.lti.models import Platform

    enabled = Platform.objects.filter(is_enabled=True)
    names = list(enabled.order_by("name").values_list("name", flat=True))
    enabled.update(is_enabled=False)
    return names


def set_constraints(when: Literal["DEFERRED", "IMMEDIATE"]) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET CONSTRAINTS ALL {when}")


def our_tables() -> list[str]:
    """Those that a restore would replace. The database may hold someone else's too."""
    ours = (*(f"{app}_" for app, _ in MigrationLoader(None).graph.leaf_nodes()), "django_")
    return [table for table in connection.introspection.table_names() if table.startswith(ours)]


def drop_tables() -> None:
    with connection.schema_editor() as editor:
        for table in our_tables():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def migrate_to(migrations: list[Migration]) -> None:
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    # Asking for one migration would undo any later ones of its app, so the plan is made here.
    needed = dict.fromkeys(step for target in migrations for step in graph.forwards_plan(target))
    executor.migrate(migrations, [(graph.nodes[step], False) for step in needed if step not in applied])


def load_table(archive: ZipFile, label: str, model: type[Model], table: Table) -> None:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    columns, database = [fields[name] for name in table.columns], connections[connection.alias]

    def row_in(line: bytes) -> list[Any]:
        pairs = zip(columns, json.loads(line), strict=True)
        return [field.get_db_prep_save(field.to_python(value), database) for field, value in pairs]

    loaded = 0
    with BufferedReader(archive.open(f"{label}.jsonl")) as member, database.cursor() as cursor:  # type: ignore[type-var]
        while lines := member.readlines(BATCH_BYTES):
            cursor.executemany(insert_sql(model, columns), [row_in(line) for line in lines])
            loaded += len(lines)
    if loaded != table.rows:
        raise UnusableBackup(f"It should have {table.rows:,} rows of {label}, and has {loaded:,}.")
