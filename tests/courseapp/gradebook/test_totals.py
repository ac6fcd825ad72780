from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone

from courseapp.assessments.scheduling import apply_changes, apply_changes_to
from courseapp.assessments.sittings import collect_ended
from courseapp.gradebook import book
from courseapp.gradebook.book import Book
from courseapp.gradebook.models import Mark
from courseapp.gradebook.points import in_units
from tests.courseapp.small_course import RIGHT_CODE

HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True, params=[0, 500], ids=["whole course", "named students"])
def either_way_of_reading(request, monkeypatch):
    monkeypatch.setattr(book, "FEW_ENOUGH_TO_NAME", request.param)


def totals(course, *places):
    gradebook = Book(course)
    rows = gradebook.cells([place.pk for place in places])
    return [gradebook.total(rows[place.pk]).share for place in places]


def test_with_no_categories_the_total_is_of_points_and_excused_work_is_left_out(course, places, paper):
    one, two, three = places
    paper("Quiz", 10, {one: 5, two: "EX", three: "EX"})
    paper("Exam", 90, {one: 90, two: 30, three: "EX"})
    assert totals(course, *places) == [Fraction(95, 100), Fraction(1, 3), None]


def test_a_blank_on_paper_is_zero_only_once_someone_in_the_class_has_a_mark(course, places, paper):
    one, two, three = places
    three.dropped_at = timezone.now()
    three.save()
    column = paper(marks={two: "EX", three: 4})
    assert totals(course, one, two) == [None, None]
    column.marks.filter(enrolment=two).update(given=in_units(5), is_excused=False)
    assert totals(course, one, two) == [0, Fraction(1, 2)]


def test_columns_in_no_category_take_the_weight_that_is_left_or_are_named(course, places, paper):
    one, exams = places[0], course.categories.create(name="Exams", weight=75)
    paper("Exam", 10, {one: 10}, category=exams)
    paper("Poster", 10, {one: 0})
    assert totals(course, one) == [Fraction(3, 4)]
    assert Book(course).notes() == [
        "In no category, so together they take the 25% that the categories leave: Poster."
    ]
    course.categories.create(name="Still empty", weight=25)
    assert totals(course, one) == [1]
    assert "NOT COUNTED" in Book(course).notes()[0]


def test_missing_work_is_zero_once_the_students_own_close_has_passed(course, assess, places, clock):
    usual, extended, slower = places
    quiz = assess("seven", minutes=60, due_at=timezone.now() + HOUR)
    quiz.extensions.create(enrolment=extended, due_at=timezone.now() + 3 * HOUR)
    slower.time_multiplier = 2
    slower.save()
    apply_changes_to(slower)
    seen = []
    for _ in range(4):
        seen.append(totals(course, usual, slower, extended))
        clock(HOUR + timedelta(seconds=1))
    assert seen == [[None, None, None], [0, None, None], [0, 0, None], [0, 0, 0]]


def test_a_sitting_that_staff_reopened_is_not_missing(course, assess, student, clock):
    quiz = assess("seven", due_at=timezone.now() + HOUR)
    student.start(quiz)
    clock(2 * HOUR)
    collect_ended()
    assert totals(course, student.place()) == [0]
    quiz.sittings.update(reopened_until=timezone.now() + HOUR)
    apply_changes(quiz)
    assert totals(course, student.place()) == [None]


def test_work_that_waits_for_grading_is_never_a_zero(course, assess, student, worker, clock):
    homework = assess("seven", "double", due_at=timezone.now() + HOUR)
    student.start(homework)
    student.answer(homework, "seven", "6")
    student.answer(homework, "double", RIGHT_CODE)
    clock(2 * HOUR)
    assert (totals(course, student.place()), Book(course).waiting()) == ([None], {student.place().pk})
    worker.drain()
    assert (totals(course, student.place()), Book(course).waiting()) == ([Fraction(1, 2)], set())


def test_a_draft_that_has_yet_to_be_collected_is_pending(course, assess, student, clock):
    homework = assess("seven", due_at=timezone.now() + HOUR)
    student.start(homework)
    student.act("seven", "draft", student.form_in(homework, "seven"), answer="7")
    clock(2 * HOUR)
    assert (totals(course, student.place()), Book(course).waiting()) == ([None], {student.place().pk})
    collect_ended()
    assert totals(course, student.place()) == [1]


def test_an_override_counts_whatever_is_earned_or_pending(course, assess, student):
    homework = assess("essay", points=4)
    student.start(homework)
    student.answer(homework, "essay", "Words.")
    Mark.objects.update(given=in_units(3))
    assert (totals(course, student.place()), Book(course).waiting()) == ([Fraction(3, 4)], set())


def test_an_excuse_or_an_extension_in_an_unpublished_assessment_changes_nothing(
    course, assess, places, paper
):
    one, draft = places[0], assess("pick", is_published=False, due_at=timezone.now() - HOUR)
    draft.extensions.create(enrolment=one, extra_attempts=1)
    draft.column.marks.create(enrolment=one, is_excused=True)
    paper("Quiz", 10, {one: 5})
    assert totals(course, one) == [Fraction(1, 2)]
    paper("Exam", 10, {one: 10})
    assert totals(course, one) == [Fraction(3, 4)]


def test_an_unpublished_assessment_keeps_its_marks_and_gives_no_zero(
    course, assess, student, classmate, clock
):
    assess("pick", title="Draft", is_published=False, due_at=timezone.now() + HOUR)
    homework = assess("seven", due_at=timezone.now() + HOUR)
    student.start(homework)
    student.answer(homework, "seven", "7")
    course.assessments.update(is_published=False)
    clock(2 * HOUR)
    assert totals(course, student.place(), classmate.place()) == [1, None]
    assert [column.title for column in Book(course).columns] == ["Homework 1"]
    assert "Not published" in Book(course).notes()[0]
