"""The view of lessons and practice, which is all that a course with no columns has."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseapp.accounts.models import User
from courseapp.courses.models import Exercise
from courseapp.gradebook.models import Score
from courseapp.gradebook.points import in_points
from courseapp.gradebook.scores import rebuild_scores
from courseapp.gradebook.table import PAGE_SIZE
from courseapp.people.models import Enrolment
from courseapp.templatetags.text import percent, points
from tests.courseapp.gradebook import pages
from tests.courseapp.gradebook.pages import GRADEBOOK, csv_rows
from tests.courseapp.people import COURSE, newest, words
from tests.courseapp.small_course import RIGHT_CODE


def enrol(course, *names):
    known = User.objects.count()
    users = User.objects.bulk_create(
        User(name=name, email=f"student{number}@example.org") for number, name in enumerate(names, known)
    )
    Enrolment.objects.bulk_create(Enrolment(user=user, name=user.name, course=course) for user in users)
    return users


def table(instructor, **query):
    return {name: list(row.values()) for name, row in pages.table(instructor, **query).items()}


def sheet(instructor):
    file = instructor.get(f"{GRADEBOOK}marks.csv")
    assert file.content.startswith(b"\xef\xbb\xbf")
    return csv_rows(file)


@pytest.fixture
def marked(student, classmate, instructor, worker, course):
    enrol(course, "student Three")
    student.submit("double", RIGHT_CODE)
    student.submit("seven", "6")
    student.submit("blanks", "1", "5")
    classmate.submit("essay", "My essay")
    instructor.mark(newest(), 80)
    instructor.submit("seven", "7")
    worker.drain()


def test_the_page_and_the_csv_agree_on_points_and_tell_no_mark_from_zero(marked, instructor):
    assert table(instructor) == {
        "Student One": ["2.5", "2", "0", "0.5"],
        "student Three": ["–", "–", "–", "–"],
        "Student Two": ["3.2", "–", "3.2", "–"],
    }
    columns = ("Name", "double (out of 2)", "seven (out of 1)", "essay (out of 4)", "Total (out of 16)")
    assert [[row[column] for column in columns] for row in sheet(instructor)] == [
        ["Student One", "2", "0", "", "2.5"],
        ["student Three", "", "", "", ""],
        ["Student Two", "", "", "3.2", "3.2"],
    ]


def test_lessons_stay_as_a_second_view_and_say_what_is_pending(student, instructor, assess):
    assess("pick")
    student.submit("seven", "7")
    student.submit("essay", "My essay")
    assert table(instructor)["Student One"] == ["–", "–", "–"]
    assert table(instructor, view="lessons", only="pending") == {"Student One": ["1", "–", "1 pending", "–"]}
    rows = csv_rows(instructor.get(f"{GRADEBOOK}marks.csv?view=lessons"))
    assert [row["Grading pending"] for row in rows] == ["essay", ""]


def test_the_table_sorts_by_any_column(marked, instructor, course):
    def order(sort):
        return " ".join(name.split()[1] for name in table(instructor, sort=sort))

    assert [order(sort) for sort in ("name", "-name", "nonsense")] == [
        "One Three Two",
        "Two Three One",
        "One Three Two",
    ]
    assert [order(sort) for sort in ("total", "-total")] == ["One Two Three", "Two One Three"]
    assert order(course.lessons.first().pk) == "One Three Two"


def test_a_students_page_lists_their_marks_and_submissions(marked, student, instructor):
    page = instructor.get(f"{GRADEBOOK}students/{student.place().pk}/")
    assert {exercise.slug: in_points(mark) for exercise, mark in page.context["marks"]} == {
        "double": 2,
        "seven": 0,
        "blanks": 0.5,
    }
    assert len(page.context["page"]) == 3


def test_search_finds_names_and_addresses_in_any_case_and_takes_symbols_as_they_are(
    student, instructor, course
):
    enrol(course, "Student Ève", "Student (100%)")
    student.send(f"{COURSE}/join")
    found = [list(table(instructor, find=text)) for text in ("ève", "STUDENT@", "%)", " student  one ", ".*")]
    assert found == [["Student Ève"], ["Student One"], ["Student (100%)"], ["Student One"], []]


def test_an_empty_gradebook_says_what_to_do_and_still_sorts(instructor, course):
    assert "No student has joined" in words(instructor.get(GRADEBOOK))
    enrol(course, "Student One")
    Exercise.objects.update(private=True)
    assert table(instructor, sort="-total") == {"Student One": ["–"]}


def test_the_csv_keeps_odd_names_whole_and_runs_no_formula(instructor, course):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"]
    plain = ['Student "One", Junior', "Étudiant 学生", "00123"]
    mended = {"Student;=1+1": "Student;'=1+1", "Two\nlines": "Two lines"}
    mended |= {name: f"'{name.strip()}" for name in formulas}
    enrol(course, *mended, *plain)
    assert {row["Name"] for row in sheet(instructor)} == {*mended.values(), *plain}


def test_query_counts_do_not_depend_on_the_size_of_the_class(marked, instructor, student, course):
    def counts():
        staff = ["gradebook/", "gradebook/?sort=-total", "gradebook/marks.csv", "inbox/"]
        visits = [(instructor, page) for page in staff] + [(student, page) for page in ("", "progress/")]
        for person, page in visits:
            with CaptureQueriesContext(connection) as queries:
                person.get(f"{COURSE}/{page}")
            yield len(queries)

    few = list(counts())
    Score.objects.bulk_create(
        Score(student=user, exercise=exercise, best=1, reported=1, used=1, graded=1)
        for user in enrol(course, *(f"Student {number}" for number in range(PAGE_SIZE)))
        for exercise in course.exercises.all()[:2]
    )
    assert list(counts()) == few
    assert len(table(instructor, sort="total") | table(instructor, sort="total", page=2)) == PAGE_SIZE + 3


def test_scores_can_be_rebuilt_from_the_submissions(marked, student, course):
    def scores():
        return set(Score.objects.values_list("student", "exercise", "best", "reported", "used", "graded"))

    before = scores()
    student.score("seven").delete()
    Score.objects.update(best=0.1, reported=0.1, used=9)
    Score.objects.create(
        student=student.user, exercise=course.exercises.get(slug="pick"), best=1, used=1, graded=1
    )
    rebuild_scores(course)
    assert scores() == before


def test_numbers_are_shown_without_flattery_or_lost_digits():
    assert [percent(share) for share in (1, 0.999, 0.625, 0)] == ["100%", "99%", "63%", "0%"]
    assert [points(value) for value in (100, 12345.67, 1 / 3, 0)] == ["100", "12345.67", "0.33", "0"]
