"""The whole site in one file, from either database.

A backup is a zip of a manifest and, for each table, a file with a row of JSON on each line. The manifest
names the migrations that the rows were written under. Restoring builds that schema, loads the rows and
migrates on, so a backup opens in every later release just as a database does.
"""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Max, Model, TextField
from django.db.models.functions import Cast, Length
from django.utils import timezone
from pydantic import BaseModel, Field

MANIFEST = "fitmark-backup.json"
BATCH_ROWS, BATCH_BYTES = 1000, 500_000  # A row that is larger goes alone.
# Made afresh by `migrate`, or true only of the processes that are running.
LEFT_OUT = ("auth.", "contenttypes.", "sessions.", "queue.worker", "accounts.tally")

DAMAGED = "It is damaged, or is not a backup of Fitmark."

Migration = tuple[str, str]


class UnusableBackup(Exception):
    """The message says why."""


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    release: str
    made_at: datetime
    secret: str = Field(min_length=1)  # Mailed password links and tokens depend on it.
    migrations: list[Migration]
    tables: dict[str, Table] = {}

    @property
    def submissions(self) -> int:
        return self.tables["attempts.submission"].rows


def models_under(migrations: list[Migration]) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise UnusableBackup(f"It is from a later release of Fitmark, which has {'.'.join(unknown[0])}.")
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {
        model._meta.label_lower: model for model in models if not model._meta.label_lower.startswith(LEFT_OUT)
    }


@contextmanager
def snapshot() -> Iterator[None]:
    """Every table is read as it stood at one moment, and no writer waits. `atomic` would lock SQLite."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def as_text(value: object) -> str:
    """For what JSON has no type for, in the form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def rows_at_once(model: type[Model]) -> int:
    """Most rows are small, but one may hold a whole dataset."""
    longest = [
        Max(Length(Cast(field.name, TextField()) if kind == "JSONField" else field.name), default=0)
        for field in model._meta.concrete_fields
        if (kind := field.get_internal_type()) in ("BinaryField", "JSONField", "TextField")
    ]
    sizes = model._base_manager.aggregate(**{f"size_{place}": each for place, each in enumerate(longest)})
    return min(BATCH_ROWS, 10 * BATCH_BYTES // (sum(sizes.values()) + 1) + 1)


def write_backup(file: IO[bytes]) -> Manifest:
    with snapshot(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        applied = sorted(MigrationLoader(connection).applied_migrations)
        manifest = Manifest(
            release=version("fitmark"), made_at=timezone.now(), secret=settings.SECRET_KEY, migrations=applied
        )
        for label, model in models_under(applied).items():
            table = Table(columns=columns_of(model), rows=0)
            rows = model._base_manager.order_by("pk").values_list(*table.columns)
            with archive.open(f"{label}.jsonl", "w", force_zip64=True) as member:
                for row in rows.iterator(rows_at_once(model)):
                    member.write(json.dumps(row, default=as_text).encode() + b"\n")
                    table.rows += 1
            manifest.tables[label] = table
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def checked(file: IO[bytes]) -> tuple[ZipFile, Manifest]:
    """Every byte is read once before the database is touched."""
    try:
        archive = ZipFile(file)
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["format"] != 1:
            raise UnusableBackup("It is from a later release of Fitmark.")
        if not archive.testzip():
            return archive, Manifest.model_validate(manifest)
    except UnusableBackup:
        raise
    except Exception as damage:  # A wrong byte can make zipfile raise nearly anything.
        raise UnusableBackup(DAMAGED) from damage
    raise UnusableBackup(DAMAGED)
