"""An acknowledged submission is never lost and gets one grade. A fault is never a student's zero."""

import os
import threading
from datetime import timedelta

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.utils import timezone

from courseapp.attempts.models import Grade, Submission
from courseapp.attempts.receiving import MOST_WAITING
from courseapp.queue import doorbell, jobs
from courseapp.queue.lanes import Lanes, Place
from courseapp.queue.models import Job, Run, Worker
from courseapp.queue.sweep import sweep
from courseapp.queue.worker import Service
from grading.engine.grader import Abandoned, Grader
from grading.sandbox.pool import Sandbox
from grading.verdict import Status, Verdict, fault
from tests.courseapp.people import COURSE, at_once, newest, words
from tests.courseapp.small_course import FAULTY_REFERENCE, RIGHT_CODE, WRONG_CODE

RIGHT = Verdict(status=Status.CORRECT, score=1, reason="Right.")
WRONG = Verdict(status=Status.INCORRECT, reason="Wrong.")
SLOW_CODE = "import time\nwhile time.process_time() < 0.6: pass\n" + RIGHT_CODE
with_threads = pytest.mark.django_db(transaction=True)


def claim():
    return jobs.claim(slow_too=True)


def complete(job, verdict):
    return jobs.complete(job, verdict, job.submission.attempt.version_id)


def let_leases_lapse():
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    sweep(1)


def test_an_acknowledged_submission_waits_in_the_database_until_it_is_graded(student, worker):
    reply = student.submit("double", RIGHT_CODE)
    assert Job.objects.get().submission.response == [RIGHT_CODE]
    reply = student.poll(reply)
    worker.drain()
    assert "Correct" in words(student.poll(reply))
    assert (Grade.objects.count(), Job.objects.count(), student.score("double").best) == (1, 0, 1)


def test_a_doorbell_delivered_twice_gives_one_grade(student, worker):
    student.submit("double", RIGHT_CODE)
    worker.drain()
    worker.drain()
    assert Grade.objects.count() == 1


@with_threads
def test_of_workers_that_claim_at_once_only_one_gets_the_job(student):
    student.submit("double", RIGHT_CODE)
    assert sum(job is not None for job in at_once(*[claim] * 4)) == 1


@with_threads
def test_workers_woken_together_grade_each_submission_once(student, classmate, grader, worker):
    for person in (student, classmate):
        for source in (RIGHT_CODE, WRONG_CODE):
            person.submit("double", source)
    other = Service(grader, slots=2)
    other.problem = ""
    at_once(worker.drain, other.drain, other.drain)
    assert sorted(Grade.objects.values_list("submission", flat=True)) == sorted(
        Submission.objects.values_list("pk", flat=True)
    )


def test_a_student_has_one_running_job_so_others_are_not_held_up(student, classmate):
    student.submit("double", WRONG_CODE)
    student.submit("double", RIGHT_CODE)
    classmate.submit("double", RIGHT_CODE)
    first, second = claim(), claim()
    assert (first.student, second.student, claim()) == (student.user, classmate.user, None)
    with pytest.raises(IntegrityError), transaction.atomic():
        Job.objects.filter(lease=None).update(lease=second.lease)
    complete(first, WRONG)
    assert claim().submission.response == [RIGHT_CODE]


def test_a_lapsed_lease_cannot_overwrite_the_retry(student):
    student.submit("double", RIGHT_CODE)
    stalled = claim()
    let_leases_lapse()
    retry = claim()
    assert not complete(stalled, WRONG)
    assert not complete(stalled, fault("Too late."))
    assert complete(retry, RIGHT)
    assert not complete(stalled, WRONG)
    assert (newest().status, Grade.objects.count()) == ("correct", 1)


def test_a_lease_that_is_renewed_does_not_lapse(student, worker, clock):
    student.submit("double", RIGHT_CODE)
    job = claim()
    for _ in range(3):
        clock(Job.TERM * 0.9)
        Job.renew({job.lease})
        sweep(1)
    assert complete(job, RIGHT)


def test_a_job_that_keeps_losing_its_worker_ends_as_a_fault_and_costs_nothing(student):
    student.submit("one-go", RIGHT_CODE)
    for _ in range(jobs.MOST_LAPSES):
        assert claim()
        let_leases_lapse()
    assert (newest().status, newest().grade, student.score("one-go")) == ("fault", None, None)


