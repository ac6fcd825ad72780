"""Take simulated students through the term so far. Their answers are stored and graded as anyone's are."""

from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from courseapp.accounts.models import lock
from courseapp.assessments.dealing import deal
from courseapp.assessments.models import Assessment, Kind, Sitting
from courseapp.assessments.scheduling import reschedule
from courseapp.assessments.terms import DAY, Terms, end_of, terms_for
from courseapp.attempts.models import QUEUED, Attempt, Grade, Submission
from courseapp.attempts.receiving import store_submission
from courseapp.attempts.starting import start
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.models import Course
from courseapp.demo import term
from courseapp.demo.answers import SENTENCES, answer_to, essay_on
from courseapp.demo.students import EXTENSION, EXTRA_TIME, Student, enrol_students, simulated_assistant
from courseapp.gradebook.points import in_units, share_of
from courseapp.marking.marks import give_mark
from courseapp.people.models import Enrolment
from courseapp.queue import jobs
from courseapp.queue.models import Job
from exercises.kinds.base import Marker, Response
from grading.engine.grader import Grader
from grading.verdict import Status, Verdict

MINUTE = timedelta(minutes=1)
BLANK_SHARE = 0.07  # Of the questions that a student cannot do.
RETRY_SHARE = 0.55
LATE_SHARE = 0.1
LEFT_TO_MARK = 10  # The first students' essays in open work stay in the inbox.


class NotGraded(Exception):
    """The engine gave a fault, which is never a grade."""


