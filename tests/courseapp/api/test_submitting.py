import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from courseapp.api import receipts
from courseapp.attempts.models import Submission
from courseapp.queue import waiting
from tests.courseapp.api.callers import Caller
from tests.courseapp.people import COURSE, at_once, key_of, newest, typed_in
from tests.courseapp.small_course import RIGHT_CODE, edited

SUBMIT = f"/api/v1{COURSE}/exercises/seven/submissions"


def test_code_is_queued_then_graded_and_is_on_the_page(student, caller, worker):
    sent = caller.submit("double", RIGHT_CODE).json()
    assert (sent["status"], sent["verdict"]) == ("queued", None)
    assert "No worker is running" in sent["trouble"]
    worker.drain()
    graded = caller.read(f"/submissions/{sent['id']}")
    assert (graded["status"], graded["score"], graded["answer"]) == ("correct", 1, [RIGHT_CODE])
    assert typed_in(student.open("double")) == RIGHT_CODE


def test_a_quick_verdict_comes_with_the_first_reply(caller, worker, monkeypatch):
    monkeypatch.setattr(waiting.room, "seats", threading.Semaphore(1))
    monkeypatch.setattr(waiting, "sleep", lambda seconds: worker.drain())
    assert caller.submit("double", RIGHT_CODE).json()["status"] == "correct"


def test_every_kind_can_be_answered_from_its_form(caller):
    def form(slug):
        return caller.read(f"{COURSE}/exercises/{slug}")["form"]

    steps, pairs = {text: place for place, text in form("steps")["steps"]}, form("pairs")
    choices = {name: place for place, name in pairs["choices"]}
    answers = {
        "pick": [str([text for text, _ in form("pick")["options"]].index("The slope"))],
        "steps": [steps[name] for name in ("Fit", "Predict", "Score")],
        "pairs": [choices[{"w": "Slope", "b": "Offset"}[text]] for text, _ in pairs["rows"]],
        "slide": [str(form("slide")["sliders"][0]["stops"].index("2"))],
        "blanks": ["1", "2"],
        "name-it": ["Offset"],
    }
    assert {caller.submit(slug, *answer).json()["status"] for slug, answer in answers.items()} == {"correct"}
    assert caller.submit("twice-only", "1,234", decimal_mark=",").json()["status"] == "correct"
    assert caller.submit("essay", "Words.").json()["status"] == "awaiting"


def test_an_answer_goes_to_the_numbers_that_were_shown(student, caller, republish):
    student.submit("triple", "1")
    student.act("triple", "vary")
    assert caller.submit("triple", key_of(student.form("triple"))).json()["status"] == "correct"
    version = caller.read(f"{COURSE}/exercises/seven")["version"]
    republish(edited("exercises/seven.md", "answer: 7", "answer: 8"))
    assert caller.submit("seven", "7", version=version).status_code == 409


def test_a_key_gives_the_same_submission_after_others_and_after_the_close(caller, assess, clock):
    quiz = assess("seven", attempts=2, due_at=timezone.now() + timedelta(hours=1))
    attempt = caller.attempts_in(quiz)["seven"]
    first = caller.submit("seven", "1", attempt=attempt, key="a").json()["id"]
    caller.submit("seven", "2", attempt=attempt, key="b")
    assert caller.submit("seven", "1", attempt=attempt, key="a").json()["id"] == first
    clock(timedelta(hours=2))
    assert caller.submit("seven", "1", attempt=attempt, key="a").json()["id"] == first
    assert Submission.objects.count() == 2


def test_a_key_serves_one_request_of_one_person(caller, classmate):
    caller.submit("seven", "1", key="a")
    assert caller.submit("seven", "2", key="a").status_code == 409
    assert caller.submit("name-it", "1", key="a").status_code == 409
    assert Caller(classmate).submit("seven", "1", key="a").json()["student"] == "Student Two"
    assert caller.submit("seven", "7", attempt=10**9, key="b").status_code == 404
    assert caller.submit("seven", "7", key="b").json()["status"] == "correct"
    assert Submission.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_requests_that_race_with_one_key_make_one_submission(student):
    callers = [Caller(student) for _ in range(6)]
    sends = (lambda c=c, n=n: c.submit("twice-only", str(n % 2), key="a") for n, c in enumerate(callers))
    replies = at_once(*sends)
    assert sorted(reply.status_code for reply in replies) == [200] * 3 + [409] * 3
    assert {reply.json().get("id") for reply in replies} == {Submission.objects.get().pk, None}


def test_waiting_for_the_database_does_not_make_work_late(caller, assess, clock, monkeypatch):
    quiz = assess("seven", due_at=timezone.now() + timedelta(seconds=1))
    attempt, arrived = caller.attempts_in(quiz)["seven"], timezone.now()
    monkeypatch.setattr(receipts, "lock_writer", lambda student: clock(timedelta(seconds=5)))
    assert caller.submit("seven", "7", attempt=attempt, key="a").status_code == 200
    assert newest().received_at == arrived


@pytest.mark.parametrize(
    ("method", "url", "body", "status", "code"),
    [
        ("GET", "/api/v1/nowhere", "", 404, "not_found"),
        ("GET", "/api/v1/", "", 404, "not_found"),
        ("GET", "/api/v1/docs", "", 404, "not_found"),
        ("GET", "/api/v1/courses/%00", "", 404, "not_found"),
        ("GET", f"/api/v1/submissions/{'9' * 30}", "", 422, "invalid"),
        ("GET", "/api/v1/courses?per_page=201", "", 422, "invalid"),
        ("DELETE", SUBMIT, "", 405, "wrong_method"),
        ("POST", SUBMIT, "{", 400, "unreadable"),
        ("POST", SUBMIT, "[" * 100_000, 400, "unreadable"),
        ("POST", SUBMIT, b"\xff", 400, "unreadable"),
        ("POST", SUBMIT, '{"answer": "7"}', 422, "invalid"),
        ("POST", SUBMIT, '{"answer": ["7"], "atempt": 1}', 422, "invalid"),
        ("POST", SUBMIT, '{"answer": ["%s"]}' % ("7" * 100_001), 413, "too_large"),
        ("POST", SUBMIT, " " * 2_000_001, 413, "too_large"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_every_error_has_one_shape(caller, method, url, body, status, code):
    reply = caller.client.generic(method, url, body, "application/json")
    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert set(reply.json()) == {"code", "message", "problems"}
    assert bool(reply.json()["problems"]) == (status == 422)
    assert not Submission.objects.exists()


def test_our_own_fault_is_json_too_and_tells_nothing(caller, monkeypatch):
    monkeypatch.setattr("courseapp.api.courses.courses_for", lambda user: {}["INSIDE"])
    caller.client.raise_request_exception = False
    reply = caller.get("/courses")
    assert (reply.status_code, reply.json()["code"]) == (500, "fault")
    assert "INSIDE" not in reply.text


def test_text_that_no_database_takes_is_made_safe(caller):
    assert caller.submit("essay", "a\0b\ud800", key="é").json()["answer"] == ["a\ufffdb\ufffd"]