@with_threads
def test_a_broker_that_hangs_and_then_fails_never_fails_the_request(student, worker, monkeypatch):
    rung, released = threading.Event(), threading.Event()

    def send_task(*arguments, **options):
        rung.set()
        released.wait()
        raise ConnectionRefusedError

    monkeypatch.setattr(doorbell.app, "send_task", send_task)
    try:
        assert student.submit("double", WRONG_CODE).status_code == 200
        assert rung.wait(60)
        for _ in range(2 * doorbell.MOST_UNSENT):
            doorbell.ring()
        assert student.submit("double", RIGHT_CODE).status_code == 200
    finally:
        released.set()
    worker.drain()
    assert student.score("double").best == 1


@with_threads
def test_the_heartbeat_finds_work_whose_doorbell_was_lost(student, worker, monkeypatch):
    monkeypatch.setattr(worker, "drain_aside", worker.drain)
    student.submit("double", RIGHT_CODE)
    Job.objects.update(not_before=timezone.now() - timedelta(minutes=1))
    worker.beat()
    assert newest().status == "correct"


def test_a_fault_is_never_a_grade_and_gives_the_attempt_back(student, worker, republish):
    republish({"exercises/one-go.py": FAULTY_REFERENCE})
    reply = student.submit("one-go", WRONG_CODE)
    assert student.submit("one-go", RIGHT_CODE).status_code == 403
    worker.drain()
    assert "no fault of yours" in words(student.poll(reply))
    assert (newest().status, newest().score, Grade.objects.count()) == ("fault", None, 0)
    assert student.open("one-go").context["card"].allowance.left == 1
    assert student.submit("one-go", RIGHT_CODE).status_code == 200


def test_a_faulted_submission_is_retried_and_then_waits_to_be_requeued(student, instructor, clock):
    student.submit("double", RIGHT_CODE)
    for delay in (*jobs.RETRY_DELAYS, timedelta(days=1)):
        complete(claim(), fault("FAULTY"))
        assert claim() is None
        clock(delay + timedelta(seconds=1))
    assert claim() is None
    assert "FAULTY" in instructor.get(f"{COURSE}/inbox/").text
    instructor.send(f"{COURSE}/inbox/requeue")
    assert complete(claim(), RIGHT)
    assert student.score("double").best == 1


def test_live_work_goes_before_what_has_faulted(student, classmate, course):
    student.submit("double", RIGHT_CODE)
    complete(claim(), fault("FAULTY"))
    jobs.requeue_faults(course)
    classmate.submit("double", RIGHT_CODE)
    assert claim().student == classmate.user


def test_publishing_a_mended_exercise_grades_what_had_faulted(student, worker, republish):
    republish({"exercises/double.py": FAULTY_REFERENCE})
    student.submit("double", WRONG_CODE)
    received_at = newest().received_at
    worker.drain()
    assert newest().status == "fault"
    republish({})
    worker.drain()
    submission = newest()
    assert (submission.status, submission.received_at) == ("incorrect", received_at)
    assert submission.grade.version == submission.exercise.current != submission.attempt.version


def test_a_bug_in_the_worker_is_a_fault_and_the_queue_goes_on(student, classmate, worker):
    student.submit("double", RIGHT_CODE)
    Submission.objects.update(response=[None])
    classmate.submit("double", RIGHT_CODE)
    worker.drain()
    assert list(Submission.objects.order_by("id").values_list("status", flat=True)) == ["fault", "correct"]


@with_threads
def test_without_a_sandbox_the_site_serves_keeps_submissions_and_says_why(student, worker):
    reply = student.submit("double", RIGHT_CODE)
    with Grader(Sandbox(highest_abi=0)) as unconfined:
        service = Service(unconfined, slots=1)
        service.problem = ""  # As if the host had lost its sandbox after the worker started.
        service.drain()
        service.beat()
    health = student.get("/healthz")
    assert (health.status_code, "Landlock" in health.text) == (503, True)
    assert "Landlock" in student.get(f"/submissions/{newest().pk}/result?asked=12").text
    assert "Correct" in words(student.submit("seven", "7"))
    assert (Job.objects.get().lease, Job.objects.get().faults) == (None, 0)
    worker.drain()
    worker.beat()
    assert "Correct" in words(student.poll(reply))
    assert student.get("/healthz").text == "ok\n"


