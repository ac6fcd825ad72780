"""`fitmark backup` and `fitmark restore`, on both databases."""

import json
import stat
import subprocess
import sys
import threading
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from courseapp.operations.backups import MANIFEST, UnusableBackup, checked
from tests.courseapp.operations.homes import NEWEST
from tests.hosts import FITMARK, free_port

BOTH = ["sqlite", "postgresql"]
NOT_KEPT = {"queue_worker": [], "accounts_tally": []}


def comparable(tables):
    """PostgreSQL orders and spaces JSON in its own way."""

    def read(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value

    kept = {name: rows for name, rows in tables.items() if name not in NOT_KEPT}
    return {name: [{key: read(row[key]) for key in row} for row in rows] for name, rows in kept.items()}


def rewritten(backup, target, change):
    with ZipFile(backup) as old, ZipFile(target, "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(files.pop(MANIFEST))
        change(manifest, files)
        for name, content in (files | {MANIFEST: json.dumps(manifest)}).items():
            new.writestr(name, content)
    return target


@pytest.fixture(scope="module", params=BOTH)
def restored(request, new_restored):
    return new_restored(request.param)


def test_a_site_goes_to_postgresql_and_back_with_every_row_equal(original, new_restored, new_home, tmp_path):
    there, back = new_restored("postgresql"), new_home()
    there.succeed("backup", tmp_path / "there.zip")
    back.succeed("restore", tmp_path / "there.zip")
    assert comparable(back.tables()) == comparable(original.tables())
    assert (back.folder / "secret").read_text() == (original.folder / "secret").read_text()
    assert stat.S_IMODE((tmp_path / "there.zip").stat().st_mode) == 0o600
    numbered = {name: rows for name, rows in there.tables().items() if rows and "id" in rows[0]}
    for table, rows in numbered.items():
        last = max(row["id"] for row in rows)
        assert there.execute("SELECT nextval(pg_get_serial_sequence(?, 'id'))", table) == [(last + 1,)]
        assert back.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", table) == [(last,)]
    assert len(numbered) > 30


def test_a_site_is_replaced_only_when_that_is_asked_for(restored, backup):
    whole = restored.tables()
    restored.execute("UPDATE accounts_user SET name = 'Since the backup'")
    restored.execute("CREATE TABLE theirs (id integer)")
    changed = restored.tables()
    refused = restored.run("restore", backup)
    assert (refused.returncode, "--overwrite" in refused.stderr) == (2, True)
    assert restored.tables() == changed
    done = restored.run("restore", backup, "--overwrite", FITMARK_SECRET_KEY="another")
    assert (done.returncode, "FITMARK_SECRET_KEY is not the secret" in done.stderr) == (0, True)
    assert restored.tables() == whole | {"theirs": []}


def test_another_programs_tables_are_not_dropped_unasked(new_home, backup):
    home = new_home()
    home.execute("CREATE TABLE accounts_payable (id integer)")
    assert "--overwrite" in home.run("restore", backup).stderr
    assert home.tables() == {"accounts_payable": []}


def test_a_database_that_is_in_use_is_not_replaced(restored, backup):
    with restored.connect() as worker:
        worker.execute("INSERT INTO queue_worker (name, seen_at, problem) VALUES ('a:1', '2999-01-01', '')")
        refused = restored.run("restore", backup, "--overwrite")
        worker.execute("DELETE FROM queue_worker")
    assert "Stop the site" in refused.stderr


def test_a_backup_that_fails_late_changes_nothing(restored, backup, tmp_path):
    def lose_a_user(manifest, files):
        files["accounts.user.jsonl"] = files["accounts.user.jsonl"].partition(b"\n")[2]
        manifest["tables"]["accounts.user"]["rows"] -= 1
        manifest["secret"] = "another"

    before = restored.tables(), (restored.folder / "secret").read_text()
    refused = restored.run("restore", rewritten(backup, tmp_path / "bad.zip", lose_a_user), "--overwrite")
    assert (refused.returncode, "nothing was changed" in refused.stderr) == (2, True)
    assert (restored.tables(), (restored.folder / "secret").read_text()) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, files: manifest["migrations"].append(["queue", "0999_later"]), "later release"),
        (lambda manifest, files: manifest.update(format=2), "later release"),
        (lambda manifest, files: manifest.update(migrations=[]), "damaged"),
        (lambda manifest, files: manifest["tables"]["accounts.user"]["columns"].pop(), "damaged"),
        (lambda manifest, files: files.update({"accounts.user.jsonl": b""}), "should have"),
    ],
)
def test_a_backup_that_is_not_ours_to_read_is_refused_with_the_cause(
    backup, new_home, tmp_path, change, cause
):
    home = new_home()
    refused = home.run("restore", rewritten(backup, tmp_path / "bad.zip", change))
    assert (refused.returncode, cause in refused.stderr, home.tables()) == (2, True, {})


