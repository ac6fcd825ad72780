"""Written answers, which a person marks."""

import pytest

from courseapp.attempts.models import Grade
from tests.courseapp.people import COURSE, newest, words
from tests.courseapp.small_course import FILES, RIGHT_CODE, edited


def waiting(instructor):
    page = instructor.get(f"{COURSE}/marking/exercises/essay/").context["page"]
    return [submission.response[0] for submission in page if not submission.grade]


def test_a_written_answer_waits_for_a_marker_whose_reason_reaches_the_student(student, instructor):
    assert "Handed in" in words(student.submit("essay", "My essay"))
    assert (waiting(instructor), student.score("essay").reported) == (["My essay"], None)
    url = newest().get_absolute_url()
    assert ("RUBRIC" in instructor.get(url).text, "RUBRIC" in student.get(url).text) == (True, False)
    instructor.mark(newest(), "62.5", "Name the remedy too.")
    assert "Name the remedy too." in words(student.open("essay"))
    assert (waiting(instructor), student.score("essay").reported) == ([], 0.625)


def test_a_changed_mark_stands_even_if_lower_and_the_first_is_kept(student, instructor):
    student.submit("essay", "My essay")
    for percent in (100, 25):
        instructor.mark(newest(), percent)
    grades = [(grade.verdict.score, grade.marker) for grade in Grade.objects.order_by("id")]
    assert grades == [(1, instructor.user), (0.25, instructor.user)]
    assert student.score("essay").reported == 0.25


@pytest.mark.parametrize(
    ("percent", "text"),
    [("101", "Why"), ("-1", "Why"), ("", "Why"), ("nan", "Why"), ("1e400", "Why"), ("50", " ")],
)
def test_a_mark_needs_a_percentage_and_a_reason(student, instructor, percent, text):
    student.submit("essay", "My essay")
    assert instructor.mark(newest(), percent, text).status_code == 400
    assert not Grade.objects.exists()


def test_a_rewritten_answer_takes_the_place_of_the_first_but_a_blank_one_does_not(student, instructor):
    for text in ("First", "Second", " "):
        student.submit("essay", text)
    assert waiting(instructor) == ["Second"]
    assert instructor.get(f"{COURSE}/marking/answers/{newest().pk}/").url == newest().get_absolute_url()


def test_an_answer_sent_after_the_solution_does_not_hide_one_that_can_earn_marks(student, instructor):
    student.submit("essay", "First")
    instructor.mark(newest(), 25)
    student.submit("essay", "Second")
    student.act("essay", "solution")
    student.submit("essay", "Copied")
    assert waiting(instructor) == ["Second", "Copied"]


def test_someone_who_studies_alone_need_not_wait_for_a_marker_to_see_the_solution(guest):
    guest.submit("essay", " ")
    assert guest.act("essay", "solution").status_code == 403
    guest.submit("essay", "First")
    assert "WORKED" in guest.act("essay", "solution").text


def test_with_counted_attempts_the_solution_opens_once_all_are_handed_in(student, republish):
    republish(edited("exercises/essay.md", "points: 4", "attempts: 2"))
    for text in ("First", "Second"):
        assert student.act("essay", "solution").status_code == 403
        student.submit("essay", text)
    assert "WORKED" in student.act("essay", "solution").text


def test_what_can_be_marked_by_rubric_goes_by_the_version_that_was_answered(student, instructor, republish):
    student.submit("essay", "My essay")
    essay = newest()
    student.submit("double", RIGHT_CODE)
    swapped = {
        "exercises/essay.md": FILES["exercises/seven.md"],
        "exercises/double.md": FILES["exercises/essay.md"],
    }
    republish(swapped | {"exercises/double.py": None})
    pages = [instructor.get(f"{COURSE}/marking/answers/{one.pk}/") for one in (essay, newest())]
    assert ([page.status_code for page in pages], waiting(instructor)) == ([200, 302], ["My essay"])