def test_a_worker_grades_nothing_until_its_sandbox_is_proved(student, grader):
    student.submit("double", RIGHT_CODE)
    Service(grader, slots=1).drain()
    assert newest().status == "queued"


def test_a_worker_with_nowhere_to_write_says_so_and_lives_on(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with Grader() as grader:
        service = Service(grader, slots=1)
        service.prove_sandbox()
    assert "missing" in service.problem


def test_healthz_fails_when_no_worker_has_been_heard_from(guest):
    Worker.objects.create(name="gone", seen_at=timezone.now() - timedelta(minutes=1))
    health = guest.get("/healthz")
    assert (health.status_code, "No worker" in health.text) == (503, True)


def test_a_long_run_leaves_the_fast_lane_and_the_slow_lane_is_bounded():
    vacancies = []
    lanes = Lanes(fast=1, slow=1, on_vacancy=lambda: vacancies.append(True))
    with Place(lanes) as long_run:
        assert long_run.pace(1)
        with Place(lanes) as another, pytest.raises(Abandoned):
            another.pace(1)
    assert vacancies == [True]
    assert lanes.slow_has_room()


def test_slow_code_waits_for_the_slow_lane_and_gets_the_same_grade(student, classmate, worker):
    student.submit("double", SLOW_CODE)
    classmate.submit("double", RIGHT_CODE)
    with worker.lanes.slow:
        worker.drain()
    assert (Job.objects.get().is_slow, classmate.score("double").best) == (True, 1)
    worker.drain()
    assert student.score("double").best == 1


def test_a_worker_that_is_stopping_gives_its_job_back(student, worker):
    student.submit("double", SLOW_CODE)
    worker.stopping.set()
    with Place(worker.lanes) as place:
        worker.work(claim(), place)
    assert (newest().status, Job.objects.get().lease, Job.objects.get().faults) == ("queued", None, 0)


@with_threads
@pytest.mark.parametrize(("slug", "answers"), [("one-go", [RIGHT_CODE, WRONG_CODE]), ("twice-only", "23")])
def test_two_submits_at_once_with_one_attempt_left_take_one(student, slug, answers):
    student.submit("twice-only", "1")
    form, tabs = student.form(slug), [student.in_another_tab() for _ in answers]
    replies = at_once(
        *(
            lambda t=tab, a=answer: t.submit(slug, a, form=form)
            for tab, answer in zip(tabs, answers, strict=True)
        )
    )
    assert sorted(reply.status_code for reply in replies) == [200, 403]
    assert Submission.objects.count() == 2


def test_runs_that_pile_up_cannot_keep_a_submission_out(student):
    form = student.form("double")
    replies = [student.act("double", "run", form, answer=RIGHT_CODE) for _ in range(MOST_WAITING + 1)]
    assert [reply.status_code for reply in replies] == [200] * MOST_WAITING + [429]
    assert student.submit("double", RIGHT_CODE).status_code == 200


def test_tidying_takes_old_runs_and_never_a_submission(student, clock):
    student.act("double", "run", answer=RIGHT_CODE)
    student.submit("double", RIGHT_CODE)
    clock(timedelta(days=400))
    sweep(0)
    assert (Run.objects.count(), Job.objects.get().submission) == (0, newest())


def test_code_waits_while_the_scratch_disk_is_full_and_is_not_blamed(student, worker, monkeypatch):
    student.submit("double", "open('notes', 'w').write('x')\n" + RIGHT_CODE)
    with monkeypatch.context() as full:
        full.setattr(
            os, "statvfs", lambda folder: os.statvfs_result((4096, 4096, 100, 0, 0, 0, 0, 0, 0, 255))
        )
        worker.drain()
    assert (newest().status, Job.objects.get().faults, "is full" in worker.problem) == ("queued", 0, True)
    worker.problem = ""
    worker.drain()
    assert newest().status == "correct"


def test_while_the_database_is_away_a_submission_is_not_acknowledged_and_may_be_sent_again(student):
    def away(execute, sql, *rest):
        if sql.startswith('INSERT INTO "queue_job"'):
            raise OperationalError("The server closed the connection.")
        return execute(sql, *rest)

    form = student.form("one-go")
    with connection.execute_wrapper(away):
        reply = student.submit("one-go", RIGHT_CODE, form=form)
    assert (reply.status_code, "Fitmark-Refusal" in reply, Submission.objects.count()) == (503, False, 0)
    assert student.submit("one-go", RIGHT_CODE, form=form).status_code == 200
