import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    answer,
    editor_in,
    enter,
    follow,
    open_exercise,
    press,
    submit,
    write_code,
)
from tests.browser.windows import SILENCE

DRAFT = "slope = 'to be worked out'"


def test_a_draft_survives_a_reload_at_once(guest):
    card = open_exercise(guest, "fit-line")
    write_code(card, DRAFT)
    guest.reload()
    expect(editor_in(card)).to_have_text(DRAFT)


def test_a_saved_draft_is_there_on_another_device(student, new_page):
    card = open_exercise(student, "fit-line")
    write_code(card, DRAFT)
    expect(card).to_contain_text("Draft saved")
    elsewhere = new_page(storage_state={"cookies": student.context.cookies()})
    expect(editor_in(open_exercise(elsewhere, "fit-line"))).to_have_text(DRAFT)


@pytest.fixture
def cut_off(watch):
    def cut_off(page):
        watch.excuse("ERR_INTERNET_DISCONNECTED", "htmx:sendError", "htmx:afterRequest")
        page.context.set_offline(True)

    return cut_off


def reopen_online(page, exercise):
    """In a new tab. The old one is silenced, because Chromium puts a page back online as it is left."""
    device, address = page.context, page.url
    page.evaluate(SILENCE)
    page.close()
    device.set_offline(False)
    on_server = device.request.get(address).text()
    return open_exercise(device.new_page(), exercise), on_server


def test_a_draft_survives_a_lost_connection(guest, cut_off):
    card = open_exercise(guest, "fit-line")
    editor_in(card).wait_for()
    cut_off(guest)
    write_code(card, DRAFT)
    expect(card).to_contain_text("Draft kept on this device only")
    press(card, "Submit")
    expect(card.get_by_role("alert")).to_contain_text("could not be sent")
    card, on_server = reopen_online(guest, "fit-line")
    assert "to be worked out" not in on_server
    expect(editor_in(card)).to_have_text(DRAFT)
    expect(card).to_contain_text("Draft saved")
    assert "to be worked out" in card.page.request.get(card.page.url).text()


def test_an_order_survives_closing_the_tab_with_no_connection(guest, cut_off):
    card = open_exercise(guest, "tuning-steps")
    cut_off(guest)
    card.get_by_role("button", name="Move down").first.click()
    steps = card.locator(".steps span").all_inner_texts()
    expect(card).to_contain_text("Draft kept on this device only")
    card, _ = reopen_online(guest, "tuning-steps")
    expect(card.locator(".steps span")).to_have_text(steps)
    expect(card).to_contain_text("Draft saved")  # So it came from this device, not from the server.


def test_a_draft_survives_an_expired_sign_in(student, email, watch):
    watch.excuse("status of 401")
    card = open_exercise(student, "fit-line")
    student.context.clear_cookies(name="sessionid")
    write_code(card, DRAFT)
    expect(card.get_by_role("alert")).to_contain_text("You are no longer signed in")
    follow(card, "Sign in")
    enter(student, email)
    expect(editor_in(card)).to_have_text(DRAFT)
    expect(card).to_contain_text("Draft saved")


def test_a_reopened_answer_takes_the_place_of_a_draft(guest):
    card = answer(guest, "held-out-house", "100", "incorrect")
    field = card.get_by_role("textbox")
    field.fill("377")
    submit(card, "correct")
    # Left at once, so that the browser still holds its own copy.
    field.fill("200")
    follow(card, "Earlier answers")
    guest.locator("tbody a").last.click()
    guest.wait_for_load_state()
    press(guest, "Reopen this answer")
    guest.wait_for_url("**/held-out-house/")
    assert field.input_value() == "100"


def test_a_draft_that_is_saved_in_the_middle_of_a_reload_is_not_covered_by_the_older_page(guest):
    card = open_exercise(guest, "fit-line")
    held = []
    guest.route("**/draft", lambda route: route.continue_() if held else held.append(route))
    with guest.expect_request("**/draft"):
        write_code(card, DRAFT)

    def save_between_render_and_arrival(route):
        rendered_without_the_draft = route.fetch()
        held[0].fulfill(response=held[0].fetch())
        route.fetch()  # A round trip, in which the old page hears that its draft is saved.
        route.fulfill(response=rendered_without_the_draft)

    guest.route(guest.url, save_between_render_and_arrival)
    guest.reload()
    expect(editor_in(card)).to_have_text(DRAFT)
