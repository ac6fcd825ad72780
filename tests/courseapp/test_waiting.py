"""A request waits a moment for its verdict, but only while threads are to spare."""

import queue
import threading

import pytest

from courseapp.queue import doorbell, waiting
from courseapp.queue.celery import WAKE, WAKE_FOR_TASKS
from tests.courseapp.people import soup, words
from tests.courseapp.small_course import RIGHT_CODE


@pytest.fixture
def seats(monkeypatch):
    monkeypatch.setattr(waiting.room, "seats", threading.Semaphore(1))
    return waiting.room.seats


@pytest.mark.parametrize(("action", "verdict"), [("submit", "✓ Correct"), ("run", "✓ Example passed")])
def test_a_quick_verdict_comes_with_the_first_reply(student, worker, seats, monkeypatch, action, verdict):
    monkeypatch.setattr(waiting, "sleep", lambda seconds: worker.drain())
    assert verdict in words(student.act("double", action, answer=RIGHT_CODE))
    assert seats.acquire(blocking=False)


def test_a_slow_verdict_is_asked_for_again_and_holds_no_thread_meanwhile(student, worker, seats):
    reply = student.submit("double", RIGHT_CODE)
    assert seats.acquire(blocking=False)
    worker.drain()
    assert "✓ Correct" in words(student.poll(reply))


def test_nobody_waits_once_the_threads_for_that_are_taken(student, seats, monkeypatch):
    seats.acquire()
    monkeypatch.setattr(waiting, "sleep", lambda seconds: pytest.fail("It waited."))
    assert soup(student.submit("double", RIGHT_CODE)).select_one(".waiting")


def test_a_crowd_looks_less_often_and_nobody_waits_past_the_longest(student, seats, monkeypatch):
    def pauses_beside(others):
        pauses = []
        monkeypatch.setattr(waiting, "sleep", pauses.append)
        monkeypatch.setattr(waiting.room, "seated", set(range(others)))
        student.submit("double", f"{RIGHT_CODE}# {others}")
        assert waiting.room.seated == set(range(others))
        assert sum(pauses) == pytest.approx(waiting.LONGEST_SECONDS)
        return len(pauses)

    monkeypatch.setattr(waiting.room, "usual_seconds", 0.02)
    assert pauses_beside(waiting.A_CROWD - 1) < pauses_beside(waiting.A_CROWD - 2) == pauses_beside(0)


@pytest.mark.parametrize(
    ("seated", "wakes", "pauses"), [(waiting.A_CROWD - 1, 5, 0), (waiting.A_CROWD, 1, 1)]
)
def test_rings_are_merged_only_while_a_crowd_waits_and_no_bell_is_lost(monkeypatch, seated, wakes, pauses):
    rings, slept = queue.Queue(), []
    monkeypatch.setattr(waiting.room, "seated", set(range(seated)))
    monkeypatch.setattr(doorbell, "sleep", slept.append)
    for bell in [WAKE] * 5 + [WAKE_FOR_TASKS]:
        rings.put(bell)
    bells = doorbell.bells_in(rings)
    assert sorted(next(bells) for _ in range(wakes + 1)) == [WAKE] * wakes + [WAKE_FOR_TASKS]
    assert (rings.qsize(), len(slept)) == (0, pauses)
