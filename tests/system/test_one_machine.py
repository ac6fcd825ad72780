"""`fitmark serve` with its defaults: SQLite, a folder of files as the broker, and a real Celery worker."""

import csv
import os
import signal
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from exercises.folder import BUILT_IN
from tests.hosts import FITMARK, ON_SQLITE, environment, eventually
from tests.processes import children_of, command_of, descendants_of, is_alive
from tests.system.answers import RIGHT, THROUGH_ZERO, right_unless_it_can_read
from tests.visitor import COURSE, Visitor


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(serving, folder):
    with serving(folder, services=ON_SQLITE) as site:
        yield site


def query(folder, sql):
    with closing(sqlite3.connect(folder / "home" / "fitmark.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


def marks(site):
    rows = csv.DictReader(site.command("gradebook", "ml-foundations").removeprefix("\ufeff").splitlines())
    return {
        row["Email"]: {title.partition(" (out of ")[0]: cell for title, cell in row.items()} for row in rows
    }


def test_a_worker_grades_code_and_the_gradebook_has_the_best_mark(site):
    student = Visitor(site.url).register("Student One", "one@example.org")
    assert student.submit("fit-line", RIGHT) == "correct"
    assert student.submit("fit-line", THROUGH_ZERO) == "incorrect"
    assert marks(site)["one@example.org"]["fit-line"] == "1"


def test_code_cannot_read_the_database_the_secret_or_the_reference(site, folder):
    private = (
        folder / "home/fitmark.sqlite3",
        folder / "home/secret",
        BUILT_IN / "exercises/fit-line.py",
    )
    assert Visitor(site.url).submit("fit-line", right_unless_it_can_read(*private)) == "correct"


def test_the_data_is_private_to_its_owner(site, folder):
    for path in (folder / "home", folder / "home/secret", folder / "home/fitmark.sqlite3"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_it_listens_on_the_loopback_alone(site):
    port = f":{int(site.url.rpartition(':')[2]):04X}"
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in sockets if row[1].endswith(port) and row[3] == "0A"] == [f"0100007F{port}"]


@pytest.mark.parametrize(("same", "cause"), [("port", "--port"), ("home", "already running")])
def test_a_second_server_is_refused_with_the_cause(site, tmp_path, same, cause):
    port, env = (site.url.rpartition(":")[2], environment(tmp_path)) if same == "port" else ("0", site.env)
    second = subprocess.run([*FITMARK, "serve", "--port", port], env=env, capture_output=True, text=True)
    assert second.returncode == 2
    assert cause in second.stderr


def test_a_submission_outlives_the_worker_that_was_grading_it(site, folder):
    student = Visitor(site.url).register("Student Two", "two@example.org")
    reply = student.send("fit-line", "import time; time.sleep(3)\n" + RIGHT)
    eventually(lambda: query(folder, "select 1 from queue_job where lease is not null"), "the claim")
    [worker] = [pid for pid in children_of(site.process.pid) if "worker" in command_of(pid)]
    sandboxes = descendants_of(worker)
    os.kill(worker, signal.SIGKILL)
    assert sandboxes
    eventually(lambda: not any(map(is_alive, sandboxes)), "the sandboxes to end")
    assert student.wait(reply) == "correct"
    grades = "select count(*) from attempts_grade group by submission_id order by submission_id desc"
    assert query(folder, grades)[0] == (1,)


def test_ctrl_c_stops_everything_and_the_next_start_keeps_the_data(site, serving, folder):
    """It comes last, because it ends the site that the others share."""
    Visitor(site.url).register("Instructor", "instructor@example.org", site.instructor_link())
    student = Visitor(site.url).register("Student Three", "three@example.org")
    assert student.submit("held-out-house", "$377k") == "correct"
    reply = student.send("fit-line", "import time; time.sleep(3)\n" + RIGHT)
    processes = descendants_of(site.process.pid)
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(60) == 0
    assert len(processes) > 5
    assert not any(map(is_alive, processes))
    assert "Traceback" not in site.log.read_text()
    with serving(folder, services=ON_SQLITE) as again:
        returning = Visitor(again.url)
        returning.cookies = student.cookies
        assert returning.wait(reply) == "correct"
        assert "Student Three" in returning.request(f"{COURSE}/")
        assert marks(again)["three@example.org"]["Total"] == "2"
        assert "/welcome/" not in again.log.read_text()
