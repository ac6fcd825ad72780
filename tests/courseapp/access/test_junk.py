"""Junk in any path, query or form gets a refusal or a page, and never a server error."""

import re
from contextlib import contextmanager
from functools import cache
from urllib.parse import parse_qs, urlencode

import pytest
from django.http import QueryDict

from courseapp.api.urls import api
from courseapp.attempts.models import Submission
from tests.courseapp.access.walking import ANSWER_FOR_WHAT_HAS_GONE, API, undone, user_of
from tests.courseapp.addresses import LINES
from tests.courseapp.people import SCRIPT, newest

PAGES = [line for line in LINES if not line.is_api]
PAST_64_BITS = 2**63
ONE_AT_A_TIME = ["a\0b", str(PAST_64_BITS), "9" * 5000, None]  # None: the field is missing.
IN_JSON = ["a\0b", "\ud800", ["a\0b\ud800"], PAST_64_BITS, -1, 1e308, None, {}]
CLOCK, ROSTER_PREVIEW = ANSWER_FOR_WHAT_HAS_GONE
ALL_AT_ONCE = {
    "NUL": b"a\x00b",
    "not UTF-8": b"\xff\xed\xa0\x80",
    "empty": b"",
    "negative": b"-1",
    "huge number": b"9" * 5000,
    "huge power": b"9e999999999",
    "other digits": "²٣".encode(),
    "pattern": b"([%_\\",
}


@contextmanager
def fields_read():
    """So that a field which no page shows is tried too. Those of the query, and those of the form."""
    reads = []

    def spy_on(method):
        def spy(fields, name, *more, **options):
            reads.append((fields, name))
            return method(fields, name, *more, **options)

        return spy

    with pytest.MonkeyPatch.context() as patch:
        for name in ("__getitem__", "__contains__", "getlist"):
            patch.setattr(QueryDict, name, spy_on(getattr(QueryDict, name)), raising=False)
        yield reads


@cache
def sound_requests(walker):
    """Each with its query and its form, which also hold a None for each other field that the view reads."""
    requests = []
    for line in PAGES:
        name, (path, _, query) = user_of(line), walker.url(line).partition("?")
        for form in walker.forms_for(name, line) if line.method == "POST" else [{}]:
            with fields_read() as reads:
                visit = walker.visit(name, line, form=form)
            request = visit.reply.wsgi_request
            in_query = dict.fromkeys(field for source, field in reads if source is request.GET)
            in_form = dict.fromkeys(field for source, field in reads if source is request.POST)
            in_form = {field: form.get(field) for field in in_form if field != "csrfmiddlewaretoken"}
            if visit.status != 405:
                requests.append((line, path, in_query | parse_qs(query), in_form, form))
    return requests


def given(fields):
    return {name: value for name, value in fields.items() if value is not None}


def test_no_junk_in_one_field_of_a_sound_request_breaks_any_address(walker):
    broken, tried = [], set()
    for line, path, query, read, form in sound_requests(walker):
        # What GET reads from the query, POST reads likewise. Rows of a table are alike too.
        for where, fields in (("query", query), ("form", read)):
            for field in fields:
                if (key := (line.address, where, re.sub(r"\d+", "", field))) in tried:
                    continue
                tried.add(key)
                for junk in ONE_AT_A_TIME if fields[field] is not None else ONE_AT_A_TIME[:-1]:
                    spoilt = {"query": query, "form": form}
                    spoilt[where] = spoilt[where] | {field: junk}
                    url = f"{path}?{urlencode(given(spoilt['query']), doseq=True)}"
                    if walker.visit(user_of(line), line, url, given(spoilt["form"])).status >= 500:
                        broken.append(f"{line}: {field} = {junk!r:.20} in the {where}")
    assert broken == []
    assert {"find", "sort", "page", "reason", "due_at", "answer"} <= {field for _, _, field in tried}


def multipart(fields):
    heading = b'--edge\r\nContent-Disposition: form-data; name="%b"\r\n\r\n'
    parts = (heading % name.encode() + value + b"\r\n" for name, value in fields.items())
    return b"".join(parts) + b"--edge--\r\n"


def send_raw(walker, line, path, query, form, junk, charset=""):
    """Every field holds the junk, but for those that say whose form it is."""
    whose = {name: "".join(form[name]).encode() for name in ("owner", "version") if form.get(name)}
    body, content_type = (
        multipart(dict.fromkeys(form, junk) | whose),
        f"multipart/form-data; boundary=edge{charset}",
    )
    browser = walker.browser_of(user_of(line), line)
    return browser.generic(line.method, path, body, content_type, query_params=dict.fromkeys(query, junk))


