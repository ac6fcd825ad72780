"""Long work for staff, such as publishing or a regrade. A worker does it, and a page shows its progress.

A task is a function of a `Work` and of arguments that fit in JSON. It is claimed with a lease, as a job is.
If its worker is lost it runs again from the top, so it must be safe to repeat, and should skip what is done.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.db import Error, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from courseapp.accounts.models import User
from courseapp.courses.models import Course
from courseapp.queue import doorbell, jobs
from courseapp.queue.celery import WAKE_FOR_TASKS
from courseapp.queue.models import Task
from courseapp.queue.runner import Runner
from courseapp.refusals import Refused
from exercises.problems import Unsound
from grading.engine.grader import Abandoned, Grader
from grading.sandbox.limits import SandboxUnavailable
from grading.text import printable

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")

MOST_LAPSES = 5
MOST_AT_ONCE = 4  # So that an author's preview need not wait for a long regrade.
MOST_UNFINISHED = 20  # For one member of staff.
REPORT_SECONDS = 0.3
LOOK_AGAIN_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 2.0
OUR_FAULT = "This stopped through a fault in Fitmark, which is in the worker's log. You can try it again."


class Work:
    """What a task's function is given."""

    def __init__(self, task: Task, grader: Grader, is_stopping: Callable[[], bool] = bool) -> None:
        self.task, self.grader, self.is_stopping = task, grader, is_stopping
        self.reported_at = self.works_until = 0.0

    def report(self, done: int, total: int, note: str = "") -> None:
        """Raises `Abandoned` if the task is no longer this worker's to do."""
        if self.is_stopping():
            raise Abandoned
        if self.task.pk and time.monotonic() - self.reported_at > REPORT_SECONDS:
            self.reported_at = time.monotonic()
            if not self.task.if_held().update(done=done, total=total, note=printable(note)):
                raise Abandoned

    def through(self, items: Collection[Item], note: str = "") -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(done, len(items), note)
            yield item

    def give_way(self) -> None:
        """Wait while students' code is waiting. Then work for as long, so that a busy site cannot stop it."""
        started = time.monotonic()
        if started < self.works_until:
            return
        deadline = started + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline and not self.is_stopping() and jobs.is_anyone_waiting():
            time.sleep(LOOK_AGAIN_SECONDS)
        self.works_until = 2 * time.monotonic() - started

    def pace(self, cpu_seconds: float) -> bool:
        """For the grader: the run has the lowest priority."""
        if self.is_stopping():
            raise Abandoned
        return True

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One of many short transactions. SQLite keeps no line of writers, so a pause lets the others in."""
        self.give_way()
        with transaction.atomic():
            started = time.monotonic()
            yield
        time.sleep(min(time.monotonic() - started, LONGEST_WAIT_SECONDS))


def start_task(
    course: Course,
    author: User | None,
    title: str,
    function: Callable[Concatenate[Work, Arguments], Any],
    /,
    *unused: Arguments.args,
    **arguments: Arguments.kwargs,
) -> Task:
    """Arguments go by name. The function may return a "url" for its page to lead to, and a "message"."""
    if author and Task.objects.filter(author=author, finished_at=None).count() >= MOST_UNFINISHED:
        raise Refused(f"You have {MOST_UNFINISHED} pieces of work waiting already. Let those finish.", 429)
    name = f"{function.__module__}.{function.__name__}"
    task = Task.objects.create(course=course, author=author, title=title, function=name, arguments=arguments)
    transaction.on_commit(lambda: doorbell.ring(WAKE_FOR_TASKS))
    return task


def retry(task: Task) -> None:
    Task.objects.filter(pk=task.pk).exclude(problem="").update(finished_at=None, problem="", lapses=0)
    transaction.on_commit(lambda: doorbell.ring(WAKE_FOR_TASKS))


def ready() -> QuerySet[Task]:
    return Task.objects.filter(Q(lease=None) | Q(leased_until__lt=timezone.now()), finished_at=None)


def claim() -> Task | None:
    for task in ready().order_by("id")[:8]:
        lease, lapse = uuid.uuid4(), int(task.lease is not None)
        unchanged = ready().filter(pk=task.pk, lease=task.lease)
        if unchanged.update(lease=lease, leased_until=Task.end_of_term(), lapses=F("lapses") + lapse):
            task.lease, task.lapses = lease, task.lapses + lapse
            return task
    return None


def perform(work: Work) -> None:
    task, result, problem = work.task, None, ""
    try:
        if task.lapses >= MOST_LAPSES:
            raise Refused(f"A worker was lost {MOST_LAPSES} times while it did this.")
        with timezone.override(task.course.zone):
            result = import_string(task.function)(work, **task.arguments)
    except Abandoned:
        task.if_held().update(lease=None)
        return
    except (Refused, Unsound, SandboxUnavailable) as refusal:
        problem = printable(str(refusal))
    except Error:
        raise  # The lease runs out, and the task is taken up again.
    except Exception:
        log.exception("Task %s failed.", task.pk)
        problem = OUR_FAULT
    task.if_held().update(lease=None, finished_at=timezone.now(), result=result, problem=problem)


class TaskRunner(Runner):
    def __init__(self, grader: Grader, stopping: threading.Event) -> None:
        super().__init__(Task, MOST_AT_ONCE)
        self.grader, self.stopping = grader, stopping

    def work_on_next(self) -> bool:
        if self.stopping.is_set() or not (task := claim()):
            return False
        with self.holding(task):
            perform(Work(task, self.grader, self.stopping.is_set))
        return True
