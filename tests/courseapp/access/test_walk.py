"""Everyone tries every address. Each test gives all that it found wrong, a line for each."""

import re
from urllib.parse import urlencode

import pytest
from django.urls import URLPattern, resolve
from django.utils import timezone

from courseapp.api import urls
from courseapp.courses.models import Course
from courseapp.people.models import Enrolment
from tests.courseapp.access.walking import ANSWER_FOR_WHAT_HAS_GONE, API, user_of
from tests.courseapp.access.world import MARKERS
from tests.courseapp.addresses import EVERYONE, LINES, WHO, Line
from tests.courseapp.people import COURSE, words

# An LMS posts to these from its own pages, and they take no notice of who is signed in.
FROM_AN_LMS = ("/lti/login?{login}", "/lti/launch", "/lti/pick", "/lti/pick/{picking}/")
CHANGED_BY_READING = {
    "/sso/start": {"sso_handshake", "sso_document"},
    "/lti/start?{login}": {"sso_handshake"},
    "~/marking/answers/{submission}/": {"marking_desk"},  # Other markers pass over the answer that is open.
    "~/exercises/double/notebook": {"queue_task"},  # The first to ask has it made.
}


def routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        yield from [route] if isinstance(entry, URLPattern) else routes(entry.url_patterns, route)


def markers_in(text):
    return {word for word in MARKERS if word in text and re.search(rf"\b{word}\b", text)}


def changed_by_a_link(visit, line):
    return visit.changed - CHANGED_BY_READING.get(line.address, set())


def faults_in(visit, line, *, may, may_read):
    """`may`: whether they may reach the address. `may_read`: the markers that they may be shown."""
    if visit.status >= 500:
        yield f"gave {visit.status}"
    if may and visit.is_refused:
        yield f"was refused with {visit.status}"
    if (
        not may
        and not visit.is_refused
        and visit.status not in ((400, 405) if line.who == "nobody" else (405,))
    ):
        yield f"was not refused, but got {visit.status}"
    if line.address.startswith("/accounts/data/export"):
        may_read = may_read | {"STAFF"}  # All that is held on one person, with what staff wrote of them.
    if shown := markers_in(visit.text) - (may_read if may else set()):
        yield f"was shown {shown}"
    if visit.changed and not (may and (line.method == "POST" or not changed_by_a_link(visit, line))):
        yield f"changed {visit.changed}"


def walk(walker, name, may, reads_as=None, lines=LINES):
    may_read = {word for word, readers in MARKERS.items() if (reads_as or name) in readers}
    return [
        f"{line}: {name} {fault}"
        for line in lines
        for fault in faults_in(walker.visit(name, line), line, may=may(line), may_read=may_read)
    ]


def test_every_address_is_in_the_table_with_get_and_post(walker):
    listed = {(resolve(walker.url(line).partition("?")[0], urls).route, line.method) for line in LINES}
    found = {(route, method) for route in routes(urls.urlpatterns) for method in ("GET", "POST")}
    assert sorted(found - listed) == [], "Give each a line in tests/courseapp/addresses.py"
    assert {method for path in API.values() for method in path} == {"get", "post"}


def test_every_address_works_for_those_it_is_for_and_every_marker_shows_somewhere(walker):
    """Or else a refusal, or a marker's absence, would prove nothing."""
    working, shown = set(), set()
    for line in LINES:
        visit = walker.visit(user_of(line), line)
        working |= {line.address} if visit.status < 400 and not visit.is_refused else set()
        shown |= markers_in(visit.text)
    assert {line.address for line in LINES if line.who != "nobody"} - working == set()
    assert MARKERS.keys() - shown == {"GUEST"}  # Whom a closed course does not admit.


@pytest.mark.parametrize("name", sorted(EVERYONE))
def test_each_person_reaches_what_the_table_says_and_no_more(walker, name):
    assert walk(walker, name, lambda line: name in WHO[line.who]) == []


