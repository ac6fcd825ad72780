"""The demo's class, with work in the lessons too. Import it only once Django is set up."""

from datetime import timedelta
from random import Random
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.db.models import JSONField, TextField, Value
from django.db.models.functions import Cast, Concat, Left, Length

from benchmarks.sites import INSTRUCTOR, LARGE, SENT_EACH, SMALL
from courseapp.accounts.models import User
from courseapp.api.tokens import make_token
from courseapp.assessments.locks import locks_for
from courseapp.assessments.models import Kind
from courseapp.assessments.scheduling import apply_changes
from courseapp.attempts.models import AWAITING_PERSON, Attempt, Submission
from courseapp.attempts.receiving import store_submission
from courseapp.attempts.starting import in_lessons, start
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.models import Course, Exercise
from courseapp.courses.publishing import publish
from courseapp.courses.sources import folder_of
from courseapp.demo import term
from courseapp.demo.answers import answer_to, essay_on
from courseapp.demo.making import FRONT_PAGE, SLUG, demo_course
from courseapp.demo.repeating import repeat_work
from courseapp.demo.students import Student
from courseapp.demo.work import Simulation
from courseapp.people.enrolling import adopt_orphans
from courseapp.people.models import IN_CLASS, Enrolment
from courseapp.people.seats import Seat
from exercises.folder import BUILT_IN, Folder
from grading.engine.grader import Grader
from tests.visitor import PASSWORD

ESSAY, CORRECTED, UNMARKED = "advise-the-agency", "lagos-500", 10
# The built-in course has none of this kind.
BLANKS = b"""---
kind: blanks
title: Name the parts
practice: true
blanks: [{kind: text, accept: [slope]}, {kind: number, answer: 40}]
---

In the line $3x + 40$, the 3 is the [blank 1]. At $x = 0$ it predicts [blank 2].
"""


def publish_course(grader: Grader, correction: bytes = b"") -> None:
    files = Folder(BUILT_IN).contents() | {"course.md": FRONT_PAGE.encode(), "exercises/blanks.md": BLANKS}
    files[f"exercises/{CORRECTED}.md"] += correction
    with folder_of(files) as folder:
        publish(folder, SLUG, grader, is_trusted=True)


def make(seed: int) -> dict[str, Any]:
    """Every answer goes through the site's own code. Gives what the benchmark must know of the site."""
    rng = Random(seed)
    with Grader() as grader:
        publish_course(grader)
        simulation = Simulation(demo_course(grader), grader)
        students = map(Student.numbered, rng.sample(range(LARGE, 10 * LARGE), SMALL))
        places = {student: simulation.add(student) for student in students}
        study(simulation, places, rng)
        publish_course(grader, b"\nThis has been corrected.\n")
    return facts_of(simulation.course, list(places.values()), rng)


@transaction.atomic
def study(simulation: Simulation, places: dict[Student, Enrolment], rng: Random) -> None:
    """The first student answers everything. Some essays wait, and the rest of the class does a little."""
    exercises = [each for each in simulation.exercises.values() if each.is_public]

    def begin(student: Student, exercise: Exercise) -> Attempt | None:
        user = places[student].user
        assert user
        if in_lessons(user).filter(exercise=exercise).exists():
            return None
        return start(user, exercise, 0, lessons_variant(exercise.digest), is_practice=False)

    def answer(student: Student, exercise: Exercise) -> None:
        if attempt := begin(student, exercise):
            days = term.FIRST_DAY * (1 - 0.95 * exercises.index(exercise) / len(exercises))
            simulation.answer(student, attempt, simulation.now + timedelta(days + rng.random()), 3)

    keen, *others = places
    for exercise in exercises:
        answer(keen, exercise)
    for blank in in_lessons(places[keen].user_id or 0).filter(latest=None).exclude(exercise__kind="written"):
        response = answer_to(exercise_with(blank.digest), variant_in(blank.variant), True, rng)
        simulation.send(blank, response, simulation.now)
    for student in others[:UNMARKED]:
        attempt = begin(student, simulation.exercises[ESSAY])
        assert attempt
        store_submission(attempt, essay_on(ESSAY, 0.5, rng)[0], ".", simulation.now)
    while Submission.objects.count() < SENT_EACH * SMALL:
        answer(rng.choice(others), rng.choice(exercises))
    connection.run_on_commit.clear()  # Every job is done, so no worker need be woken.


