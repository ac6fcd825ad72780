from datetime import timedelta

import pytest
from django.core import mail

from courseapp.accounts import passwords
from courseapp.accounts.models import Identity, User
from courseapp.operations.erasing import erase
from courseapp.operations.subjects import subject_called
from courseapp.people.editing import change_place, set_dropped
from courseapp.people.enrolling import enrol
from courseapp.people.pairing import likely_pairs
from tests.courseapp.lti.lms import ASSISTANT, INSTRUCTOR, LEARNER, LTI, ROLE
from tests.courseapp.lti.steps import arrive, launch, launch_as, learner, path_of, press, teacher
from tests.courseapp.people import COURSE, Person, newest, soup, words
from tests.visitor import PASSWORD

pytestmark = pytest.mark.usefixtures("linked")
FACULTY = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"


def with_id(student_id, number=1, **more):
    return learner(number, claims={f"{LTI}/lis": {"person_sourcedid": student_id}}, **more)


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ((LEARNER, FACULTY), "student"),
        (("Learner",), "student"),
        ((INSTRUCTOR, ASSISTANT), "assistant"),
        ((INSTRUCTOR,), "instructor"),
    ],
)
def test_the_role_is_the_one_in_the_course(lms, roles, role):
    person = arrive(lms, learner(roles=roles))
    assert (person.place().role, person.user.is_instructor) == (role, False)


@pytest.mark.parametrize("roles", [(), (FACULTY,), (f"{ROLE}#Mentor",)])
def test_someone_with_no_part_in_the_course_is_refused(lms, roles):
    assert launch(lms, Person(), learner(roles=roles)).status_code == 403


def test_a_role_follows_changes_in_the_lms_but_keeps_one_made_here(lms, instructor):
    person = arrive(lms, learner(roles=(INSTRUCTOR,)))
    change_place(person.place(), {"role": "assistant"}, instructor.user, "A reason.")
    launch(lms, person, learner(roles=(INSTRUCTOR,)))
    assert person.place().role == "assistant"
    launch(lms, person, learner())
    assert person.place().role == "student"


def test_a_course_keeps_its_last_instructor(lms, instructor):
    launch_as(lms, instructor, teacher())
    launch(lms, instructor, learner(claims={"sub": "teacher"}))
    assert instructor.place().role == "instructor"


def test_a_dropped_student_stays_dropped_with_any_account(lms, course, instructor):
    set_dropped(arrive(lms, learner()).place(), True, instructor.user, "A reason.")
    assert "dropped" in words(launch(lms, Person(), learner()))
    Identity.objects.all().delete()
    assert "dropped" in words(launch(lms, Person(), learner()))
    set_dropped(course.enrolments.create(name="Two", student_id="2"), True, instructor.user, "A reason.")
    assert "dropped" in words(launch(lms, Person(), with_id("2", 2)))


def test_a_taken_email_neither_opens_that_account_nor_blocks_the_launch(lms, instructor):
    page = launch(lms, person := Person(), learner(email=instructor.user.email))
    assert "An account here has your email" in words(page)
    assert press(person, page, link=instructor.user.pk).status_code == 403
    assert path_of(press(person, page, new="")) == f"{COURSE}/"
    assert (person.user.email, person.place().role) == (None, "student")


def test_someone_with_no_email_or_name_is_no_guest(lms, instructor, admin):
    person = arrive(lms, learner(name=""))
    person.submit("essay", "My essay")
    assert not person.user.is_guest
    assert "My essay" in words(instructor.get(newest().get_absolute_url()))
    for page in (instructor.get(f"{COURSE}/people/{person.place().pk}/"), admin.get("/accounts/")):
        assert "Name withheld" in words(page)
        assert ", None" not in words(page)
    admin.post(f"/accounts/{person.user.pk}/", {"email": "", "is_instructor": "on"})
    assert User.objects.values_list("email", "is_instructor").get(pk=person.user.pk) == (None, True)


def test_an_account_is_linked_by_signing_in_to_it(lms, course, student):
    enrol(student.user, course)
    page = launch(lms, person := Person(), learner(email="other@example.org"))
    sign_in = soup(page).select_one("main a.button")["href"]
    page = person.post(sign_in, {"username": student.user.email, "password": PASSWORD}, follow=True)
    press(person, page, link=student.user.pk)
    assert arrive(lms, learner()).user == student.user
    assert student.place().email == "other@example.org"
    assert "someone else" in words(launch_as(lms, student, learner(2)))


