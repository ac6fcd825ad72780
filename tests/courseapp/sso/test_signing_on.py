from urllib.parse import parse_qsl, urlsplit

import pytest
import requests

from courseapp.accounts.links import new_link
from courseapp.accounts.models import Identity, User
from courseapp.sso.models import Handshake
from tests.courseapp.lti.steps import SITE, noting_user, path_of, press
from tests.courseapp.people import COURSE, Person, soup, words
from tests.courseapp.sso.provider import running_provider


@pytest.fixture(scope="module")
def running():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def provider(running, settings, course):
    settings.PUBLIC_URL, settings.SSO_ISSUER, settings.SSO_NAME = SITE, running.url, "Campus ID"
    settings.SSO_CLIENT_ID, settings.SSO_CLIENT_SECRET = "fitmark", "a secret"
    running.changes.clear()
    running.describe("one", name="Campus Student", email="One@example.org")
    return running


def at_provider(person, start="/sso/start", **form):
    """What the provider sends the browser back with."""
    reply = requests.post(
        person.get(start)["Location"], form or {"sub": "one"}, allow_redirects=False, timeout=60
    )
    return dict(parse_qsl(urlsplit(reply.headers["Location"]).query))


def come_back(person, query):
    return noting_user(person, person.get("/sso/callback", query, follow=True))


def sign_on(person, start="/sso/start", **form):
    return come_back(person, at_provider(person, start, **form))


def test_it_is_off_by_default(guest):
    assert [guest.get(f"/sso/{name}").status_code for name in ("start", "callback")] == [404, 404]
    assert "/sso/" not in guest.get("/sign-in/").text


def test_someone_new_gets_an_account_and_comes_back_to_their_page(provider, guest):
    start = soup(guest.get(f"/sign-in/?next={COURSE}/glossary/")).find("a", string="Sign in with Campus ID")[
        "href"
    ]
    assert path_of(sign_on(guest, start)) == f"{COURSE}/glossary/"
    user = guest.user
    assert (user.name, user.email, user.has_usable_password()) == ("Campus Student", "one@example.org", False)
    provider.describe("one", email="changed@example.org")
    page = sign_on(again := Person(), "/sso/start?next=//example.org/")
    assert page.redirect_chain[1] == ("/", 302)
    assert again.user == user


def test_a_subject_means_nothing_from_another_issuer(provider, guest):
    provider.describe("one", name="Campus Student")
    sign_on(guest)
    Identity.objects.update(source="https://old.example.org")
    sign_on(other := Person())
    assert other.user not in (None, guest.user)


def test_an_email_never_opens_an_account(provider, guest, instructor):
    provider.describe("one", email=instructor.user.email, email_verified=True)
    page = sign_on(guest)
    assert guest.user is None
    press(guest, page, new="")
    assert (guest.user.email, guest.user.is_instructor) == (None, False)


def test_an_address_that_the_provider_doubts_is_not_kept(provider, guest):
    provider.describe("one", name="Campus Student", email="one@example.org", email_verified=False)
    sign_on(guest)
    assert guest.user.email is None


def test_an_owner_links_and_unlinks_their_account(provider, student, classmate):
    owner = student.user
    student.sign_in(owner.email)
    start = soup(student.get("/account/")).select_one("a[href^='/sso/']")["href"]
    page = press(student, sign_on(student, start), link=owner.pk)
    sign_on(elsewhere := Person())
    assert elsewhere.user == owner
    assert "opens another account" in words(sign_on(classmate, start))
    student.post(soup(page).select_one("form[action$=unlink]")["action"])
    assert not Identity.objects.exists()


@pytest.mark.parametrize("keeps", [{}, {"keep_guest_work": "on"}])
def test_a_guest_chooses_whether_to_carry_their_work_in(provider, guest, keeps):
    sign_on(Person())
    guest.submit("seven", "7")
    press(guest, sign_on(guest), **keeps)
    assert guest.user.name == "Campus Student"
    assert bool(guest.score("seven")) == bool(keeps)


def test_a_return_works_once_and_only_in_the_browser_that_left(provider, guest):
    query = at_provider(guest)
    assert [come_back(who, query).status_code for who in (Person(), guest, guest)] == [403, 200, 410]


def test_a_code_from_another_sign_in_is_refused(provider, guest):
    stolen = at_provider(Person())
    assert "invalid_grant" in words(come_back(guest, at_provider(guest) | {"code": stolen["code"]}))
    assert not User.objects.exists()


def test_a_wrong_nonce_or_issuer_is_refused(provider, guest):
    query, handshake = at_provider(guest), Handshake.objects.get()
    Handshake.objects.update(details=handshake.details | {"nonce": "another"})
    assert "nonce" in words(come_back(guest, query))
    assert "another provider" in words(come_back(guest, at_provider(guest) | {"iss": "https://example.org"}))


def test_details_from_elsewhere_must_be_of_the_same_person(provider, guest):
    provider.describe("one")
    provider.changes["/userinfo"] = lambda said: {"sub": "two", "name": "Someone Else"}
    assert sign_on(guest).status_code == 403
    provider.changes["/userinfo"] = lambda said: said | {"given_name": "Campus", "family_name": "Student"}
    sign_on(guest)
    assert guest.user.name == "Campus Student"


def test_the_secret_goes_in_the_form_if_the_provider_wants_it_there(provider, guest):
    methods = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    provider.changes["/.well-known/openid-configuration"] = lambda said: said | methods
    sign_on(guest)
    assert guest.user


def test_a_refusal_or_a_wrong_setting_is_explained(provider, guest, settings):
    query = at_provider(guest)
    assert "access_denied" in words(come_back(guest, {"state": query["state"], "error": "access_denied"}))
    settings.SSO_ISSUER += "/"
    assert "as the provider spells it" in words(guest.get("/sso/start"))


def test_registration_can_be_turned_off(provider, guest, settings):
    settings.REGISTRATION = False
    assert guest.register()["Location"].startswith("/sign-in/")
    assert not User.objects.exists()
    assert "/register/" not in guest.get("/sign-in/").text
    guest.register(url=new_link())
    assert User.objects.get().is_admin
