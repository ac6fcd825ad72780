import sqlite3
from contextlib import closing

import pytest
from python_calamine import CalamineWorkbook

from courseapp.demo.answers import SENTENCES, SLIPS
from courseapp.lms import exports
from exercises.folder import BUILT_IN, Folder
from exercises.sections import first_code
from tests.forked import run_fitmark
from tests.hosts import ON_SQLITE, environment

SIZE = 10


def fitmark(home, *arguments):
    return run_fitmark(*arguments, env=environment(home, **ON_SQLITE))


def column(home, query):
    with closing(sqlite3.connect(home / "fitmark.sqlite3")) as database:
        return [row[0] for row in database.execute(query)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The class is made in two runs, as it would be after one was stopped."""
    home = tmp_path_factory.mktemp("demo") / "new"
    made, grown = (fitmark(home, "demo", "--students", size) for size in (SIZE - 2, SIZE))
    assert (made.returncode, grown.returncode) == (0, 0), made.stderr + grown.stderr
    assert "simulated class of 8 students" in made.stdout
    assert "fitmark serve" in made.stdout
    assert "Added 2 simulated students" in grown.stdout
    return home


def test_the_class_is_labelled_as_simulated_and_nobody_can_sign_in_to_it(home):
    assert column(home, "select admits_guests from courses_course where title like '%simulated%'") == [0]
    assert all(name.startswith("Simulated ") for name in column(home, "select name from people_enrolment"))
    assert all(email.endswith(".example.org") for email in column(home, "select email from accounts_user"))
    assert all(password.startswith("!") for password in column(home, "select password from accounts_user"))
    assert "0041004" in column(home, "select student_id from people_enrolment")


def test_running_it_again_changes_nothing(home):
    tables = ["attempts_submission", "people_enrolment", "assessments_assessment", "audit_change"]
    sizes = " union all ".join(f"select count(*) from {table}" for table in tables)
    before, again = column(home, sizes), fitmark(home, "demo", "--students", 3)
    assert (again.returncode, column(home, sizes)) == (0, before)
    assert f"with {SIZE} students. Nothing has changed." in again.stdout


def test_answers_are_really_graded_and_only_essays_wait(home):
    sent = "attempts_submission s join courses_exercise e on e.id = s.exercise_id"
    assert set(column(home, f"select e.kind from {sent} where s.score is null")) == {"written"}
    assert column(home, "select count(*) from queue_job") == [0]
    assert column(home, "select count(*) from attempts_submission where received_at > datetime('now')") == [0]
    code = f"from {sent} join attempts_grade g on g.id = s.grade_id where e.kind = 'code'"
    assert all(column(home, f"select json_extract(g.content, '$.draw') {code}"))
    outcomes = set(column(home, f"select s.status || ' ' || s.diagnosis {code}"))
    assert {"correct ", "incorrect ", "incorrect sign-reversed"} <= outcomes


def test_the_term_has_late_work_an_extension_and_extra_time(home):
    assert any(column(home, "select days_late from gradebook_mark"))
    assert column(home, "select count(*) from assessments_extension") == [1]
    assert 1.5 in column(home, "select time_multiplier from people_enrolment")
    stage = "(opens_at < datetime('now')) + (over_at < datetime('now'))"
    assert set(column(home, f"select {stage} from assessments_assessment")) == {0, 1, 2}


@pytest.mark.parametrize("format", exports.FORMATS)
def test_every_export_holds_every_student(home, format, tmp_path):
    export = fitmark(home, "gradebook", "demo", "--format", format, "--output", tmp_path / "marks")
    assert (export.returncode, "Left out" in export.stderr) == (0, False), export.stderr
    if format == "xlsx":
        with (tmp_path / "marks").open("rb") as file:
            rows = (
                CalamineWorkbook.from_filelike(file)
                .get_sheet_by_index(0, load_merged_cells=False)
                .to_python()
            )
    else:
        rows = (tmp_path / "marks").read_text().splitlines()
    assert sum("simulated" in str(row) for row in rows) == SIZE


def test_a_real_course_called_demo_is_left_alone(tmp_path):
    real = "Course.objects.create(slug='demo', title='A real course')"
    steps = (["migrate", "--skip-checks"], ["shell", "-c", real])
    assert [fitmark(tmp_path, *words).returncode for words in steps] == [0, 0]
    refused = fitmark(tmp_path, "demo")
    assert (refused.returncode, column(tmp_path, "select id from accounts_user")) == (2, [])
    assert "course of its own" in refused.stderr


@pytest.mark.parametrize("size", [0, 10**9])
def test_an_impossible_size_is_refused(tmp_path, size):
    assert "--students must be from 1" in fitmark(tmp_path, "demo", "--students", size).stderr


def test_the_simulated_answers_still_fit_the_built_in_course():
    folder = Folder(BUILT_IN)
    for slug, slips in SLIPS.items():
        assert [old for old, _ in slips if old not in first_code(folder.exercise(slug).solution)] == []
    for slug, sentences in SENTENCES.items():
        assert len(sentences) == folder.exercise(slug).points
