import pytest

from courseapp.courses.models import Course
from courseapp.people.editing import set_dropped
from courseapp.people.enrolling import enrol
from tests.courseapp.people import COURSE, SCRIPT, soup, words


def test_looking_at_an_open_course_joins_nothing_and_says_what_would(student):
    for page in (f"{COURSE}/", f"{COURSE}/lessons/first/"):
        assert "its staff will see your name" in words(student.get(page))
    assert "you can join it" in words(student.get(f"{COURSE}/due/"))
    assert not student.user.enrolments.exists()
    joined = words(student.get(student.send(f"{COURSE}/join").url))
    assert "Due next" in joined
    assert "its staff will see your name" not in joined


def test_a_student_can_leave_an_open_course_and_come_back_to_their_work(student):
    student.submit("seven", "7")
    button = soup(student.get("/account/")).select_one("[name=leave]")
    student.post("/account/", {"leave": button["value"]})
    assert not student.user.enrolments.exists()
    student.send(f"{COURSE}/join")
    assert student.place()
    assert student.score("seven").best == 1


def test_answering_an_exercise_again_rejoins_the_course(student):
    student.submit("seven", "6")
    student.post("/account/", {"leave": "small"})
    assert not student.user.enrolments.exists()
    student.submit("seven", "7")
    assert student.user.enrolments.exists()


@pytest.mark.parametrize("hold", ["assessment", "sitting", "roster", "closed", "staff"])
def test_nobody_leaves_a_place_that_staff_rely_on(student, assess, hold):
    if hold == "assessment":
        assess("seven")
    elif hold == "sitting":
        student.start(assess("seven"))
    elif hold == "closed":
        Course.objects.update(admits_guests=False)
    else:
        student.user.enrolments.update(**{"login": "s1"} if hold == "roster" else {"role": "assistant"})
    assert soup(student.get("/account/")).select("[name=leave]") == []
    assert student.post("/account/", {"leave": "small"}).status_code == 409
    assert student.place()


def test_joining_does_not_bring_back_someone_who_was_dropped(course, student, instructor):
    set_dropped(enrol(student.user, course), True, instructor.user, "")
    assert student.post("/account/", {"leave": "small"}).status_code == 409
    assert "You were dropped" in words(student.send(f"{COURSE}/join"))
    assert student.place().dropped_at


@pytest.mark.parametrize("is_on", [True, False])
def test_registering_is_offered_only_where_it_is_on(guest, course, settings, is_on):
    settings.REGISTRATION = is_on
    pages = [guest.get(f"{COURSE}/"), guest.get("/sign-in/"), guest.post(f"{COURSE}/join", headers=SCRIPT)]
    pages.append(guest.get(course.join_links.create(role="student").get_absolute_url()))
    assert [bool(soup(page).select("[href^='/register/']")) for page in pages] == [is_on] * 4