def answers_of(exercise: Exercise, rng: Random) -> list[tuple[list[str], str]]:
    """A right answer and a wrong one, each with the status that it must get."""
    content, variant = exercise_with(exercise.digest), variant_in(lessons_variant(exercise.digest))
    responses = (answer_to(content, variant, is_right, rng) for is_right in (True, False))
    return [(each, verdict.status) for each in responses if (verdict := content.question.mark(variant, each))]


def facts_of(course: Course, places: list[Enrolment], rng: Random) -> dict[str, Any]:
    password = make_password(PASSWORD)
    User.objects.filter(enrolments__in=places).update(password=password)
    User.objects.create(
        name="Simulated Instructor", email=INSTRUCTOR, password=password, is_instructor=True, is_admin=True
    )
    adopt_orphans()
    homework, exam = (course.assessments.get(title__startswith=word) for word in ("Homework 5", "Mid-term"))
    # Its exercises count in the open homework already, so it takes none from the lessons.
    quiz = course.assessments.create(title="Open quiz", kind=Kind.QUIZ, is_published=True, minutes=60)
    for slot in homework.slots.all():
        quiz.slots.create(position=slot.position, points=slot.points).exercises.set(slot.exercises.all())
    apply_changes(quiz)
    free = course.exercises.filter(is_public=True, private=False).exclude(slug=CORRECTED)
    free = free.exclude(pk__in=locks_for(Seat(course, places[0]))).exclude(kind__in=("code", "written"))
    chosen = {exercise.kind: exercise for exercise in rng.sample(list(free), len(free))}
    sitting = exam.sittings.earliest("id")
    sent = Submission.objects.filter(student=sitting.enrolment.user_id, exercise__kind="code").earliest("id")
    return {
        "students": [place.email for place in places],
        "tokens": {user.email: make_token(user, "Benchmark", 365) for user in User.objects.all()},
        "answers": {kind: (each.slug, answers_of(each, rng)) for kind, each in chosen.items()},
        "unmarked": list(Submission.objects.filter(status=AWAITING_PERSON).values_list("pk", flat=True)),
        "names": {kind: each.slug for kind, each in chosen.items()}
        | {
            "essay": ESSAY,
            "corrected": CORRECTED,
            "homework": homework.pk,
            "exam": exam.pk,
            "quiz": quiz.pk,
            "column": exam.column.pk,
            "paper": course.columns.get(assessment=None).pk,
            "sitting": sitting.pk,
            "place": sitting.enrolment_id,
            "email": sitting.enrolment.email,
            "submission": sent.pk,
        },
    }


def multiply() -> None:
    """Each new student repeats the work of one of the first, but no two students' code is the same."""
    originals = list(Course.objects.get(slug=SLUG).enrolments.filter(IN_CLASS).order_by("id"))
    repeat_work(originals, [Student.numbered(number) for number in range(LARGE - SMALL)])
    copied = {"student__gt": User.objects.get(email=INSTRUCTOR).pk, "exercise__kind": "code"}
    for rows, field in ((Submission.objects, "response"), (Attempt.objects.exclude(latest=None), "draft")):
        text = Cast(field, TextField())
        signed = Left(text, Length(text) - 2), Value("\\n# "), Cast("student", TextField()), Value('"]')
        rows.filter(**copied).update(**{field: Cast(Concat(*signed, output_field=TextField()), JSONField())})
