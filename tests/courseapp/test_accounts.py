from datetime import timedelta

import pytest
from django.test import RequestFactory

from courseapp.accounts import rates
from courseapp.accounts.links import LIFETIME, new_link
from courseapp.accounts.models import OneTimeLink, User
from courseapp.refusals import Refused
from tests.courseapp.people import COURSE, Person, at_once, words
from tests.visitor import PASSWORD


def who(person):
    return person.get(f"{COURSE}/").context["user"]


def test_a_one_time_link_makes_one_instructor(guest):
    link = new_link()
    assert link.split("/")[2] not in OneTimeLink.objects.get().token_hash
    assert guest.get(link).status_code == 200
    guest.register("Instructor One", "instructor@example.org", link)
    assert who(guest).is_instructor
    assert Person().register(url=link).status_code == 410
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_link_used_twice_at_once_makes_one_instructor():
    link = new_link()
    replies = at_once(*(lambda n=n: Person().register(email=f"{n}@example.org", url=link) for n in range(3)))
    assert sorted(reply.status_code for reply in replies) == [302, 410, 410]
    assert User.objects.count() == 1


def test_a_refused_form_does_not_use_the_link_up(guest, student):
    link = new_link()
    assert guest.register(email=student.user.email, url=link).context["form"].errors.keys() == {"email"}
    assert guest.register(url=link).status_code == 302


def test_a_link_ends_with_time_or_with_a_newer_one(guest, clock):
    old, new = new_link(), new_link()
    assert (guest.get(old).status_code, guest.get(new).status_code) == (410, 200)
    clock(LIFETIME + timedelta(seconds=1))
    assert guest.get(new).status_code == 410


def test_a_link_sets_a_password_and_ends_other_sign_ins(guest, student):
    guest.post(new_link(student.user), {"password": "another long password"})
    assert (who(guest), who(guest).is_instructor) == (student.user, False)
    assert who(student).is_anonymous


def test_registering_makes_a_student_whatever_the_form_asks_for(guest):
    guest.register("  Student   Three ", is_instructor="on")
    assert (who(guest).name, who(guest).is_instructor) == ("Student Three", False)


@pytest.mark.parametrize(
    "flaw",
    [
        {"email": "STUDENT@example.org"},
        {"email": "no address"},
        {"name": " "},
        {"password": "short"},
        {"password": "1234567890"},
    ],
)
def test_a_flawed_registration_names_its_field_and_stores_nothing(guest, student, flaw):
    assert guest.register(**flaw).context["form"].errors.keys() == flaw.keys()
    assert User.objects.count() == 1


@pytest.mark.parametrize("email", [" Three@Example.ORG ", "three@ｅxample.org"])
def test_an_address_signs_in_however_it_was_spelt_on_registering(guest, email):
    guest.register(email=email)
    for spelling in (email, "three@example.org"):
        assert Person().sign_in(spelling).status_code == 302


def test_a_wrong_password_and_an_unknown_address_look_the_same(guest, student):
    wrong = guest.sign_in(student.user.email, password="not the password")
    assert words(wrong) == words(guest.sign_in("nobody@example.org"))
    assert "do not match" in words(wrong)
    assert who(guest).is_anonymous


def test_signing_out_takes_a_post(student):
    assert student.get("/sign-out/").status_code == 405
    student.post("/sign-out/")
    assert who(student).is_anonymous


def test_changing_a_password_needs_the_old_one(student):
    new = dict.fromkeys(["new_password1", "new_password2"], "another long password")
    assert student.post("/password/", new | {"old_password": "a guess"}).status_code == 200
    assert student.post("/password/", new | {"old_password": PASSWORD}).status_code == 302
    assert who(student).check_password("another long password")


def test_no_form_sends_anyone_on_to_another_site(guest, student):
    credentials = {"username": student.user.email, "password": PASSWORD}
    elsewhere = [
        "https://example.net/",
        "//example.net",
        "/\\example.net",
        "/\t/example.net",
        "///example.net",
    ]
    for number, target in enumerate([*elsewhere, "javascript:alert(1)", "sign-out"]):
        account = {"name": "Student", "email": f"{number}@example.org", "password": PASSWORD}
        assert guest.post("/register/", account, query_params={"next": target}).url == "/"
        assert guest.post("/sign-in/", credentials, query_params={"next": target}).url == "/"
    for target in elsewhere:
        assert guest.post("/sign-out/", {"next": target}).url == "/"
    assert guest.post(f"/sign-in/?next={COURSE}/", credentials).url == f"{COURSE}/"


def test_guessing_is_limited_but_cannot_lock_the_owner_out_elsewhere(guest, student, clock):
    email = student.user.email
    for _ in range(rates.SIGN_INS_TO_ACCOUNT.most):
        assert guest.sign_in(email, password="a guess").status_code == 200
    refused = guest.sign_in(email.upper())
    assert (refused.status_code, "Try again in" in words(refused)) == (429, True)
    assert Person(REMOTE_ADDR="192.0.2.7").sign_in(email).status_code == 302
    clock(timedelta(minutes=rates.SIGN_INS_TO_ACCOUNT.minutes))
    assert guest.sign_in(email).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_a_rate_holds_when_it_is_spent_from_many_threads(clock):
    def spend():
        try:
            rates.Rate("tries", 2, 1).spend("someone")
        except Refused:
            return False
        return True

    assert sum(at_once(*[spend] * 5)) == 2


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (1, "2001:db8::1", "20010db800000000"),
        (1, "nonsense", "unknown"),
        (3, "", "unknown"),
    ],
)
def test_only_trusted_proxies_can_say_where_a_request_came_from(settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    assert rates.address_of(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == address
