import subprocess

import pytest

from tests.forked import run_fitmark
from tests.hosts import FITMARK, ON_SQLITE, environment

COURSE = "---\ntitle: A small course\n---\n"
EXERCISE = "---\nkind: number\ntitle: Add\nanswer: 4\npractice: true\n---\nWhat is 2 + 2?\n"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def fitmark(home):
    def run(*arguments, **env):
        return run_fitmark(*arguments, env=environment(home, **env))

    return run


def test_doctor_shows_what_the_sandbox_was_seen_to_do(fitmark):
    report = fitmark("doctor", **ON_SQLITE)
    assert report.returncode == 0
    assert "be refused the network" in report.stdout
    assert "SQLite" in report.stdout


def test_only_a_sound_folder_is_published(fitmark, tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "course.md").write_text(COURSE)
    (tmp_path / "exercises/add.md").write_text(EXERCISE.replace("answer", "anwser"))
    refused = fitmark("sync", tmp_path, "--yes", "--as", "small")
    assert refused.returncode == 1
    assert "exercises/add.md:4" in refused.stderr
    assert "There is no course small" in fitmark("gradebook", "small").stderr

    (tmp_path / "exercises/add.md").write_text(EXERCISE)
    assert "/courses/small/" in fitmark("sync", tmp_path, "--yes", "--as", "small").stdout
    assert fitmark("sync", tmp_path, "--yes", "--as", "small").stdout == "Nothing has changed.\n"
    assert fitmark("gradebook", "small", "--rebuild", "--output", tmp_path / "marks.csv").returncode == 0
    assert (tmp_path / "marks.csv").read_text("utf-8-sig") == (
        '"Name","Email","Login","Student ID","Section",'
        '"add (out of 1)","Total (out of 1)","Grading pending"\n'
    )


def test_a_link_is_for_the_public_address_and_needs_a_real_account(fitmark):
    fitmark("migrate")
    assert fitmark("link", FITMARK_URL="https://example.org/").stdout.startswith(
        "https://example.org/welcome/"
    )
    assert "No account" in fitmark("link", "nobody@example.org").stderr


@pytest.mark.parametrize("arguments", [(), ("--help",), ("help",)])
def test_help_lists_the_commands(home, arguments):
    assert "doctor" in subprocess.check_output([*FITMARK, *arguments], env=environment(home), text=True)
