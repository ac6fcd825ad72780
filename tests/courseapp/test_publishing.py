import pytest
from django.apps import apps

from courseapp.courses import publishing
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Exercise, Variant
from exercises.problems import Unsound
from tests.courseapp.people import COURSE, newest, words
from tests.courseapp.small_course import FILES, RIGHT_CODE, edited

NEW_KEY = edited("exercises/seven.md", "7", "8")
NEW_TITLE = edited("course.md", "A small", "A little")


def versions():
    return dict(Exercise.objects.values_list("slug", "current"))


def everything():
    return [
        list(model.objects.order_by("pk").values()) for model in apps.get_app_config("courses").get_models()
    ]


def test_an_unchanged_folder_changes_nothing(republish):
    before = everything()
    assert not republish({})
    assert everything() == before


def test_only_a_changed_exercise_gets_a_new_version(republish):
    before = versions()
    assert republish(NEW_KEY | NEW_TITLE)
    assert [slug for slug, version in versions().items() if version != before[slug]] == ["seven"]


def test_a_new_key_marks_new_answers_and_leaves_old_grades_as_they_were(student, classmate, republish):
    student.submit("seven", "7")
    old = newest()
    republish(NEW_KEY)
    classmate.submit("seven", "7")
    assert (student.score("seven").reported, classmate.score("seven").reported) == (1, 0)
    assert exercise_with(old.grade.version.digest).question.answer == 7


def test_waiting_code_is_graded_on_the_version_that_it_answered(student, worker, republish):
    reply = student.submit("double", RIGHT_CODE)
    republish(edited("exercises/double.py", "x + x", "x + x + x"))
    worker.drain()
    assert "Correct" in words(student.poll(reply))


def test_what_is_removed_keeps_its_work_and_can_come_back(student, instructor, republish):
    student.submit("seven", "7")
    student.send(f"{COURSE}/lessons/second/finish")
    before = versions()
    republish({"exercises/seven.md": None, "lessons/2-second.md": None})
    assert student.open("seven").status_code == student.get(f"{COURSE}/lessons/second/").status_code == 404
    assert "seven" not in instructor.get(f"{COURSE}/gradebook/marks.csv").text
    for person in (student, instructor):
        assert "Correct" in words(person.get(newest().get_absolute_url()))
    republish({})
    assert versions() == before
    assert all(text in words(student.get(f"{COURSE}/lessons/second/")) for text in ("Solved", "Finished"))


@pytest.mark.parametrize(
    "flaw",
    [
        {"exercises/triple.py": "raise ValueError"},
        {"exercises/name-it.md": None},
        edited("lessons/1-first.md", "flats.csv", "missing.csv"),
    ],
    ids=["reference", "placing", "working"],
)
def test_an_unsound_folder_publishes_nothing(republish, flaw):
    before = everything()
    with pytest.raises(Unsound):
        republish(NEW_KEY | NEW_TITLE | flaw)
    assert everything() == before


def test_a_failure_while_storing_publishes_nothing(republish, monkeypatch):
    before = everything()
    monkeypatch.setattr(publishing, "requeue_faults", lambda course: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        republish(NEW_KEY | NEW_TITLE)
    assert everything() == before


@pytest.mark.parametrize("slug", ["small", "new"])
def test_two_publications_that_overlap_leave_the_later_one_whole(republish, monkeypatch, slug):
    build_variants = publishing.build_variants

    def let_another_finish_first(*arguments):
        monkeypatch.undo()
        republish(NEW_KEY, slug)
        return build_variants(*arguments)

    monkeypatch.setattr(publishing, "build_variants", let_another_finish_first)
    republish({"exercises/name-it.md": FILES["exercises/seven.md"]}, slug)
    seven = Exercise.objects.get(course__slug=slug, slug="seven")
    assert (seven.current.digest, exercise_with(seven.digest).question.answer) == (seven.digest, 7)


def test_each_course_draws_its_own_numbers_but_shares_the_lessons(republish):
    republish({}, "other")
    pools = Variant.objects.filter(version__exercise__slug="triple").order_by("number")
    ours, theirs = (
        [v.content for v in pools.filter(version__exercise__course__slug=s)] for s in ("small", "other")
    )
    assert (ours[0] == theirs[0], ours[1:] == theirs[1:]) == (True, False)
