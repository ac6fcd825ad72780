import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.actions import register
from tests.browser.chromium import launch
from tests.browser.watch import Watch
from tests.hosts import PATIENCE_SECONDS

PATIENCE_MS = PATIENCE_SECONDS * 1000
student_numbers = itertools.count(1)


@pytest.fixture(scope="package")
def browser():
    """Not for longer: while Playwright's event loop is open, Django's ORM refuses to run."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, launch(playwright.chromium) as browser:
        yield browser


@pytest.fixture(scope="package")
def site(browser, serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as site:
        yield site


def open_device(browser, site, **options):
    context = browser.new_context(base_url=site.url, locale="en-GB", **options)
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture(scope="package")
def instructor_cookies(browser, site):
    """The link that the server printed works only once, so its account is shared."""
    with open_device(browser, site) as context:
        page, watch = context.new_page(), Watch(site.url)
        watch.follow(context)
        page.goto(site.instructor_link())
        register(page, "Instructor One", "instructor@example.org", button="Make account")
        assert watch.problems == []
        return context.storage_state()


@pytest.fixture
def watch(site):
    watch = Watch(site.url)
    yield watch
    assert watch.problems == []


@pytest.fixture
def new_page(browser, site, watch):
    """Each page is on a device of its own."""
    contexts = []

    def new_page(**options):
        contexts.append(context := open_device(browser, site, **options))
        watch.follow(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()


@pytest.fixture
def guest(new_page):
    return new_page()


@pytest.fixture
def email():
    return f"student{next(student_numbers)}@example.org"


@pytest.fixture
def student(new_page, email):
    page = new_page()
    page.goto("/register/")
    register(page, "Student One", email)
    return page


@pytest.fixture
def instructor(new_page, instructor_cookies):
    return new_page(storage_state=instructor_cookies)
