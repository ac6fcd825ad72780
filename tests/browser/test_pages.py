"""The real lessons, a guest's pages, errors and verdicts are accessible and fit a phone, light and dark."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    answer,
    editor_in,
    open_exercise,
    open_lesson,
    press,
    submit,
)
from tests.browser.audit import flaws_on_a_phone
from tests.visitor import COURSE

LESSONS = ["primer", "lines", "scoring", "tables", "fitted-or-chosen", "tuning"]
PLAIN_PAGES = ["/sign-in/", "/register/", f"{COURSE}/", f"{COURSE}/glossary/", f"{COURSE}/progress/"]
WRONG_CODE = {
    "plot": ("fit-line", "def fit_line(area, rent): return area @ rent / (area @ area), 0", "incorrect"),
    "traceback": ("fit-line", "def fit_line(area, rent): return print(area), area[999]", "error"),
    "tables": ("house-model", "def predict_prices(train, new): return new['size'] * 3", "incorrect"),
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson(guest, lesson):
    open_lesson(guest, lesson)
    editor_in(guest).first.wait_for()
    assert flaws_on_a_phone(guest) == []


@pytest.mark.parametrize("path", PLAIN_PAGES)
def test_a_page_that_a_guest_sees(guest, path):
    assert guest.goto(path).ok
    assert flaws_on_a_phone(guest) == []


@pytest.mark.parametrize(("path", "status"), [("/nowhere/", 404), ("/welcome/spent/", 410)])
def test_an_error_page(guest, watch, path, status):
    watch.excuse(f"status of {status}")
    assert guest.goto(path).status == status
    assert flaws_on_a_phone(guest) == []


def test_a_form_with_errors(guest, email):
    guest.goto("/register/")
    for label, text in {"Name": "Student One", "Email": email, "Password": "short"}.items():
        guest.get_by_label(label).fill(text)
    press(guest, "Register")
    expect(guest.locator(".errorlist")).to_contain_text("too short")
    assert flaws_on_a_phone(guest) == []


@pytest.mark.parametrize(("exercise", "code", "status"), WRONG_CODE.values(), ids=WRONG_CODE)
def test_a_verdict_on_wrong_code(guest, exercise, code, status):
    answer(guest, exercise, code, status).locator(".examples summary").click()
    assert flaws_on_a_phone(guest) == []


def test_a_verdict_in_several_parts(guest):
    verdict = submit(open_exercise(guest, "best-of-the-guesses"), "incorrect")
    expect(verdict.locator(".part")).to_have_count(2)
    assert flaws_on_a_phone(guest) == []
