"""Every database that a release has stored opens whole, whatever migrations have come since."""

from collections import Counter

import pytest

from tests.courseapp.operations.homes import NEWEST, STORED

LATER_RELEASE = {"DJANGO_SETTINGS_MODULE": "tests.courseapp.operations.later_release.settings"}
COURSE = "courses/<slug:course>/"
FOR_ALL = {"", COURSE, f"{COURSE}lessons/<slug:slug>/", f"{COURSE}progress/"}
MAIN_PAGES = {
    "instructor@example.org": {
        *FOR_ALL,
        *(f"{COURSE}{area}/" for area in ("gradebook", "inbox", "people", "insight", "library", "changes")),
        "submissions/<int:number>/",
    },
    "student@example.org": {*FOR_ALL, f"{COURSE}marks/", f"{COURSE}due/"},
}


def check_upgrade(home):
    badges = dict(home.execute("SELECT name, badge FROM people_enrolment"))
    assert badges == {name: name for name in badges}
    assert {"Instructor One", "Student One", "Student Two"} <= badges.keys()


def check_use(home, stored):
    seen = home.tour()
    assert seen["derived_marks"] == seen["stored_marks"] != []
    assert seen["read"] == len(stored["courses_version"]) + len(stored["attempts_grade"])
    for email, statuses in seen["pages"].items():
        assert MAIN_PAGES[email] - statuses.keys() == set()
        assert {route: status for route, status in statuses.items() if status >= 400} == {}
    assert seen["new_submission"] == [max(row["id"] for row in stored["attempts_submission"]) + 1, "correct"]


@pytest.mark.parametrize("dump", STORED, ids=lambda path: path.stem)
def test_a_stored_database_keeps_every_row_its_pages_and_its_marks(dump, new_home):
    home = new_home().holding(dump)
    before = home.tables()
    home.succeed("migrate", "--skip-checks", **LATER_RELEASE)
    after = home.tables()
    for table in before:
        columns = [name for row in before[table][:1] for name in row]
        old, new = (Counter(tuple(map(row.get, columns)) for row in rows[table]) for rows in (before, after))
        assert new == old, table
    assert home.execute("PRAGMA foreign_key_check") == []
    check_upgrade(home)
    check_use(home, before)


@pytest.fixture(scope="module")
def earlier_backup(new_home):
    """With the rows that it holds."""
    home = new_home().holding(NEWEST)
    before = home.tables()
    home.succeed("backup", file := home.folder.with_name("old.zip"), **LATER_RELEASE)
    assert home.tables() == before  # A backup does not upgrade.
    return file, before


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_backup_from_an_earlier_release_is_upgraded_as_it_is_restored(kind, new_home, earlier_backup):
    home, (file, before) = new_home(kind), earlier_backup
    home.succeed("restore", file, **LATER_RELEASE)
    check_upgrade(home)
    check_use(home, before)
