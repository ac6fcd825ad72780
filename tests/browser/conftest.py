import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.actions import register
from tests.browser.audit import PHONE, overflow
from tests.browser.chromium import launch
from tests.browser.watch import Watch
from tests.browser.windows import Window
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
    with serving(tmp_path_factory.mktemp("site"), services={"WEB_CONCURRENCY": "1"}) as site:
        yield site


def open_device(browser, site, **options):
    context = browser.new_context(base_url=site.url, locale="en-GB", **options)
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture(scope="package")
def instructor_cookies(browser, site):
    """The link that the server printed works only once, so its account is shared."""
    with open_device(browser, site, viewport=PHONE) as context:
        page, watch = context.new_page(), Watch(site.url)
        watch.follow(context)
        page.goto(site.instructor_link())
        assert overflow(page) == []
        register(page, "Instructor One", "instructor@example.org", button="Make account")
        assert overflow(page) == []
        assert watch.problems == []
        return context.cookies()


@pytest.fixture(scope="package")
def site_watch(site):
    return Watch(site.url)


@pytest.fixture
def watch(site_watch):
    site_watch.problems, site_watch.excused = [], []
    yield site_watch
    assert site_watch.problems == []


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


@pytest.fixture(scope="package")
def spare_windows():
    return []


@pytest.fixture
def wiped_page(browser, site, watch, spare_windows):
    """As `new_page`, but cheaper. It is not for what cannot be undone, such as a false clock."""
    taken = []

    def wiped_page(cookies=()):
        if not spare_windows:
            watch.follow(context := open_device(browser, site))
            spare_windows.append(Window(context.new_page()))
        taken.append(window := spare_windows.pop())
        window.device.add_cookies(list(cookies))
        return window.page

    yield wiped_page
    for window in taken:
        if window.wipe():
            spare_windows.append(window)
        else:
            window.device.close()


@pytest.fixture
def guest(wiped_page):
    return wiped_page()


@pytest.fixture
def email():
    return f"student{next(student_numbers)}@example.org"


@pytest.fixture
def student(wiped_page, email):
    page = wiped_page()
    page.goto("/register/")
    register(page, "Student One", email)
    return page


@pytest.fixture
def instructor(wiped_page, instructor_cookies):
    return wiped_page(instructor_cookies)
