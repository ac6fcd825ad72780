"""Each kind is completed with key presses alone, from the top of its page."""

import pytest

from tests.browser.actions import editor_in, open_exercise, verdict_in
from tests.browser.audit import violations

MOST_PRESSES = 80


def press_until_on(target, key="Tab"):
    for _ in range(MOST_PRESSES):
        if target.evaluate("element => element === document.activeElement"):
            return
        target.page.keyboard.press(key)
    pytest.fail(f"{key} never reaches {target}.")


def type_into(field, text):
    press_until_on(field)
    field.page.keyboard.type(text)


def typing(*texts):
    def fill_in(card):
        for field, text in zip(card.get_by_role("textbox").all(), texts, strict=True):
            type_into(field, text)

    return fill_in


def choose_one(card):
    press_until_on(card.get_by_role("radio").first)
    press_until_on(card.get_by_label("It settles w and b"), "ArrowDown")
    card.page.keyboard.press("Space")


def choose_several(card):
    for option in card.locator(".options label").all():
        if option.inner_text().startswith(
            ("Raising the ridge", "Raising the degree", "Adding", "Correcting")
        ):
            type_into(option.get_by_role("checkbox"), " ")


def match(card):
    sets = {"Working": "Tr", "Supplying": "Tr", "Getting": "Te", "Estimating,": "Te"}
    for row in card.locator(".pairs label").all():
        type_into(row.get_by_role("combobox"), sets.get(row.inner_text().split()[0], "V"))


def order(card):
    for place, line in enumerate(["def ", "total = 0", "for rent", "if rent", "total + rent"]):
        lines = card.locator(".steps .line").all_inner_texts()
        now = next(number for number, text in enumerate(lines) if line in text)
        if now > place:
            button = card.locator(".steps li").nth(now).get_by_role("button", name="Move up")
            type_into(button, " " * (now - place))


def turn_knobs(card):
    for slider, key, presses in ("Slope w", "ArrowRight", 10), ("Intercept b", "ArrowLeft", 12):
        press_until_on(card.get_by_role("slider", name=slider))
        for _ in range(presses):
            card.page.keyboard.press(key)


def type_code(card):
    editor_in(card).wait_for()
    press_until_on(editor_in(card))
    keyboard = card.page.keyboard
    keyboard.press("ControlOrMeta+a")
    # The editor indents the function's body.
    keyboard.type("import numpy as np\ndef fit_line(area, rent):\nreturn np.polyfit(area, rent, 1)")
    keyboard.press("Escape")
    keyboard.press("Tab")


KINDS = {
    "single choice": ("fifty-thousand-flats", choose_one, "correct"),
    "multiple choice": ("needs-a-refit", choose_several, "correct"),
    "number": ("held-out-house", typing("377"), "correct"),
    "text": ("name-the-gap", typing("overfitting"), "correct"),
    "match": ("which-set", match, "correct"),
    "order": ("loop-in-order", order, "correct"),
    "parts": ("one-residual", typing("370", "15"), "correct"),
    "knobs": ("lower-the-loss", turn_knobs, "correct"),
    "code": ("fit-line", type_code, "correct"),
    "written": ("advise-the-agency", typing("A line cannot bend."), ""),  # It waits for a marker.
}


@pytest.mark.parametrize(("exercise", "work", "status"), KINDS.values(), ids=KINDS)
def test_a_kind_can_be_completed_by_keyboard_alone(guest, exercise, work, status):
    card = open_exercise(guest, exercise)
    work(card)
    press_until_on(card.get_by_role("button", name="Submit"))
    guest.keyboard.press("Enter")
    verdict_in(card, status)
    assert violations(guest) == []
