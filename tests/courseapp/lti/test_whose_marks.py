"""The LMS's cell holds the latest mark of the person it is for, whatever accounts they make or link."""

from datetime import timedelta

import pytest

from courseapp.accounts.models import Identity, User
from courseapp.lti.messages import role_among
from courseapp.lti.models import LineItem, LmsCourse, Passback
from tests.courseapp.lti.lms import LEARNER, ROLE, SPEC
from tests.courseapp.lti.steps import (
    SITE,
    arrive,
    in_frame,
    launch,
    launch_as,
    learner,
    opening,
    path_of,
    press,
    teacher,
)
from tests.courseapp.people import COURSE, Person, soup, words

TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def test_unlinking_an_account_gives_no_second_go_at_an_exam(lms, linked, assess, student, guest):
    exam = assess("seven")
    launch_as(lms, student, learner())
    student.start(exam)
    student.post(f"/identities/{Identity.objects.get().pk}/unlink")
    accounts, page = User.objects.count(), launch(lms, guest, learner())
    assert not soup(page).select("[name=new]")
    assert "has begun an assessment" in words(press(guest, page, new=""))
    assert (User.objects.count(), linked.members.get().enrolment) == (accounts, student.place())
    exam.sittings.update(is_set_aside=True)
    press(guest, page, new="")
    assert linked.members.get().enrolment == guest.place()


def test_an_account_from_another_course_of_the_lms_gives_none_either(lms, linked, course, assess, student):
    student.start(assess("seven"))
    course.enrolments.filter(user=student.user).update(student_id="007")
    other = Person.with_account("Student One", "again@example.org").user
    other.identities.create(source=linked.platform.source, subject="sub-1")
    visit = learner(claims={f"{SPEC}/lti/claim/lis": {"person_sourcedid": "007"}})
    assert "has begun an assessment" in words(launch(lms, Person(), visit))
    assert not other.enrolments.exists()


def test_two_people_of_the_lms_never_share_one_places_marks(lms, linked, student):
    launch_as(lms, student, learner())
    Identity.objects.all().delete()
    assert "someone else’s" in words(launch_as(lms, student, learner(2)))
    assert (Identity.objects.count(), linked.members.get().subject) == (0, "sub-1")
    linked.members.update(is_active=False)  # As when the LMS has merged two records of one person.
    launch_as(lms, student, learner(2))
    assert linked.members.get(is_active=True).subject == "sub-2"


def test_the_lmss_test_student_gets_neither_an_account_nor_a_place(lms, linked, guest):
    assert "View as student" in words(launch(lms, guest, learner(roles=(LEARNER, TEST_USER))))
    assert not linked.members.exists()


@pytest.mark.parametrize(
    ("role", "ours"),
    [
        ("Learner#NonCreditLearner", "student"),
        ("Instructor#PrimaryInstructor", "instructor"),
        ("Instructor#TeachingAssistantSection", "assistant"),
        ("Learner#Instructor", "student"),
        ("Mentor#Tutor", None),
    ],
)
def test_a_sub_role_counts_without_its_principal_role(role, ours):
    assert role_among([f"{ROLE}/{role}"]) == ours


def test_an_instructor_cannot_be_led_to_link_someone_elses_course(lms, platform, instructor):
    """Anyone who teaches in the LMS can put their own picker into one of its pages."""
    instructor.user.identities.create(source=platform.source, subject="another teacher")
    picker = path_of(in_frame(lms, teacher(picking=True)))
    page = instructor.get(f"{picker}window", headers={"Referer": SITE + picker}, follow=True)
    assert press(instructor, page, course="small").status_code == 403
    assert not LmsCourse.objects.exists()


def test_a_wrong_choice_for_a_link_is_undone_by_forgetting_its_column(lms, linked, assess, instructor):
    wrong, right = assess("seven"), assess("pick")
    press(instructor, launch_as(lms, instructor, teacher(column=1)), item=f"assessment-{wrong.pk}")
    instructor.post(f"{COURSE}/lms/columns/{LineItem.objects.get().pk}/forget")
    press(instructor, launch(lms, instructor, teacher(column=1)), item=f"assessment-{right.pk}")
    assert LineItem.objects.get().assessment == right


def test_a_refused_mark_is_listed_with_the_lmss_own_words(lms, linked, assess, go_round, instructor):
    person = arrive(lms, learner(**opening(assessment := assess("seven"))))
    person.start(assessment)
    person.answer(assessment, "seven", "7")
    lms.trouble = lambda path: "/scores" in path and (422, {"errors": {"message": "It is unpublished"}})
    go_round()
    assert "answered 422: It is unpublished" in words(instructor.get(f"{COURSE}/lms/"))


def test_a_mark_that_changed_as_it_was_being_sent_is_sent_again(lms, linked, assess, go_round):
    person = arrive(lms, learner(**opening(assessment := assess("seven"))))
    person.start(assessment)
    person.answer(assessment, "seven", "6")
    go_round()
    person.answer(assessment, "seven", "7")
    # One worker queued the new mark, and then another recorded the old one as sent.
    Passback.objects.update(wanted="1/1", sent="0/1", due_at=None)
    go_round(timedelta(minutes=10))
    assert lms.mark("sub-1") == (1, 1)
