"""Staff are told what comes next, and are warned before a wrong mark leaves the site."""

from datetime import timedelta

from django.utils import timezone

from courseapp.assessments.models import When
from tests.courseapp.people import COURSE, soup, words
from tests.courseapp.regrading.steps import SEVEN_IS_EIGHT, Regrader


def export_notes(instructor):
    return words(instructor.post(f"{COURSE}/gradebook/export/", {"format": "csv", "columns": "total"}))


def test_an_exam_leads_from_watching_to_marking_to_release(assess, instructor, student, clock):
    def next_step():
        return soup(instructor.get(f"{COURSE}/assessments/")).select("tbody td")[-1].text.strip()

    exam = assess("seven", "essay", shown=When.RELEASED, due_at=timezone.now() + timedelta(hours=1))
    student.start(exam)
    assert next_step() == "Watch the class"
    student.act("seven", "draft", student.form_in(exam, "seven"), answer="7")
    assert "1 of 2" in words(instructor.get(f"{exam.staff_url}class/"))
    student.answer(exam, "essay", "Words.")
    clock(timedelta(hours=2))
    assert next_step() == "Mark 1 answer"
    instructor.mark(exam.sittings.get().submissions.get(), 50)
    assert next_step() == "Release the results"


def test_a_key_that_was_corrected_and_not_regraded_is_named(assess, instructor, student, republish, worker):
    def warnings():
        pages = (words(instructor.get(f"{quiz.staff_url}release/")), export_notes(instructor))
        return ["and not regraded" in page for page in pages]

    quiz = assess("seven")
    student.start(quiz)
    student.answer(quiz, "seven", "8")
    assert warnings() == [False, False]
    republish(SEVEN_IS_EIGHT)
    assert warnings() == [True, True]
    Regrader(instructor, worker).regrade("seven")
    assert warnings() == [False, False]


def test_an_account_that_may_be_an_unclaimed_place_is_named(assess, course, instructor):
    def warnings():
        pages = (words(instructor.get(f"{COURSE}/gradebook/")), export_notes(instructor))
        return ["second, empty row" in page for page in pages]

    assess("seven")
    assert warnings() == [False, False]
    course.enrolments.create(name="Student One", student_id="00123")
    assert warnings() == [True, True]


def test_a_number_to_pick_never_adds_every_exercise(assess, course, instructor):
    quiz = assess()
    ticked = course.exercises.filter(slug__in=["double", "essay"]).values_list("pk", flat=True)
    reply = instructor.post(f"{quiz.staff_url}add/", {"exercise": list(ticked), "pick": "2"})
    assert ("press Add as one pool" in words(reply), quiz.slots.count()) == (True, 0)


def test_a_pasted_roster_is_read_as_a_file_is(instructor):
    url = f"{COURSE}/people/roster/upload"
    pasted = "Name, Email, Student ID\r\nStudent One, one@example.edu, 00123"
    [added] = instructor.post(url, {"pasted": pasted}, follow=True).context["plan"].added
    assert (added.name, added.email, added.student_id) == ("Student One", "one@example.edu", "00123")
    assert "either a file or a pasted list" in words(instructor.post(url, {"pasted": " "}))