def test_a_sign_in_that_was_left_behind_cannot_be_linked(lms, student, clock):
    student.sign_in(student.user.email)
    clock(timedelta(minutes=11))
    owner, page = student.user, launch(lms, student, learner())
    assert not soup(page).select("[name=link]")
    assert press(student, page, link=owner.pk).status_code == 403
    press(student, page, new="")
    assert student.user != owner


def test_a_guests_work_is_carried_in(lms, guest):
    guest.submit("seven", "7")
    press(guest, launch(lms, guest, learner()), new="", keep_guest_work="on")
    assert guest.score("seven").best == 1


@pytest.mark.parametrize("ids", [{"student_id": "007"}, {"email": "one@example.org"}])
def test_a_rostered_place_is_claimed_by_an_id_or_by_email_and_name(lms, course, ids):
    rostered = course.enrolments.create(name="1 Student, LMS", time_multiplier=2, section="A", **ids)
    place = arrive(lms, with_id("007", email="one@example.org", custom={"section": "B"})).place()
    assert (place.pk, place.time_multiplier, place.section, place.student_id) == (rostered.pk, 2, "A", "007")


def test_an_email_alone_claims_no_place_but_is_offered_for_matching(lms, course):
    rostered = course.enrolments.create(name="Someone Else", email="one@example.org")
    place = arrive(lms, with_id("007", email="one@example.org")).place()
    assert [(pair.own, pair.rostered) for pair in likely_pairs(course)] == [(place, rostered)]


def test_an_id_does_not_take_a_classmates_place(lms):
    first, second = arrive(lms, with_id("007")), arrive(lms, with_id("007", 2))
    assert (first.place().student_id, second.place().student_id) == ("007", "")


def test_a_place_from_a_join_link_takes_in_the_rostered_one(lms, course, student):
    own = enrol(student.user, course)
    course.enrolments.create(name="Student One", student_id="007", extra_late_days=3)
    launch_as(lms, student, with_id("007"))
    assert list(course.enrolments.filter(role="student").values_list("pk", "extra_late_days")) == [
        (own.pk, 3)
    ]


def test_a_second_account_made_by_mistake_can_be_undone(lms, course, linked, student, admin):
    own = course.enrolments.create(user=student.user, name="Student One", student_id="007")
    page = launch(lms, person := Person(), with_id("007"))
    assert "holds your place" in words(page)
    press(person, page, new="")
    assert linked.members.get().enrolment == person.place() != own
    unlink = f"/identities/{Identity.objects.get().pk}/unlink"
    assert [who.post(unlink).status_code for who in (student, person, admin)] == [404, 409, 302]
    launch_as(lms, student, with_id("007"))
    assert linked.members.get().enrolment == own


def test_erasing_someone_takes_their_ties_and_leaves_the_link(lms, linked):
    for visit in (learner(), teacher()):
        erase(subject_called(f"account-{arrive(lms, visit).user.pk}"), None)
    assert (Identity.objects.count(), linked.members.count()) == (0, 0)
    assert arrive(lms, learner(2)).place().role == "student"


def test_no_link_gives_a_password_to_an_account_from_an_lms(lms, instructor, settings):
    settings.SENDS_MAIL = True
    person = arrive(lms, learner(email="one@example.org"))
    Person().post("/password/lost/", {"email": "one@example.org"})
    passwords.POST.submit(bool).result()
    assert mail.outbox == []
    page = instructor.post(f"{COURSE}/people/{person.place().pk}/password", {"reason": "Lost."})
    assert "has no password here" in words(page)
    assert "Test LMS (LMS Student 1, one@example.org)" in words(person.get("/account/"))


def test_recovering_an_account_shuts_out_whoever_had_linked_it(lms, student):
    launch_as(lms, student, learner())
    page = Person().post(passwords.hand_out_link(student.user, None), {"password": PASSWORD}, follow=True)
    assert "no longer opens your account" in words(page)
    assert not Identity.objects.exists()
