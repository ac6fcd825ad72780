"""Every database that a release has stored opens whole, whatever migrations have come since."""

from collections import Counter

import pytest

from tests.courseapp.operations.homes import OLDEST, STORED

# What a migration changes on purpose, by stored database: a table, or a table's column.
CHANGED = {"before-classes": {"courses_enrolment", "courses_course.digest"}}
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
    home, changed = new_home().holding(dump), CHANGED.get(dump.stem, set())
    before = home.tables()
    home.succeed("migrate")
    after = home.tables()
    for table in before.keys() - changed:
        columns = [name for row in before[table][:1] for name in row if f"{table}.{name}" not in changed]
        old, new = (Counter(tuple(map(row.get, columns)) for row in rows[table]) for rows in (before, after))
        assert new == old, table
    assert home.execute("PRAGMA foreign_key_check") == []
    check_use(home, before)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_backup_from_before_classes_gives_everyone_their_role(kind, new_home, tmp_path):
    old, new = new_home().holding(OLDEST), new_home(kind)
    before = old.tables()
    old.succeed("backup", tmp_path / "old.zip")
    assert old.tables() == before  # A backup does not upgrade.
    new.succeed("restore", tmp_path / "old.zip")
    assert new.execute("SELECT name, role FROM people_enrolment ORDER BY name") == [
        ("Instructor One", "instructor"),
        ("Student One", "student"),
        ("Student Two", "student"),
    ]
    assert new.execute("SELECT name FROM accounts_user WHERE is_admin") == [("Instructor One",)]
    assert new.execute("SELECT id FROM attempts_attempt WHERE digest = ''") == []
    check_use(new, before)