def test_a_damaged_file_is_refused_or_else_reads_the_same(backup):
    whole, rng = backup.read_bytes(), Random(1)
    archive, manifest = checked(BytesIO(whole))
    for content in (b"", NEWEST.read_bytes(), *(whole[: rng.randrange(len(whole))] for _ in range(20))):
        with pytest.raises(UnusableBackup, match="damaged"):
            checked(BytesIO(content))
    refusals = 0
    for place in rng.sample(range(len(whole)), 200):
        try:
            other, again = checked(BytesIO(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]))
        except UnusableBackup:
            refusals += 1
        else:
            assert again == manifest
            assert all(other.read(name) == archive.read(name) for name in other.namelist())
    assert refusals > 100


def test_backup_replaces_nothing_but_a_backup_and_needs_a_site(original, new_home, tmp_path):
    (tmp_path / "notes").write_text("Mine.")
    assert "is not a backup" in original.run("backup", tmp_path / "notes").stderr
    assert "no site to back up" in new_home().run("backup", tmp_path / "site.zip").stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes", "Mine.")]


@pytest.mark.parametrize("kind", BOTH)
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(kind, new_restored, tmp_path):
    """Each transaction raises one number in the first table that is saved, and one in the last."""
    home, stop, written = new_restored(kind), threading.Event(), []

    def write():
        with home.connect() as database:
            while not stop.wait(0.001):
                database.execute("BEGIN")
                database.execute(f"UPDATE accounts_user SET name = '{len(written)}'")
                database.execute(f"UPDATE regrading_regrade SET reason = '{len(written)}'")
                database.execute("COMMIT")
                written.append(any(tmp_path.glob(".fitmark-*")))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        home.succeed("backup", tmp_path / "site.zip")
    finally:
        stop.set()
        writer.join()
    with ZipFile(tmp_path / "site.zip") as archive:
        tables = json.loads(archive.read(MANIFEST))["tables"]
        name, reason = (
            int(json.loads(archive.open(f"{table}.jsonl").readline())[tables[table]["columns"].index(column)])
            for table, column in (("accounts.user", "name"), ("regrading.regrade", "reason"))
        )
    assert name == reason
    assert sum(written[name:]) > 2  # Commits since that moment, while the backup was being written.


def peak_megabytes(home, *arguments):
    """By way of a small parent, because a child's peak starts from the size of the process that forks it."""
    report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True)\n"
    report += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = [sys.executable, "-c", report, *FITMARK, *map(str, arguments)]
    return (
        int(subprocess.run(command, env=home.env, check=True, capture_output=True).stdout.split()[-1]) / 1000
    )


@pytest.mark.parametrize("kind", BOTH)
def test_memory_does_not_grow_with_large_rows(kind, new_home, backup, tmp_path):
    home = new_home(kind)
    usual = peak_megabytes(home, "restore", backup)
    for number in range(60):
        home.execute("INSERT INTO courses_blob (digest, content) VALUES (?, ?)", str(number), bytes(10**6))
        home.execute(
            "INSERT INTO courses_variant (version_id, number, content) VALUES (1, ?, ?)",
            100 + number,
            "x" * 10**6,
        )
    assert peak_megabytes(home, "backup", tmp_path / "large.zip") < usual + 40
    assert peak_megabytes(home, "restore", tmp_path / "large.zip", "--overwrite") < usual + 40
    assert home.execute("SELECT count(*) FROM courses_blob WHERE length(content) = 1000000") == [(60,)]


def test_doctor_finds_a_weak_secret_a_later_releases_database_and_a_server_that_is_down(new_home):
    home = new_home().holding(NEWEST)
    home.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('queue', '0999', '2030-01-01')")
    report = home.run("doctor", FITMARK_SECRET_KEY="hunter2", REDIS_URL=f"redis://127.0.0.1:{free_port()}/0")
    failed = [line.split()[1] for line in report.stdout.splitlines() if line.startswith("FAIL")]
    assert (report.returncode, failed) == (1, ["secret", "database", "broker"])
    assert "hunter2" not in report.stdout
    assert "later release" in home.run("backup", home.folder / "site.zip").stderr
