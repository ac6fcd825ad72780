import json

from playwright.sync_api import expect

from tests.browser.actions import (
    FIT_LINE,
    answer,
    editor_in,
    follow,
    open_exercise,
    press,
    submit,
    verdict_in,
    write_code,
)
from tests.browser.audit import PHONE, violations
from tests.visitor import COURSE


def test_a_number_is_echoed_as_it_is_read(guest):
    card = open_exercise(guest, "held-out-house")
    card.get_by_role("textbox").press_sequentially("3 * 8 + 4")
    expect(card.locator("output")).to_contain_text("Read as $28")


def test_a_verdict_comes_into_view(new_page):
    card = open_exercise(new_page(viewport=PHONE | {"height": 300}), "held-out-house")
    card.get_by_role("textbox").fill("1")
    card.get_by_role("textbox").press("Enter")
    expect(verdict_in(card, "incorrect").locator(".reason")).to_be_in_viewport()


def upload(card, name, content):
    with card.page.expect_file_chooser() as chooser:
        press(card, "Upload a file or notebook")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})


def test_an_uploaded_notebook_fills_the_editor(guest):
    card = open_exercise(guest, "fit-line")
    cells = [{"cell_type": "markdown", "source": "# Notes"}, {"cell_type": "code", "source": FIT_LINE}]
    upload(card, "line.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    expect(editor_in(card)).to_contain_text("np.polyfit")
    submit(card, "correct")


def test_code_can_be_uploaded_and_submitted_when_the_editor_fails_to_load(guest, watch):
    watch.excuse("ERR_FAILED")
    guest.route("**/vendor/editor*.js", lambda route: route.abort())
    card = open_exercise(guest, "fit-line")
    upload(card, "line.py", FIT_LINE)
    expect(card.get_by_role("alert")).to_contain_text("line.py is in the editor")
    submit(card, "correct")


def test_a_run_shows_what_was_printed_and_earns_nothing(guest):
    card = open_exercise(guest, "fit-line")
    write_code(card, f"print(6 * 7)\n{FIT_LINE}")
    guest.keyboard.press("Control+Enter")
    expect(verdict_in(card, "correct").locator(".output")).to_contain_text("42")
    expect(card.locator(".standing")).to_be_empty()
    press(card, "Start again")
    expect(editor_in(card)).to_contain_text("w = 0.0")
    expect(submit(card, "incorrect", button="Run")).to_contain_text("Expected")


def test_another_variant_has_other_numbers(guest):
    card = answer(guest, "held-out-house", "377", "correct")
    before = card.locator(".prompt").text_content()
    press(card, "Try another like it")
    expect(card.locator(".prompt")).not_to_have_text(before)
    expect(card.get_by_role("textbox")).to_be_empty()
    expect(card).to_be_focused()
    assert violations(guest) == []


def test_an_answer_after_the_worked_solution_earns_nothing(guest):
    card = answer(guest, "held-out-house", "100", "incorrect")
    guest.once("dialog", lambda dialog: dialog.accept())
    press(card, "Show the worked solution")
    expect(card.locator(".solution")).to_contain_text("= 377")
    card.get_by_role("textbox").fill("377")
    submit(card, "correct")
    expect(card).to_contain_text("so it earns no marks")


def test_an_instructor_marks_a_written_answer(student, instructor):
    card = answer(student, "advise-the-agency", "A line cannot bend.", "")
    instructor.goto(f"{COURSE}/inbox/")
    follow(instructor, "Advise the agency")
    follow(instructor, "Student One")  # To the marking screen, and from there to the answer's own page.
    follow(instructor, "Student One")
    instructor.get_by_label("Or in per cent").fill("50")
    instructor.get_by_label("Your reason").fill("Say what more rows would buy.")
    press(instructor, "Save the mark")
    instructor.wait_for_load_state()
    student.reload()
    expect(verdict_in(card, "partial")).to_contain_text("Say what more rows would buy.")


def test_practice_keeps_to_a_concept_and_shows_in_progress(guest):
    guest.goto(f"{COURSE}/progress/")
    guest.get_by_text("that you have not tried yet").click()
    press(guest, "Practise several features")
    expect(guest.locator(".exercise")).to_be_visible()
    first = guest.url
    press(guest, "Next exercise →")
    guest.wait_for_url(lambda url: url != first and url.endswith("?concept=several+features"))
    answer(guest, "held-out-house", "377", "correct")
    follow(guest, "Practice")
    expect(guest.locator(".meters li", has_text="Several features")).to_contain_text("1 of")
