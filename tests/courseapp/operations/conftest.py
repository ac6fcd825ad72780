import shutil
from functools import cache
from itertools import count

import psycopg
import pytest

from tests.courseapp.operations.busy_site import fill
from tests.courseapp.operations.homes import NEWEST, Home
from tests.hosts import postgres_programs, postgres_server
from tests.needs import needs


@pytest.fixture
def site(course, worker, republish, monkeypatch):
    monkeypatch.setattr("courseapp.queue.tasks.LONGEST_WAIT_SECONDS", 0)
    return fill(course, worker, republish)


@pytest.fixture(scope="package")
def new_database():
    needs(postgres_programs(), "PostgreSQL's server programs")
    numbers = count()
    with postgres_server() as url:

        def new_database(like="template1"):
            name = f"site_{next(numbers)}"
            with psycopg.connect(url, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
            return url.removesuffix("postgres") + name

        yield new_database


@pytest.fixture(scope="package")
def new_home(tmp_path_factory, request):
    def new_home(kind="sqlite", *like):
        url = request.getfixturevalue("new_database")(*like) if kind == "postgresql" else ""
        return Home(tmp_path_factory.mktemp("site") / "home", url)

    return new_home


@pytest.fixture(scope="package")
def original(new_home):
    """The newest stored database, brought up to date. Tests leave it as it is."""
    home = new_home().holding(NEWEST)
    home.succeed("migrate", "--skip-checks")
    return home


@pytest.fixture(scope="package")
def backup(original):
    original.succeed("backup", file := original.folder.with_name("site.zip"))
    return file


@pytest.fixture(scope="package")
def new_restored(new_home, backup):
    """The backup is restored once to each kind of database, and each caller gets a copy of that."""

    @cache
    def first(kind):
        home = new_home(kind)
        home.succeed("restore", backup)
        return home

    def new_restored(kind):
        home = new_home(kind, first(kind).url)
        shutil.copytree(first(kind).folder, home.folder, dirs_exist_ok=True)
        return home

    return new_restored
