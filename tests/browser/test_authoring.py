"""An instructor writes in the library of a course of their own."""

import itertools
import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.actions import card_on, editor_in, enter, follow, press, submit, write_code
from tests.browser.audit import flaws_on_a_phone

course_numbers = itertools.count(1)
LINE = """\
import numpy as np

def predict(train, labels, new):
    return np.polyval(np.polyfit(train["size"], labels, 1), new["size"])
"""
DOT = b'<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>'


@pytest.fixture
def course(instructor):
    """The instructor is left in its library."""
    title = f"Written {next(course_numbers)}"
    instructor.goto("/start-a-course/")
    instructor.get_by_label("a blank course").check()
    instructor.get_by_label("Title").fill(title)
    press(instructor, "Start the course")
    url = f"/courses/{title.lower().replace(' ', '-')}/"
    instructor.wait_for_url(re.compile(f"{url}(?!tasks)"))
    follow(instructor, "Library")
    return url


def file_of(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def start(page, title, kind):
    follow(page, "New exercise")
    page.get_by_label("Title").fill(title)
    page.get_by_role("radio", name=re.compile(f"^{kind}")).check()
    press(page, "Start writing")
    expect(page.locator("#preview .exercise")).to_be_visible()


def editor_of(page, name):
    return page.locator(f"textarea[name={name}] + .cm-editor")


def publish(page):
    press(page, "Publish")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("^(Nothing was p|P)ublished"))


def test_a_csv_file_becomes_an_exercise_that_a_student_solves(instructor, course, student):
    page, rng = instructor, Random(0)
    rows = [f"{size};{rng.randint(1, 5)};{3 * size + rng.randint(0, 60)}" for size in range(20, 500, 3)]
    follow(page, "New exercise")
    follow(page, "make one from your own data")
    page.get_by_label("CSV file").set_input_files(
        file_of("Homes.csv", "\n".join(["size;rooms;price", *rows]).encode())
    )
    press(page, "Upload")
    expect(page.get_by_text("160 rows and 3 columns")).to_be_visible()
    page.get_by_label("The column to predict").select_option("price")
    press(page, "Make the exercise")
    card = card_on(page, "predict-price")
    expect(card).to_contain_text("Write predict(train, labels, new)")
    submit(card, "incorrect")

    python = page.locator("#file-py").input_value()
    write_code(editor_of(page, "py"), python + "oops\n")
    page.get_by_label("Open to students").check()
    publish(page)
    follow(page, f"exercises/predict-price.py, line {python.count(chr(10)) + 1}")
    expect(editor_in(editor_of(page, "py"))).to_be_focused()
    page.keyboard.press("Backspace")  # The line at fault is selected.
    press(page, "Check")
    expect(page.locator("#preview-status")).to_contain_text("Sound")
    publish(page)
    expect(page.get_by_text("Every check passed")).to_be_visible()

    page.goto(f"{course}library/pages/course/")
    page.get_by_label("Admit guests").check()
    publish(page)
    student.goto(course)
    follow(student, "Predict price")
    write_code(card_on(student, "predict-price"), LINE)
    submit(card_on(student, "predict-price"), "correct")


def test_a_form_is_previewed_as_it_is_typed_and_a_problem_leads_to_its_line(instructor, course):
    page = instructor
    start(page, "Pick", "Multiple choice")
    options, card = page.get_by_role("group", name="Options"), card_on(page, "pick")
    options.get_by_role("button", name="Remove this option").first.click()
    press(options, "Add option")
    page.keyboard.type("The gradient")
    options.get_by_label("Right").last.check()
    page.locator("[data-image]").set_input_files(file_of("Dot.svg", DOT))
    expect(card.get_by_role("img", name="What the image shows")).to_be_visible()
    card.get_by_label("The gradient").check()
    submit(card, "correct")
    assert flaws_on_a_phone(page) == []

    page.get_by_text("Points, attempts and concepts").click()
    page.get_by_label("Points").fill("many")
    follow(page.locator(".problems"), "Points")
    expect(page.get_by_label("Points")).to_be_focused()
    press(page, "File’s text")
    page.locator(".problems a").click()
    expect(editor_in(editor_of(page, "md"))).to_be_focused()
    page.keyboard.type("points: 3")
    press(page, "Form")
    expect(page.get_by_label("Points")).to_have_value("3")
    expect(options.get_by_label("Text").first).to_have_value(re.compile("^The gradient"))


def test_typing_survives_a_closed_tab_a_lost_sign_in_and_a_clash(instructor, course, new_page, watch):
    start(instructor, "Seven", "Number")
    url, page = instructor.url, new_page()
    page.goto(url)
    enter(page, "instructor@example.org")
    page.get_by_label("Answer", exact=True).fill("7")
    device = page.context
    page.close()
    (page := device.new_page()).goto(url)
    answer = page.get_by_label("Answer", exact=True)
    expect(answer).to_have_value("7")

    watch.excuse("401")
    device.clear_cookies(name="sessionid")
    press(page, "Save draft")
    follow(page.locator(".bar"), "Sign in")
    instructor.get_by_label("Answer", exact=True).fill("8")
    instructor.keyboard.press("ControlOrMeta+s")
    expect(instructor.locator("#saving")).to_contain_text("Draft saved")
    enter(page, "instructor@example.org")
    expect(answer).to_have_value("7")

    press(page, "Save draft")
    expect(page.locator(".clash mark")).to_have_text(["8", "7"])
    assert flaws_on_a_phone(page) == []
    press(page, "Save mine over theirs")
    expect(page.locator("#saving")).to_contain_text("Draft saved")
    page.reload()
    expect(page.locator("#preview .exercise")).to_be_visible()
    expect(answer).to_have_value("7")
    expect(page.locator("[data-recovered]")).to_be_hidden()


def test_a_lesson_places_an_imported_question(instructor, course):
    page = instructor
    follow(page, "Import and export")
    page.get_by_label("Question bank").set_input_files(file_of("week.gift", b"::Sum:: What is 3 + 4? {#7}"))
    press(page, "Import")
    expect(page.get_by_role("cell", name="7", exact=True)).to_be_visible()
    assert flaws_on_a_phone(page) == []
    page.goto(f"{course}library/new/lesson")
    page.get_by_label("Title").fill("Adding")
    press(page, "Start writing")
    expect(editor_of(page, "prompt")).to_be_visible()
    page.get_by_label("What to insert").select_option("1-sum")
    press(page, "Insert")
    assert page.locator("textarea[name=prompt]").input_value().endswith("\n\n{{ exercise 1-sum }}\n")
    assert "\n\n\n" not in page.locator("textarea[name=prompt]").input_value()
    page.locator(".placed").scroll_into_view_if_needed()
    card_on(page, "1-sum").get_by_role("textbox").fill("7")
    submit(card_on(page, "1-sum"), "correct")
    publish(page)
    page.goto(f"{course}lessons/adding/")
    expect(card_on(page, "1-sum")).to_be_visible()
    page.goto(f"{course}library/")
    assert flaws_on_a_phone(page) == []
