"""An instructor builds a quiz, and a student sits it while things go wrong."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser.actions import card_on, editor_in, enter, follow, press, register, submit, write_code
from tests.browser.audit import PHONE, flaws_on_a_phone
from tests.courseapp.people import COURSE
from tests.courseapp.small_course import FILES, RIGHT_CODE, write_course


@pytest.fixture(scope="module", autouse=True)
def small_course(site, tmp_path_factory):
    """Students meet its exercises only in assessments."""
    folder = tmp_path_factory.mktemp("sitting")
    files = {
        name: text.replace("practice: true", "") for name, text in FILES.items() if "lessons/" not in name
    }
    files["lessons/1-first.md"] = "---\ntitle: The first lesson\n---\n\nRead this.\n"
    site.command("sync", str(write_course(folder / "small", files)), "--yes")


def build_quiz(instructor, *titles):
    """Gives its address for students. No two tests share an exercise, since an open quiz locks its own."""
    instructor.goto(f"{COURSE}/assessments/")
    follow(instructor, "New timed quiz")
    instructor.get_by_label("Title").fill("Quiz 1")
    instructor.get_by_label("Due", exact=True).fill("2100-03-01T16:00")
    press(instructor, "Save, and choose the questions")
    follow(instructor, "Add questions")
    for title in titles:
        instructor.get_by_role("checkbox", name=title).check()
    press(instructor, "Add each as a question")
    press(instructor, "Publish")
    expect(instructor.get_by_role("heading", level=1)).to_contain_text("Open")
    return instructor.get_by_role("link", name="Try it").get_attribute("href")


def start(student, quiz):
    student.goto(f"{COURSE}/")
    press(student, "Join the course")
    expect(student.get_by_role("status")).to_contain_text("You have joined")
    student.goto(quiz)
    press(student, "Start the clock")
    expect(student.get_by_role("timer")).to_contain_text("left")


def close_now(instructor):
    instructor.goto(f"{instructor.url}settings/")
    instructor.get_by_label("Reason for the change").fill("The room is needed")
    due = instructor.get_by_label("Due", exact=True)
    due.evaluate("field => (field.type = 'text')")  # So that it takes seconds.
    due.fill(datetime.now(UTC).isoformat())
    press(instructor, "Save the settings")
    expect(instructor.get_by_role("status")).to_contain_text("saved")


def field_of(page, exercise):
    return card_on(page, exercise).get_by_role("textbox")


def save_status(page):
    return page.locator(".sitting-bar").get_by_role("status")


def test_every_way_of_answering_works_on_a_phone(instructor, student):
    quiz = build_quiz(instructor, "Double it", "Seven", "Slide")
    student.set_viewport_size(PHONE)
    start(student, quiz)
    code, number, knobs = (card_on(student, slug) for slug in ("double", "seven", "slide"))
    code.locator("[type=file]").set_input_files(
        {"name": "a.py", "mimeType": "text/plain", "buffer": RIGHT_CODE.encode()}
    )
    expect(editor_in(code)).to_contain_text("return 2 * x")
    submit(code, "correct", button="Run")
    field_of(student, "seven").fill("14/2")
    expect(number.locator("output")).to_contain_text("7")
    student.once("dialog", lambda dialog: dialog.dismiss())
    press(number, "Submit")
    expect(number).to_contain_text("1 of 1 attempt left")
    student.once("dialog", lambda dialog: dialog.accept())
    expect(submit(number, "")).to_contain_text("Its mark is shown later")
    expect(number).to_contain_text("0 of 1 attempt left")
    knobs.get_by_role("slider").press("End")
    expect(knobs.get_by_role("slider")).to_have_attribute("aria-valuetext", "2")
    expect(student.get_by_role("timer")).to_be_in_viewport()
    assert flaws_on_a_phone(student) == []
    follow(student, "Check your answers, and hand in")
    expect(student.get_by_text("Your draft, which is submitted")).to_have_count(2)
    assert flaws_on_a_phone(student) == []
    press(student, "Hand in")
    expect(student.get_by_text("Marks are shown when it has closed")).to_be_visible()
    expect(student.locator("main")).not_to_contain_text("Correct")
    close_now(instructor)
    student.reload()
    expect(student.get_by_text("✓ Correct")).to_have_count(3)


def test_when_time_runs_out_offline_what_arrived_is_marked_and_the_rest_is_kept(instructor, student, watch):
    start(student, build_quiz(instructor, "Two tries", "Name it"))
    field_of(student, "twice-only").fill("617/500")
    expect(card_on(student, "twice-only")).to_contain_text("Draft saved")
    watch.excuse("ERR_INTERNET_DISCONNECTED", "status of 403")
    student.context.set_offline(True)
    field_of(student, "name-it").fill("offset")
    expect(save_status(student)).to_have_text("Not all is saved")
    close_now(instructor)
    student.context.set_offline(False)
    expect(student.get_by_label("Result")).to_contain_text("1 of 2 points")
    expect(card_on(student, "name-it").locator(".stranded pre")).to_have_text("offset")
    expect(card_on(student, "twice-only").locator(".stranded")).to_be_hidden()

    instructor.goto(f"{instructor.url}class/")
    instructor.get_by_role("row").filter(has_text="Time ran out").get_by_role("link").first.click()
    follow(instructor, "Reopen")
    instructor.get_by_label("Reason").fill("The network failed")
    press(instructor, "Reopen it")
    student.reload()
    expect(field_of(student, "name-it")).to_have_value("offset")
    expect(card_on(student, "name-it")).to_contain_text("Draft saved")


def test_a_draft_outlives_a_lost_sign_in_and_is_marked_when_the_clock_stops(
    instructor, new_page, email, watch
):
    student = new_page()
    student.goto("/register/")
    register(student, "Student One", email)
    student.clock.install()
    start(student, build_quiz(instructor, "Pick one"))
    watch.excuse("status of 401")
    student.context.clear_cookies(name="sessionid")
    student.get_by_role("radio", name="The slope").check()
    expect(save_status(student)).to_have_text("Not all is saved")
    follow(card_on(student, "pick"), "Sign in")
    enter(student, email)
    expect(card_on(student, "pick")).to_contain_text("Draft saved")
    close_now(instructor)
    student.clock.fast_forward("20:00")
    expect(student.get_by_label("Result")).to_contain_text("1 of 1 point")


def test_a_second_window_is_told_that_it_was_handed_in(instructor, student, new_page, watch):
    quiz = build_quiz(instructor, "One go")
    start(student, quiz)
    other = new_page(storage_state={"cookies": student.context.cookies()})
    other.goto(quiz)
    write_code(card_on(student, "one-go"), RIGHT_CODE)
    follow(student, "Hand in…")
    press(student, "Hand in")
    expect(student.get_by_label("Result")).to_contain_text("You handed this in")
    watch.excuse("status of 403")
    write_code(card_on(other, "one-go"), "# Too late")
    expect(card_on(other, "one-go").get_by_role("alert")).to_contain_text(
        "handed in, perhaps from another window"
    )
    expect(save_status(other)).to_have_text("Not all is saved")
    student.reload()
    expect(card_on(student, "one-go")).to_contain_text("return 2 * x")


def test_questions_are_ordered_and_given_points_by_keyboard_on_a_page_that_fits_a_phone(instructor):
    build_quiz(instructor, "Pairs", "Triple it", "Steps")
    instructor.get_by_role("button", name="Move down Pairs").focus()
    for place in (2, 3):
        instructor.keyboard.press("Enter")
        expect(
            instructor.get_by_role("button", name=f"Move down Pairs, now in place {place}")
        ).to_be_focused()
    instructor.get_by_label("points for Triple it").fill("4")
    instructor.keyboard.press("Enter")
    expect(instructor.locator("main")).to_contain_text("6 points")
    expect(instructor.locator(".slots strong")).to_have_text(["Steps", "Triple it", "Pairs"])
    assert flaws_on_a_phone(instructor) == []


def test_the_class_page_follows_a_hand_in_and_says_when_it_is_out_of_date(
    new_page, instructor_cookies, student, watch
):
    instructor = new_page(storage_state={"cookies": instructor_cookies})
    quiz = build_quiz(instructor, "Two blanks")
    start(student, quiz)
    instructor.clock.install()
    follow(instructor, "Class")
    expect(instructor.get_by_label("Update every 10 seconds")).to_be_visible()
    counts, warning = instructor.locator("#counts"), instructor.get_by_text("This is out of date")
    expect(counts).to_contain_text("1 working · 0 finished")
    follow(student, "Check your answers, and hand in")
    press(student, "Hand in")
    expect(student.locator("main")).to_contain_text("Marks are shown")
    instructor.clock.fast_forward(10_000)
    expect(counts).to_contain_text("0 working · 1 finished")
    expect(warning).to_be_hidden()
    watch.excuse("ERR_INTERNET_DISCONNECTED")
    instructor.context.set_offline(True)
    instructor.clock.fast_forward(10_000)
    expect(warning).to_be_visible()
