"""The command-line contract of `fitmark grade`, through a real process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.exercises.folders import PRODUCT, exercise, write_course
from tests.forked import run_fitmark

ROOT = Path(__file__).parents[2]
RIGHT = (
    "import numpy as np\ndef fit_line(area, rent):\n    print('café')\n    return np.polyfit(area, rent, 1)\n"
)
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["%matplotlib inline\n", RIGHT]}]})
FILES = {
    "slow.py": (f"import time\ntime.sleep(0.3)\n{RIGHT}", "correct"),
    "swapped.py": (RIGHT.replace("1)", "1)[::-1]"), "incorrect"),
    "raises.py": ("def fit_line(area, rent):\n\n    return 1 / 0\n", "error"),
    "syntax.py": ("def fit_line(area, rent)\n", "invalid"),
    "missing.py": (None, "invalid"),
    "empty.py": ("", "invalid"),
    "picture.py": (b"\x89PNG\x00", "invalid"),
    "windows.PY": (RIGHT.replace("\n", "\r\n").encode("windows-1252"), "correct"),
    "notepad.py": (RIGHT.encode("utf-16"), "correct"),
    "my work (2).ipynb": (NOTEBOOK, "correct"),
    "notebook.txt": (NOTEBOOK, "correct"),
    "damaged.ipynb": (NOTEBOOK[:-9], "invalid"),
}


def fitmark(folder, *arguments, program=(), **environment):
    """Run in `folder`, which also holds the site's secret. Python starts afresh only where that matters."""
    environment = os.environ | {"FITMARK_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)} | environment
    if not program and "PYTHONIOENCODING" not in environment:
        return run_fitmark(*arguments, env=environment, cwd=folder)
    command = [sys.executable, *(program or ("-m", "courseapp")), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def verdicts(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    files = {name: text for name, (text, _) in FILES.items() if text is not None}
    folder = write_course(tmp_path_factory.mktemp("batch"), files)
    return fitmark(folder, "grade", "fit-line", *FILES, "--jobs", 4, "--json")


def test_each_file_gets_one_line_of_json_in_the_order_given(batch):
    assert [(v["answer"], v["status"]) for v in verdicts(batch)] == [(n, s) for n, (_, s) in FILES.items()]
    assert batch.stderr == ""


def test_a_line_holds_the_score_diagnosis_feedback_and_output(batch):
    right, swapped, raises, _, missing, *_ = verdicts(batch)
    assert (right["score"], right["diagnosis"]) == (1, None)
    assert "café\n" in right["output"]
    assert (swapped["score"], swapped["diagnosis"]) == (0, "swapped-order")
    assert "line 3" in raises["feedback"]
    assert "No such file" in missing["feedback"]


def test_a_seed_repeats_a_draw_on_another_site(tmp_path):
    def draw(seed, home):
        run = fitmark(tmp_path, "grade", "fit-line", "a.py", "--seed", seed, "--json", FITMARK_HOME=home)
        return verdicts(run)[0]["draw"]

    (tmp_path / "a.py").write_text(RIGHT, "utf-8")
    assert draw(1, "one") == draw(1, "other") != draw(2, "one")


def test_typed_answers_are_marked_on_the_lessons_own_variant_through_manage_py(tmp_path):
    answers = [f"--answer={text}" for text in ("$377k", "383", "", "-377")]
    run = fitmark(tmp_path, "grade", "held-out-house", *answers, "--json", program=[ROOT / "manage.py"])
    assert [(v["status"], v["diagnosis"]) for v in verdicts(run)] == [
        ("correct", None),
        ("incorrect", "age-sign"),
        ("invalid", None),
        ("incorrect", None),
    ]


def test_a_seed_draws_other_numbers_and_shows_them_apart_from_the_json(tmp_path):
    text = exercise("kind: number", "{{ w }} * {{ x }}")
    write_course(tmp_path, {"exercises/rent.md": text, "exercises/rent.py": PRODUCT})
    command = ("grade", "exercises/rent.md", "--seed", 1, "--json")
    first = fitmark(tmp_path, *command, "--answer=4 * 10")
    second = fitmark(tmp_path, *command, f"--answer={first.stderr}")
    assert [verdicts(run)[0]["status"] for run in (first, second)] == ["incorrect", "correct"]


def test_an_exercise_outside_any_course_is_named_by_its_path(tmp_path):
    files = {"Rent.md": exercise("kind: code"), "Rent.py": PRODUCT, "a.py": "def product(w, x): return x * w"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert verdicts(fitmark(tmp_path, "grade", "Rent.py", "a.py", "--json"))[0]["status"] == "correct"


def test_a_verdict_is_printed_in_words_whatever_the_terminal_can_show(tmp_path):
    run = fitmark(tmp_path, "grade", "one-residual", "--answer=370;-15", PYTHONIOENCODING="ascii")
    assert (run.returncode, run.stdout.splitlines()[0]) == (0, "'370;-15': partial, 50% (sign-reversed)")


def test_an_authors_fault_is_no_grade_and_fails_the_command(tmp_path):
    python = PRODUCT + '@mistake("same", "So.")\ndef same(w, x): return x * w'
    write_course(tmp_path, {"exercises/rent.md": exercise("kind: code"), "exercises/rent.py": python})
    run = fitmark(tmp_path, "grade", "exercises/rent", "--answer=def product(w, x): return 0", "--json")
    assert (run.returncode, json.loads(run.stdout)["status"]) == (1, "fault")
    assert "the mistake same" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("fit-lin a.py", "Did you mean fit-line?"),
        ("fit-line", "Name the files"),
        ("fit-line a.py --jobs 0", "from 1 to 64"),
        ("held-out-house a.py", "--answer=TEXT"),
        ("audit-a-report --answer=a", "a person marks"),
        ("exercises/bad.md --answer=1", "exercises/bad.md:3: `kind` must be"),
    ],
)
def test_a_misuse_is_explained_with_exit_status_2_and_no_output(tmp_path, arguments, words):
    write_course(tmp_path, {"exercises/bad.md": exercise("kind: essay")})
    run = fitmark(tmp_path, "grade", *arguments.split(), "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr
