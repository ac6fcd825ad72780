import csv
import re

from playwright.sync_api import expect

from tests.browser.actions import FIT_LINE, card_on, follow, open_lesson, register, submit, write_code


def test_a_newcomer_learns_as_a_guest_registers_and_reaches_the_gradebook(guest, instructor, email):
    open_lesson(guest, "tables")
    card = card_on(guest, "which-hyperparameter")
    card.get_by_label(re.compile("neighbours|depth|degree|step size")).check()
    expect(submit(card, "correct")).to_contain_text(re.compile("A person|beforehand"))
    card = card_on(guest, "held-out-house")
    card.get_by_role("textbox").fill("383")
    expect(submit(card, "incorrect")).to_contain_text("You added the age term")
    card.get_by_role("textbox").fill("$377,000")
    submit(card, "correct")

    open_lesson(guest, "scoring")
    card = card_on(guest, "fifty-thousand-flats")
    expect(card).to_contain_text("no instructor sees your answer")
    card.get_by_label("It settles w and b").check()
    expect(submit(card, "correct")).to_contain_text("They cannot make a line bend")
    guest.evaluate("window.isSamePage = true")
    write_code(card_on(guest, "fit-line"), FIT_LINE)
    submit(card_on(guest, "fit-line"), "correct")
    assert guest.evaluate("window.isSamePage")

    follow(guest, "Register")
    register(guest, "Student Two", email)
    for exercise in "fit-line", "fifty-thousand-flats":
        expect(card_on(guest, exercise).locator(".standing")).to_contain_text("Solved")

    instructor.goto("/")
    follow(instructor, "Foundations of machine learning")
    follow(instructor, "Gradebook")
    with instructor.expect_download() as download:
        follow(instructor, "Download CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    [marks] = [row for row in rows if row["Email"] == email]
    marks = {heading.partition(" (out of ")[0]: mark for heading, mark in marks.items()}
    assert (marks["which-hyperparameter"], marks["held-out-house"], marks["fit-line"]) == ("1", "1", "1")
    assert marks["Total"] == "3"
    assert "fifty-thousand-flats" not in marks

    follow(instructor, "Student Two")
    expect(instructor.locator("main")).to_contain_text("Fit a line by least squares")
    expect(instructor.locator("main")).not_to_contain_text("What more data buys")


def test_a_first_course_is_offered_the_browsers_own_time_zone(new_page, site, email):
    page = new_page(timezone_id="Africa/Lagos")
    page.goto(re.search(r"/welcome/\S+", site.command("link"))[0])
    register(page, "Instructor Two", email, button="Make account")
    page.goto("/start-a-course/")
    assert page.get_by_label("Time zone").input_value() == "Africa/Lagos"
