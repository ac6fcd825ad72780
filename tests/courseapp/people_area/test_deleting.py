import pytest
from django.apps import apps

from courseapp.attempts.models import Submission
from courseapp.courses.models import Course
from courseapp.gradebook.models import Mark
from courseapp.people.editing import change_place
from tests.courseapp.people import COURSE, words
from tests.courseapp.small_course import RIGHT_CODE

DELETE = f"{COURSE}/settings/delete"


def test_a_course_with_only_staffs_trials_goes_once_its_address_is_typed(course, instructor, assess):
    homework = assess("seven", "double", "essay")
    instructor.start(homework)
    for slug, answer in {"seven": "7", "double": RIGHT_CODE, "essay": "Words."}.items():
        instructor.answer(homework, slug, answer)
    instructor.ask("A question")
    course.categories.create(name="Homework", weight=10)
    assert Submission.objects.count() == 3
    assert "not this course's address" in words(instructor.post(DELETE, {"address": "other"}))
    assert instructor.post(DELETE, {"address": "small"}).url == "/"
    left = {model.__name__ for model in apps.get_models() if model.objects.exists()}
    assert left <= {"User", "Session", "Tally", "Blob", "ContentType", "Permission"}


WORK = {
    "an answer": lambda student, homework: student.submit("pick", "0"),
    "a draft": lambda student, homework: student.act("essay", "draft", answer="Half a thought"),
    "a sitting": lambda student, homework: student.start(homework),
    "a question": lambda student, homework: student.ask("Why?"),
    "a mark": lambda student, homework: Mark.objects.create(
        column=homework.column, enrolment=student.place(), given=0
    ),
}


@pytest.mark.parametrize("do", WORK.values(), ids=WORK)
def test_anything_of_a_students_keeps_the_course(instructor, student, assess, do):
    do(student, assess("seven"))
    assert "cannot be deleted" in words(instructor.post(DELETE, {"address": "small"}))
    assert Course.objects.exists()


def test_work_that_arrives_after_the_check_is_kept_too(course, instructor, guest, monkeypatch):
    guest.submit("seven", "7")
    monkeypatch.setattr("courseapp.catalogue.deleting.why_it_stays", lambda course: "")
    assert "cannot be deleted" in words(instructor.post(DELETE, {"address": "small"}))
    assert (Submission.objects.get().score, course.enrolments.count()) == (1, 1)


@pytest.mark.parametrize("role", ["assistant", "instructor"])
@pytest.mark.parametrize("work", ["an answer", "a sitting", "a question"])
def test_a_students_work_keeps_the_course_after_they_join_its_staff(instructor, student, assess, work, role):
    WORK[work](student, assess("seven"))
    change_place(student.place(), {"role": role}, instructor.user, "They teach now.")
    assert "cannot be deleted" in words(instructor.post(DELETE, {"address": "small"}))
    assert Course.objects.exists()


@pytest.mark.parametrize(("role", "stays"), [("assistant", True), ("instructor", False)])
def test_only_an_instructors_work_is_a_trial(course, instructor, student, role, stays):
    student.send(f"{COURSE}/join")
    change_place(student.place(), {"role": role}, instructor.user, "They teach now.")
    student.submit("seven", "7")
    instructor.post(DELETE, {"address": "small"})
    assert Course.objects.exists() == stays
