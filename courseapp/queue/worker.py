"""What a worker process does: prove its sandbox, empty the queue when woken, and show that it is alive."""

import logging
import os
import socket
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from django.db import Error, close_old_connections, connection
from django.utils import timezone

from courseapp.attempts.models import Submission
from courseapp.courses.contents import exercise_with, page_of, with_later_mistakes
from courseapp.prepared import Prepared
from courseapp.queue import jobs, tasks
from courseapp.queue.lanes import Lanes, Place
from courseapp.queue.models import Job, Run, Worker
from courseapp.queue.runner import Runner
from grading.engine.grader import Abandoned, Grader
from grading.engine.selftest import self_test
from grading.sandbox.child import Pace
from grading.sandbox.limits import SandboxUnavailable
from grading.sandbox.weights import Weight
from grading.verdict import Verdict, fault

log = logging.getLogger(__name__)

BEAT_SECONDS = 2
BEATS_BETWEEN_SELF_TESTS = 5  # While the last one failed.
OVERLOOKED = timedelta(seconds=2)
STARTING = "The worker is starting."


@Prepared
def to_grade(submission: int) -> Iterable[tuple[list[str], int, str, str, str]]:
    fields = (
        "response",
        "attempt__version",
        "attempt__digest",
        "exercise__digest",
        "exercise__course__draw_key",
    )
    return Submission.objects.filter(pk=submission).values_list(*fields)


def verdict_for(job: Job, grader: Grader, pace: Pace | None) -> tuple[Verdict, int | None]:
    """The verdict, and the exercise's version behind it."""
    if job.run_id:
        run = Run.objects.select_related("attempt", "lesson__course").get(pk=job.run_id)
        if run.lesson:
            return grader.run(run.source, page_of(run.lesson).lesson.files, pace), None
        assert run.attempt
        reference = exercise_with(run.attempt.digest).reference
        assert reference
        return grader.grade(reference, run.source, None, pace=pace), None
    [(response, version_id, digest, current_digest, key)] = to_grade(job.submission_id or 0)
    if job.faults:
        # The author may have mended the exercise since.
        newest = Submission.objects.filter(pk=job.submission_id or 0, exercise__kind="code").values_list(
            "exercise__current", "exercise__digest"
        )
        version_id, digest = newest.first() or (version_id, digest)
    reference = with_later_mistakes(digest, current_digest).reference
    assert reference
    return grader.grade(reference, "".join(response), key.encode(), pace=pace), version_id


class Service(Runner):
    def __init__(self, grader: Grader, slots: int) -> None:
        super().__init__(Job, most_aside=2 * slots + 1)
        self.grader, self.name = grader, f"{socket.gethostname()}:{os.getpid()}"
        self.lanes = Lanes(fast=slots, slow=slots, on_vacancy=self.drain_aside)
        self.problem = STARTING
        self.stopping = threading.Event()
        self.tasks = tasks.TaskRunner(grader, self.stopping)
        self.heart = threading.Thread(target=self.beat_until_stopped, name="heartbeat", daemon=True)

    def prove_sandbox(self, weights: Iterable[Weight] = Weight) -> None:
        with self.noting_problem():
            self_test(self.grader.sandbox)
            self.grader.sandbox.warm_up(weights)
            self.problem = ""

    def warm_up(self) -> None:
        with self.noting_problem():
            self.grader.sandbox.warm_up(Weight)

    @contextmanager
    def noting_problem(self) -> Iterator[None]:
        try:
            yield
        except Exception as problem:  # Whatever it is, the heart must go on beating, to report it.
            if self.problem != str(problem) and not self.stopping.is_set():
                log.error("Code cannot be graded here, so submissions will wait. %s", problem)
            self.problem = str(problem) or repr(problem)

    def work_on_next(self) -> bool:
        if self.problem or self.stopping.is_set():
            return False
        with Place(self.lanes) as place:
            if job := jobs.claim(slow_too=self.lanes.slow_has_room()):
                with self.holding(job):
                    self.work(job, place)
        return job is not None

    def work(self, job: Job, place: Place) -> None:
        try:
            if job.is_slow:
                place.go_slow()
            jobs.complete(job, *verdict_for(job, self.grader, lambda seconds: self.pace(place, seconds)))
        except Abandoned:
            jobs.put_back(job, is_slow=not self.stopping.is_set())
        except SandboxUnavailable as problem:
            self.problem = str(problem)
            jobs.put_back(job, is_slow=job.is_slow)
        except Error:
            raise
        except Exception:
            jobs.complete(job, fault(traceback.format_exc()), None)

    def pace(self, place: Place, cpu_seconds: float) -> bool:
        if self.stopping.is_set():
            raise Abandoned
        return place.pace(cpu_seconds)

    def beat(self) -> None:
        close_old_connections()
        self.renew_leases()
        self.tasks.renew_leases()
        Worker.objects.update_or_create(
            name=self.name, defaults={"seen_at": timezone.now(), "problem": self.problem}
        )
        # These need no broker, so they find the work whose message was lost.
        if tasks.ready().exists():
            self.tasks.drain_aside()
        if not self.problem and jobs.ready(timezone.now() - OVERLOOKED).exists():
            self.drain_aside()

    def beat_until_stopped(self) -> None:
        # Grading starts as soon as the sandbox is proved, and the heavier libraries warm up meanwhile.
        self.prove_sandbox([])
        if not self.problem:
            threading.Thread(target=self.warm_up, name="warming", daemon=True).start()
        self.drain_aside()
        for beats in count(1):
            try:
                self.beat()
            except Error as error:
                log.warning("The database cannot be reached: %s", error)
                connection.close()
            if self.stopping.wait(BEAT_SECONDS):
                return
            if self.problem and beats % BEATS_BETWEEN_SELF_TESTS == 0:
                self.prove_sandbox()
                self.drain_aside()

    def stop(self) -> None:
        self.stopping.set()
        self.heart.join(BEAT_SECONDS)
        Worker.objects.filter(name=self.name).delete()
