from playwright.sync_api import expect

from tests.browser.actions import (
    ask,
    editor_in,
    follow,
    open_exercise,
    open_lesson,
    press,
    thread_of,
    write_code,
)
from tests.browser.audit import violations
from tests.visitor import COURSE


def test_a_slider_moves_its_figure(guest):
    open_lesson(guest, "lines")
    figure = guest.locator("figure").first
    line = figure.locator("path.plot-fit").first
    before = line.get_attribute("d")
    slider = figure.get_by_role("slider", name="Slope w")
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "3.1")
    assert line.get_attribute("d") != before


def test_a_slider_stays_put_as_its_readout_shrinks(guest):
    card = open_exercise(guest, "tame-the-curve")
    slider, readout = card.get_by_role("slider"), card.locator(".readout")
    top, height = slider.evaluate("slider => slider.offsetTop"), readout.bounding_box()["height"]
    slider.press("Home")
    expect(slider).to_have_attribute("aria-valuetext", "0")
    assert readout.bounding_box()["height"] < height
    assert slider.evaluate("slider => slider.offsetTop") == top


def test_a_quoted_figure_opens_its_working_to_be_edited_and_run(guest):
    open_lesson(guest, "lines")
    guest.get_by_role("link", name="223", exact=True).first.click()
    working = guest.locator(".working[open]")
    expect(editor_in(working)).to_contain_text("w * size + b")
    expect(working.locator(".output")).to_contain_text("predicted 223")
    write_code(working, "import pandas as pd; print(pd.read_csv('six-houses.csv')['size'].sum())")
    press(working, "Run")
    expect(working.locator(".output")).to_have_text("472")


def test_maths_is_set_in_the_font_that_comes_with_the_site(guest):
    open_lesson(guest, "lines")
    fonts = guest.evaluate(
        "document.fonts.ready.then((all) => [...all].map((font) => [font.family, font.status]))"
    )
    assert fonts == [["STIX Two Math", "unloaded"], ["STIX Two Math", "loaded"]]  # The whole, and its cut.


def test_a_finished_lesson_is_marked_on_the_course_page(guest):
    open_lesson(guest, "primer")
    press(guest, "Mark as finished, and go on")
    guest.wait_for_url("**/lessons/lines/")
    follow(guest, "Lessons")
    expect(guest.locator(".stages li").first).to_contain_text("Finished")


def test_an_instructor_answers_a_question_beside_its_paragraph(student, instructor):
    open_lesson(student, "lines")
    ask(student, "Why only six houses?")
    expect(thread_of(student, "Why only six houses?")).to_be_focused()
    instructor.goto(f"{COURSE}/inbox/")
    thread = thread_of(instructor, "Why only six houses?")
    thread.get_by_label("Your answer").fill("So that you can check the sums.")
    press(thread, "Send")
    expect(thread).to_contain_text("Instructor One answered")
    assert violations(instructor) == []
    student.reload()
    expect(student.locator(".prose + .thread")).to_contain_text("So that you can check the sums.")


def test_a_paragraph_has_one_question_form_and_cancelling_it_returns_the_focus(student):
    open_lesson(student, "lines")
    press(student.locator(".tools"), "Ask about a paragraph")
    button = student.get_by_role("button", name="Ask about this paragraph").first
    button.click()
    button.click()
    assert student.get_by_label("Your question").count() == 1
    press(student, "Cancel")
    expect(button).to_be_focused()