class Simulation:
    def __init__(self, course: Course, grader: Grader) -> None:
        self.course, self.grader, self.now = course, grader, timezone.now()
        self.assistant = simulated_assistant(course)
        self.exercises = {exercise.slug: exercise for exercise in course.exercises.all()}
        planned = course.assessments.filter(title__in=[planned.title for planned in term.PLAN])
        self.assessments = list(planned.filter(opens_at__lt=self.now, due_at__isnull=False))
        self.paper = course.columns.filter(title=term.PAPER_TITLE, assessment=None).first()
        self.verdicts: dict[tuple[str, str], Verdict] = {}

    @transaction.atomic
    def add(self, student: Student) -> Enrolment:
        """With all their work or not at all, so that a run which was cut short can go on."""
        [place] = enrol_students(self.course, [student], term.evening(self.course, term.FIRST_DAY))
        assert place.user_id
        lock(place.user_id)
        self.grant_allowances(student, place)
        self.read_lessons(student, place)
        for assessment in self.assessments:
            self.sit(student, place, assessment)
        self.sit_paper_test(student, place)
        received = Submission.objects.filter(pk=OuterRef("submission")).values("received_at")
        Grade.objects.filter(submission__student=place.user_id).update(graded_at=Subquery(received))
        connection.run_on_commit.clear()  # Every job is done, so no worker need be woken.
        return place

    def weeks_since(self, moment: datetime) -> float:
        return (self.now - moment) / (7 * DAY)

    def grant_allowances(self, student: Student, place: Enrolment) -> None:
        if student.story == EXTRA_TIME:
            place.time_multiplier = Decimal("1.5")
            place.save(update_fields=["time_multiplier"])
            what, moved = "Set the time multiplier to 1.5, from 1.", list(self.course.assessments.all())
        elif student.story == EXTENSION and self.assessments:
            moved = self.assessments[1:2] or self.assessments
            assert moved[0].due_at
            moved[0].extensions.create(enrolment=place, due_at=moved[0].due_at + 5 * DAY)
            what = f"Made {moved[0].title} due 5 days later."
        else:
            return
        for assessment in moved:
            reschedule(assessment, only=place)
        self.course.changes.create(author=self.assistant, what=what, reason="Simulated.", about=place)

    def read_lessons(self, student: Student, place: Enrolment) -> None:
        assert place.user
        for slug, day in term.LESSON_WORK.items():
            rng, exercise = student.luck(f"lesson {slug}"), self.exercises[slug]
            moment = term.evening(self.course, day) - rng.uniform(0, 2) * DAY
            if rng.random() < 0.8 * student.diligence and not student.is_absent(self.weeks_since(moment)):
                attempt = start(place.user, exercise, 0, lessons_variant(exercise.digest), is_practice=False)
                self.answer(student, attempt, moment, most_tries=3)

    def sit(self, student: Student, place: Enrolment, assessment: Assessment) -> None:
        rng, terms = student.luck(assessment.title), terms_for(assessment, place)
        is_homework = assessment.kind == Kind.HOMEWORK
        moment = starting_time(terms, is_homework, rng)
        skips = rng.random() > (student.diligence if is_homework else student.diligence**0.2)
        if skips or moment + 120 * MINUTE > self.now or student.is_absent(self.weeks_since(moment)):
            return
        sitting = Sitting(assessment=assessment, enrolment=place, started_at=moment)
        sitting.ends_at = end_of(sitting, terms)
        sitting.save()
        deal(sitting)
        sitting.attempts.update(started_at=moment)
        attempts = list(sitting.attempts.select_related("exercise", "student").order_by("id"))
        for attempt in attempts:
            moment += (terms.time_limit or 90 * MINUTE) * rng.uniform(0.5, 0.9) / len(attempts)
            self.answer(student, attempt, moment, (terms.attempts or 1) if is_homework else 1)
        sitting.handed_in_at = None if is_homework else moment + MINUTE
        sitting.is_collected = not sitting.is_open  # It holds no draft that was not submitted.
        sitting.save(update_fields=["handed_in_at", "is_collected"])

    def answer(self, student: Student, attempt: Attempt, moment: datetime, most_tries: int) -> None:
        exercise, rng = exercise_with(attempt.digest), student.luck(attempt.exercise.slug)
        chance = student.chance_at(attempt.exercise, self.weeks_since(moment))
        if rng.random() < BLANK_SHARE * (1 - chance):
            return
        if exercise.question.marker is Marker.PERSON:
            if exercise.id in SENTENCES:
                self.write(student, attempt, moment, chance, rng)
            return
        for tried in range(most_tries):
            is_right = rng.random() < chance
            response = answer_to(exercise, variant_in(attempt.variant), is_right, rng)
            if not attempt.latest or attempt.latest.response != response:
                self.send(attempt, response, moment + 2 * tried * MINUTE)
            if is_right or rng.random() > RETRY_SHARE + chance:
                return
            chance += (1 - chance) / 3  # The feedback helps.

    def send(self, attempt: Attempt, response: Response, moment: datetime) -> None:
        submission = store_submission(attempt, response, ".", moment)
        if submission.status == QUEUED:
            verdict = self.verdict_on(attempt.digest, response[0])
            jobs.complete(Job.objects.get(submission=submission), verdict, attempt.version_id)

    def verdict_on(self, digest: str, source: str) -> Verdict:
        """The same code always gets the same grade, so it is run once."""
        if (digest, source) not in self.verdicts:
            reference = exercise_with(digest).reference
            assert reference
            verdict = self.grader.grade(reference, source, self.course.draw_key.encode())
            if verdict.status == Status.FAULT:
                raise NotGraded(verdict.fault)
            self.verdicts[digest, source] = verdict
        return self.verdicts[digest, source]

    def write(self, student: Student, attempt: Attempt, moment: datetime, chance: float, rng: Random) -> None:
        response, made = essay_on(attempt.exercise.slug, chance, rng)
        submission = store_submission(attempt, response, ".", moment)
        if not (attempt.sitting and attempt.sitting.is_open and student.number <= LEFT_TO_MARK):
            reason = f"Simulated marking: this makes {sum(made)} of the rubric’s {len(made)} points."
            give_mark(submission, sum(made) / len(made), reason, self.assistant)

    def sit_paper_test(self, student: Student, place: Enrolment) -> None:
        """Each answer is marked against its key and then thrown away, as paper would be."""
        if not self.paper:
            return
        shares = []
        for slug in term.PAPER_QUESTIONS:
            row, rng = self.exercises[slug], student.luck(f"paper {slug}")
            exercise, variant = exercise_with(row.digest), variant_in(lessons_variant(row.digest))
            response = answer_to(exercise, variant, rng.random() < student.chance_at(row, 5), rng)
            if verdict := exercise.question.mark(variant, response):
                shares.append(share_of(verdict.score))
        self.paper.marks.create(enrolment=place, given=in_units(term.PAPER_POINTS_EACH * sum(shares)))


def starting_time(terms: Terms, is_homework: bool, rng: Random) -> datetime:
    assert terms.opens_at
    assert terms.due_at
    if is_homework and terms.takes_late_work and rng.random() < LATE_SHARE:
        return terms.due_at + rng.uniform(0.1, 2.8) * DAY
    last = terms.due_at - (terms.time_limit or 120 * MINUTE)
    return terms.opens_at + (last - terms.opens_at) * rng.random()