@pytest.mark.parametrize("name", ["guest", "outsider"])
def test_admitting_guests_opens_only_the_lessons(walker, name):
    Course.objects.update(admits_guests=True)

    def may(line):
        needs_an_account = line.is_api or line.address in ("~/lessons/first/ask", "~/join")
        return name in WHO[line.who] or (line.who == "readers" and not (name == "guest" and needs_an_account))

    assert walk(walker, name, may) == []


@pytest.mark.parametrize("name", ["student", "instructor"])
def test_someone_who_was_dropped_reaches_nothing_in_the_course(walker, name):
    Enrolment.objects.filter(user=walker.people[name].user).update(dropped_at=timezone.now())

    def may(line):
        # No link brings them back.
        is_joining = line.address.startswith("/join/") or str(line).startswith("POST /invitation/")
        is_the_accounts = line.who in ("anyone", "accounts", "starters", "browser")
        is_the_accounts |= line.address.startswith(("/tokens/", "/identities/"))
        return name in WHO[line.who] and is_the_accounts and not is_joining

    assert walk(walker, name, may) == []


def test_staff_who_view_the_course_as_a_student_reach_what_a_student_does(walker):
    walker.people["instructor"].post(f"{COURSE}/view-as-student")

    def may(line):
        return "classmate" in WHO[line.who] or line.who == "starters" or line.address == "~/view-as-student"

    # Neither a token nor the word of an LMS knows of the view.
    pages = [line for line in LINES if not line.is_api and line.who != "browser"]
    assert walk(walker, "instructor", may, "classmate", pages) == []


@pytest.mark.parametrize("name", ["outsider", "instructor", "student"])
def test_one_courses_address_never_reaches_anothers_rows(walker, name):
    """Not even for someone who teaches the one and owns the rows in the other."""
    other = Course.objects.get(slug="other")
    Enrolment.objects.get_or_create(course=other, user=walker.people[name].user, role="instructor")
    faults, in_both = [], {"RUBRIC", "REFERENCE", walker.people[name].user.name}
    for line in (line for line in LINES if "~" in line.address):
        visit = walker.visit(name, line, walker.url(line, "/courses/other"))

        if line.address in ANSWER_FOR_WHAT_HAS_GONE:
            gone = walker.visit(name, line, walker.url(line, "/courses/other", homework=0, roster=0))
            assert (visit.status, visit.text, visit.changed) == (gone.status, gone.text, set())
        elif re.search(r"{(?!zero)", line.address):
            faults += [f"{line}: {fault}" for fault in faults_in(visit, line, may=False, may_read=set())]
        elif visit.status >= 500 or any(
            word not in str(walker.forms_for(name, line)) for word in markers_in(visit.text) - in_both
        ):
            faults.append(f"{line}: gave {visit.status}, with {markers_in(visit.text)}")
    assert faults == []


def test_no_action_can_be_set_off_by_a_link(walker):
    changed = {}
    for line in (line for line in LINES if line.method == "GET"):
        for form in walker.forms_for(user_of(line), line):
            url = f"{walker.url(line).partition('?')[0]}?{urlencode(form, doseq=True)}"
            if tables := changed_by_a_link(walker.visit(user_of(line), line, url), line):
                changed[str(line)] = tables
    assert changed == {}
    assert walker.visit("student", Line("anyone", "/sign-out/", "GET")).status == 405


def test_the_api_takes_no_cookie_for_a_token(walker, monkeypatch):
    """So it needs no CSRF token."""
    for person in walker.people.values():
        monkeypatch.setattr(person, "token", None)
    lines = [line for line in LINES if line.is_api]
    assert walk(walker, "instructor", lambda line: line.who == "anyone", "guest", lines) == []


def test_no_post_is_accepted_without_its_csrf_token(walker, monkeypatch):
    monkeypatch.setattr(walker.browser.handler, "enforce_csrf_checks", True)
    visits = {
        str(line): walker.visit(user_of(line), line)
        for line in LINES
        if line.method == "POST" and not line.is_api and line.address not in FROM_AN_LMS
    }
    assert [
        line
        for line, visit in visits.items()
        if (visit.status, "Reload it" in words(visit.reply), visit.changed) != (403, True, set())
    ] == []
