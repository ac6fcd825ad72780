"""Sites of their own, which tests reach by commands and by plain SQL."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg

from tests.forked import run_fitmark
from tests.hosts import environment

STORED = sorted(Path(__file__).with_name("stored").glob("*.sql"))
NEWEST = max(STORED, key=lambda path: [int(part) for part in re.findall(r"\d+", path.stem)])
ROOT = Path(__file__).parents[3]
NOT_THE_SITES = ("auth_", "django_", "sqlite_")


class Home:
    def __init__(self, folder, url=""):
        self.folder, self.url = folder, url
        self.env = environment(folder, DATABASE_URL=url)
        folder.mkdir()

    def connect(self):
        if self.url:
            return psycopg.connect(self.url, autocommit=True)
        return closing(sqlite3.connect(self.folder / "fitmark.sqlite3", timeout=60, isolation_level=None))

    def holding(self, dump):
        with self.connect() as database:
            database.executescript(dump.read_text("utf-8"))
        return self

    def execute(self, sql, *values):
        with self.connect() as database:
            cursor = database.execute(sql.replace("?", "%s") if self.url else sql, values)
            return cursor.fetchall() if cursor.description else None

    def tables(self):
        """By table, each row as a dictionary. It is the database's own spelling of each value."""
        names = "SELECT name FROM sqlite_master WHERE type = 'table'"
        if self.url:
            names = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        found = {}
        with self.connect() as database:
            for [name] in database.execute(names).fetchall():
                if not name.startswith(NOT_THE_SITES):
                    cursor = database.execute(f'SELECT * FROM "{name}"')
                    columns = [column[0] for column in cursor.description]
                    rows = (dict(zip(columns, row, strict=True)) for row in cursor)
                    found[name] = sorted(rows, key=lambda row: str(row.get("id", row)))
        return found

    def run(self, *arguments, typed="", **env):
        return run_fitmark(*arguments, env=self.env | env, typed=typed)

    def succeed(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def tour(self):
        command = [sys.executable, "-m", "tests.courseapp.operations.tour"]
        done = subprocess.run(command, env=self.env, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)
