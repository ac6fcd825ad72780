from courseapp.commands.check import reports_on
from tests.exercises.folders import write_course


def test_check_names_what_is_no_part_of_the_course(tmp_path, grader, capsys):
    strays = ["lessons/week1/x.md", "lesson/a.md", "lesson/b.md", "data/x.xlsx", "data/x.tsv", ".git/config"]
    list(reports_on(str(write_course(tmp_path, dict.fromkeys(strays, ""))), grader))
    assert capsys.readouterr().err.endswith("left out: data/x.tsv, data/x.xlsx, lesson, lessons/week1.\n")


def test_check_names_nothing_in_a_tidy_course(tmp_path, grader, capsys):
    list(reports_on(str(write_course(tmp_path, {})), grader))
    assert not capsys.readouterr().err
