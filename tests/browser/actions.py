"""What people do on the pages."""

from playwright.sync_api import expect

from tests.visitor import COURSE, PASSWORD

FIT_LINE = "import numpy as np\n\ndef fit_line(area, rent):\n    return np.polyfit(area, rent, 1)"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).click()


def register(page, name, email, button="Register"):
    page.get_by_label("Name").fill(name)
    enter(page, email, button)


def enter(page, email, button="Sign in"):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, button)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.wait_for_load_state()


def card_on(page, exercise):
    return page.locator(f"#exercise-{exercise}")


def open_exercise(page, exercise):
    page.goto(f"{COURSE}/exercises/{exercise}/")
    return card_on(page, exercise)


def open_lesson(page, lesson):
    page.goto(f"{COURSE}/lessons/{lesson}/")


def editor_in(scope):
    return scope.locator(".cm-content")


def write_code(scope, code):
    editor_in(scope).press("ControlOrMeta+a")
    scope.page.keyboard.insert_text(code)


def verdict_in(scope, status):
    """Waits for any verdict, so that a wrong one fails at once."""
    verdict = scope.locator(".verdict")
    verdict.wait_for()
    assert verdict.get_attribute("class") == f"verdict {status}".strip(), verdict.inner_text()
    return verdict


def submit(card, status, button="Submit"):
    # The verdict on an earlier answer must not be taken for this one's.
    card.locator(".verdict").evaluate_all("verdicts => verdicts.forEach((verdict) => verdict.remove())")
    press(card, button)
    return verdict_in(card, status)


def answer(page, exercise, text, status):
    """Types into an exercise that has one field, or an editor."""
    card = open_exercise(page, exercise)
    if card.locator("textarea.code").count():
        write_code(card, text)
    else:
        card.get_by_role("textbox").fill(text)
    submit(card, status)
    return card


def ask(page, question):
    """About the first paragraph of the open lesson."""
    page.locator(".prose").first.hover()
    press(page.locator(".prose").first, "Ask about this paragraph")
    page.get_by_label("Your question").fill(question)
    press(page, "Ask")
    expect(thread_of(page, question)).to_contain_text("You asked")


def thread_of(page, question):
    return page.locator("div.thread", has_text=question)
