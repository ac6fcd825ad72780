"""Single sign-on, with the provider at `localhost` and the site at 127.0.0.1."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import follow, press
from tests.browser.audit import flaws_on_a_phone
from tests.browser.conftest import open_device
from tests.courseapp.sso.provider import running_provider
from tests.visitor import COURSE


@pytest.fixture(scope="module")
def provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def site(browser, provider, serving, tmp_path_factory):
    names = {"ISSUER": provider.url, "CLIENT_ID": "fitmark", "CLIENT_SECRET": "a secret", "NAME": "Campus ID"}
    services = {f"FITMARK_SSO_{name}": value for name, value in names.items()} | {
        "FITMARK_REGISTRATION": "off",
        "WEB_CONCURRENCY": "1",
    }
    with serving(tmp_path_factory.mktemp("sso"), "--web-only", services=services) as site:
        yield site


def test_a_visitor_signs_on_and_is_back_where_they_were(browser, site, provider):
    provider.describe("one", name="Student One", email="one@example.org")
    with open_device(browser, site) as context:
        page = context.new_page()
        page.goto(f"{COURSE}/glossary/")
        follow(page, "Sign in")
        expect(page.get_by_role("link", name="Register")).to_have_count(0)
        assert flaws_on_a_phone(page) == []
        follow(page, "Sign in with Campus ID")
        press(page, "Continue as Student One")
        expect(page).to_have_url(f"{site.url}{COURSE}/glossary/")
        follow(page, "Student One")
        expect(page.get_by_role("listitem")).to_have_text("Campus ID (Student One, one@example.org)")
        assert flaws_on_a_phone(page) == []
