"""From a simulated LMS at `localhost` to the site at 127.0.0.1 and back, with third-party cookies blocked."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import card_on, follow, press, submit
from tests.browser.audit import flaws_on_a_phone
from tests.browser.chromium import WHOLE, launch
from tests.browser.conftest import open_device
from tests.browser.watch import Watch
from tests.courseapp.lti.lms import LEARNER, running_lms
from tests.courseapp.lti.steps import learner, teacher
from tests.courseapp.small_course import FILES, write_course
from tests.hosts import eventually
from tests.visitor import PASSWORD

LEAVES_A_COOKIE = "(document.cookie = 'probe=1; SameSite=None; Secure') && document.cookie.includes('probe')"


@pytest.fixture(autouse=True)
def linked_course(site, instructor_cookies, tmp_path):
    files = {name: FILES[name].replace("practice: true", "") for name in ("course.md", "exercises/seven.md")}
    files["lessons/1-first.md"] = "---\ntitle: The first lesson\n---\n\nRead this.\n"
    files["course.md"] = files["course.md"].replace("A small course", "A linked course")
    site.command("sync", str(write_course(tmp_path / "linked", files)), "--yes")


@pytest.fixture
def lms(site):
    with running_lms() as lms:
        lms.serve_tool(site.url)
        yield lms


@pytest.fixture
def new_page(browser, site, lms):
    watch = Watch(site.url)
    watch.check_host = lambda request: (
        request.url.startswith(f"{lms.url}/") or Watch.check_host(watch, request)
    )
    with launch(browser.browser_type, "--test-third-party-cookie-phaseout", programs=WHOLE) as strict:

        def new_page(**options):
            watch.follow(context := open_device(strict, site, **options))
            return context.new_page()

        yield new_page
    assert watch.problems == []


def register_lms(admin, lms):
    follow(admin, "Accounts")
    follow(admin, "Connect an LMS")
    follow(admin, "Register an LMS")
    for name, value in lms.registration.items():
        admin.locator(f"[name={name}]").fill(value)
    assert flaws_on_a_phone(admin) == []
    press(admin, "Save")
    admin.get_by_text("Canvas", exact=True).click()
    assert flaws_on_a_phone(admin) == []


def set_homework(instructor):
    instructor.goto("/courses/linked/assessments/new/homework/")
    instructor.get_by_label("Title").fill("Homework 1")
    instructor.get_by_label("Due", exact=True).fill("2100-03-01T16:00")
    press(instructor, "Save, and choose the questions")
    follow(instructor, "Add questions")
    instructor.get_by_role("checkbox", name="Seven").check()
    press(instructor, "Add each as a question")
    press(instructor, "Publish")
    expect(instructor.get_by_role("heading", level=1)).to_contain_text("Open")


def window_from(page, link):
    with page.context.expect_page() as opened:
        follow(page.frame_locator("iframe"), link)
    return opened.value


def link_and_pick(instructor, lms):
    instructor.goto(lms.page_for(teacher(picking=True)))
    window = window_from(instructor, "Choose the course")
    window.get_by_label("A linked course").check()
    assert flaws_on_a_phone(window) == []
    press(window, "Link the courses")
    expect(window.get_by_role("heading", level=1)).to_have_text("The courses are linked")
    frame = instructor.frame_locator("iframe")
    follow(frame, "I have linked it: continue")
    frame.get_by_label("Homework 1").check()
    assert not instructor.frame("tool").evaluate(LEAVES_A_COOKIE)
    press(frame, "Add to Test LMS")
    expect(frame.get_by_role("heading")).to_have_text("Added")
    [item] = lms.picked
    return {"custom": item["custom"], "column": 1}


def test_a_launch_leads_to_a_mark_in_the_lms(lms, new_page, instructor_cookies):
    lms.members = [
        {"user_id": f"sub-{number}", "roles": [LEARNER], "name": f"Student {number}"} for number in (1, 2, 3)
    ]
    instructor = new_page(storage_state={"cookies": instructor_cookies})
    instructor.goto("/")
    register_lms(instructor, lms)
    set_homework(instructor)
    link = link_and_pick(instructor, lms)

    course_page = new_page()
    course_page.goto(lms.page_for(learner(**link)))
    student = window_from(course_page, "Open Fitmark")
    student.get_by_role("button", name="Start").click()
    card_on(student, "seven").get_by_role("textbox").fill("7")
    submit(card_on(student, "seven"), "correct")
    assert eventually(lambda: lms.mark("sub-1"), "the mark") == (1, 1)

    course_page = new_page()
    course_page.goto(lms.page_for(teacher(**link)))
    elsewhere = window_from(course_page, "Open Fitmark")
    expect(elsewhere.get_by_role("heading", level=1)).to_contain_text("Welcome")
    assert flaws_on_a_phone(elsewhere) == []
    follow(elsewhere, "I have an account: sign in")
    elsewhere.get_by_label("Email").fill("instructor@example.org")
    elsewhere.get_by_label("Password").fill(PASSWORD)
    press(elsewhere, "Sign in")
    press(elsewhere, "Link to Instructor One (instructor@example.org)")
    follow(elsewhere, "People")
    expect(elsewhere.get_by_role("link", name="Student 3")).to_be_visible()
    follow(elsewhere, "LMS")
    expect(elsewhere.get_by_role("row", name="Homework 1")).to_contain_text("Machine Learning 101")
    assert flaws_on_a_phone(elsewhere) == []
