"""Long work for staff is done once, shows its progress, and outlives its worker."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from courseapp.queue import tasks
from courseapp.queue.models import Task
from courseapp.queue.sweep import tidy
from courseapp.refusals import Refused
from tests.courseapp.people import SCRIPT, at_once, words
from tests.courseapp.small_course import RIGHT_CODE

ERRORS = {"refusal": Refused("Not today."), "bug": KeyError("SECRET"), "database": OperationalError()}
done = []


def count(work, to=3, error=None):
    for number in work.through(range(to), "Counting"):
        done.append((number, timezone.get_current_timezone_name()))
    if error:
        raise ERRORS[error]
    return {"url": "/there/"}


@pytest.fixture
def start(course, instructor, monkeypatch):
    done.clear()
    monkeypatch.setattr(tasks, "REPORT_SECONDS", -1)
    return lambda author=instructor, **arguments: tasks.start_task(
        course, author.user, "Count", count, **arguments
    )


def test_a_task_runs_once_in_its_courses_zone_and_its_page_then_leads_on(course, start, instructor, worker):
    course.time_zone = "Asia/Taipei"
    course.save()
    url = start(to=2).get_absolute_url()
    assert "Waiting for a worker" in words(instructor.get(url))
    for _ in range(2):
        worker.tasks.drain()
    assert done == [(0, "Asia/Taipei"), (1, "Asia/Taipei")]
    assert instructor.get(url).url == instructor.get(url, headers=SCRIPT)["HX-Redirect"] == "/there/"


def test_its_page_shows_progress(start, instructor, grader):
    task = start()
    tasks.Work(tasks.claim(), grader).report(2, 5, "Counting")
    assert "Counting: 2 of 5." in words(instructor.get(task.get_absolute_url()))


@pytest.mark.parametrize(("error", "said"), [("refusal", "Not today."), ("bug", "a fault in Fitmark")])
def test_a_failure_is_explained_and_can_be_tried_again(start, instructor, worker, error, said):
    url = start(to=1, error=error).get_absolute_url()
    worker.tasks.drain()
    page = words(instructor.get(url))
    assert (said in page, "SECRET" in page) == (True, False)
    instructor.post(f"{url}retry")
    worker.tasks.drain()
    assert len(done) == 2


def test_a_task_outlives_a_database_failure(start, worker, clock):
    start(error="database")
    with pytest.raises(OperationalError):
        worker.tasks.work_on_next()
    assert tasks.claim() is None
    clock(2 * Task.TERM)
    assert tasks.claim()


def test_a_lost_workers_task_is_taken_over_and_that_worker_then_stops(start, worker, grader, clock):
    start()
    lost = tasks.claim()
    clock(Task.TERM * 0.9)
    Task.renew([lost.lease])
    clock(Task.TERM * 0.9)
    assert tasks.claim() is None
    clock(Task.TERM)
    second = tasks.claim()
    tasks.perform(tasks.Work(lost, grader))
    assert (done, Task.objects.get().lease) == ([], second.lease)


def test_a_task_that_keeps_killing_its_worker_is_given_up(start, worker, clock):
    start()
    for _ in range(tasks.MOST_LAPSES):
        assert tasks.claim()
        clock(2 * Task.TERM)
    worker.tasks.drain()
    assert (done, "was lost" in Task.objects.get().problem) == ([], True)


def test_a_worker_that_is_stopping_gives_its_task_back(start, grader):
    start()
    tasks.perform(tasks.Work(tasks.claim(), grader, lambda: len(done) == 1))
    assert (len(done), tasks.claim().lapses) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_of_workers_that_claim_at_once_only_one_gets_the_task(start):
    start()
    assert sum(task is not None for task in at_once(*[tasks.claim] * 4)) == 1


def test_one_person_cannot_pile_tasks_up_and_finished_ones_are_swept_away(start, worker, clock):
    for _ in range(tasks.MOST_UNFINISHED):
        start(to=0)
    with pytest.raises(Refused, match="waiting already"):
        start()
    worker.tasks.drain()
    waiting = start()
    clock(timedelta(days=8))
    tidy()
    assert Task.objects.get() == waiting


def test_an_assistant_follows_only_their_own_tasks(start, assistant, instructor, student):
    own, other = start(assistant).get_absolute_url(), start().get_absolute_url()
    assert [person.get(own).status_code for person in (assistant, instructor, student)] == [200, 200, 404]
    assert (assistant.get(other).status_code, assistant.post(f"{other}retry").status_code) == (403, 403)


def test_a_queue_that_never_empties_holds_a_task_up_only_for_a_while(start, student, grader, monkeypatch):
    student.submit("double", RIGHT_CODE)
    slept = []
    monkeypatch.setattr(
        tasks, "time", type("Time", (), {"monotonic": lambda: sum(slept), "sleep": slept.append})
    )
    tasks.Work(start(), grader).give_way()
    assert sum(slept) == pytest.approx(tasks.LONGEST_WAIT_SECONDS, abs=0.1)