def test_no_junk_in_every_field_at_once_breaks_any_address(walker):
    cases = [(name, junk, "") for name, junk in ALL_AT_ONCE.items()]
    # A request must not choose a codec that gives lone surrogates, or that raises.
    cases += [(codec, b"+2AA-", f"; charset={codec}") for codec in ("utf-7", "hex")]
    requests = {str(line): (line, path, query, form) for line, path, query, form, _ in sound_requests(walker)}
    broken = []
    for line, path, query, form in requests.values():
        for name, junk, charset in cases if (query if line.method == "GET" else form) else ():
            visit = undone(send_raw, walker, line, path, query, form, junk, charset)
            if visit.status >= 500 or (visit.status >= 400 and not visit.text):
                broken.append(f"{line}: {name}")
    assert broken == []


def test_junk_sent_as_code_is_stored_as_text_and_graded_without_a_fault(walker, worker):
    [line] = [line for line in LINES if str(line) == "POST ~/exercises/double/submit"]
    request = (walker, line, walker.url(line), {}, walker.forms_for("student", line)[0])
    for junk in ALL_AT_ONCE.values():
        assert send_raw(*request, junk).status_code == 302
    for codec in ("utf-7", "hex"):
        send_raw(*request, b"+2AA-", f"; charset={codec}")
        assert newest().response == ["+2AA-"]
    worker.drain()
    assert not Submission.objects.filter(status__in=("fault", "queued")).exists()


def test_a_form_with_no_fields_breaks_nothing_and_is_refused_in_words_where_it_should_hold_work(walker):
    faults = []
    for line in (line for line in PAGES if line.method == "POST"):
        visit = walker.visit(user_of(line), line, form={}, headers=SCRIPT)
        is_about_work = line.who in ("readers", "owner") or re.match("~/inbox/.*}$", line.address)
        if (
            is_about_work
            and "~" in line.address
            and walker.visit(user_of(line), line._replace(method="GET")).status == 405
        ):
            is_right = 400 <= visit.status < 500 and visit.reply["Fitmark-Refusal"]
        else:
            is_right = visit.status < 500
        faults += [] if is_right else [f"{line}: {visit.status}"]
    assert faults == []


def test_no_junk_in_one_field_breaks_any_operation_of_the_api(walker):
    broken, schemas = [], api.get_openapi_schema(path_prefix="/")["components"]["schemas"]
    for line in LINES:
        [operation] = [
            operations.get(line.method.lower(), {})
            for path, operations in API.items()
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), walker.url(line))
        ] or [{}]
        name, url = user_of(line), walker.url(line)
        for field in (each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"):
            for junk in ALL_AT_ONCE.values():
                if walker.visit(name, line, f"{url}?{urlencode({field: junk})}").status >= 500:
                    broken.append(f"{line}: {field} = {junk!r:.20}")
        if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
            [sound] = walker.forms_for(name, line)
            fields = schemas[body["schema"]["$ref"].rpartition("/")[2]]["properties"]
            forms = [{}, [], *(sound | {field: junk} for field in fields for junk in IN_JSON)]
            broken += [
                f"{line}: {form!r:.99}" for form in forms if walker.visit(name, line, form=form).status >= 500
            ]
    assert broken == []


def too_large_in(walker, lines):
    return {
        (line.address, walker.visit(user_of(line), line, walker.url(line, **{name: number})).status)
        for line in lines
        for name in re.findall(r"/{(\w+)}", line.address)
        for number in (PAST_64_BITS, "9" * 5000)
    }


def test_a_number_too_large_for_the_database_is_not_found(walker):
    found = too_large_in(
        walker,
        [line for line in LINES if line.who != "nobody" and line.address not in ANSWER_FOR_WHAT_HAS_GONE],
    )
    assert {(address, status) for address, status in found if status not in (404, 405, 410, 422)} == set()


@pytest.mark.parametrize("address", [CLOCK, ROSTER_PREVIEW])
def test_nor_does_it_break_an_address_that_answers_for_what_has_gone(walker, address):
    assert (
        max(status for _, status in too_large_in(walker, [line for line in LINES if line.address == address]))
        < 500
    )
