"""Who the simulated students are, and how likely each is to get something right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from courseapp.accounts.models import User
from courseapp.courses.models import Course, Exercise
from courseapp.people.models import Enrolment, Role

DOMAIN = "simulated.example.org"
SECTIONS = ("Monday lab", "Wednesday lab", "Friday lab")
# Students' stories repeat in a cycle, so that a class of any size has some of each.
CYCLE = 20
EXTRA_TIME, EXTENSION, STOPS_COMING, SLIPS = 2, 3, 7, 13


@dataclass(frozen=True)
class Student:
    number: int
    ability: float  # Standard deviations from the average.
    diligence: float  # The chance of taking up a piece of work.

    @classmethod
    def numbered(cls, number: int) -> "Student":
        rng = Random(f"student {number}")
        ability = rng.gauss()
        return cls(number, ability, logistic(3.6 + 0.7 * ability + rng.gauss(0, 0.7)))

    @property
    def email(self) -> str:
        return f"student{self.number:03}@{DOMAIN}"

    @property
    def last_name(self) -> str:
        return f"Student {self.number:03}"

    @property
    def story(self) -> int:
        return self.number % CYCLE

    def luck(self, occasion: str) -> Random:
        """Its own for each occasion, so that one thing's outcome never shifts another's."""
        return Random(f"{self.number} {occasion}")

    def is_absent(self, weeks_ago: float) -> bool:
        return self.story == STOPS_COMING and weeks_ago < 4

    def chance_at(self, exercise: Exercise, weeks_ago: float) -> float:
        """Of a right answer. Each concept has a difficulty, and each exercise a little of its own."""
        difficulty = Random(exercise.concepts[0] if exercise.concepts else "").uniform(-1.7, 0.1)
        difficulty += Random(exercise.slug).uniform(-0.5, 0.5)
        slipped = 3 * (self.story == SLIPS and weeks_ago < 4)
        return logistic(1.4 * (self.ability - slipped) - difficulty)


def logistic(value: float) -> float:
    return 1 / (1 + math.exp(-value))


def account(name: str, email: str) -> User:
    """Nobody can sign in to it. It is not saved yet."""
    user = User(name=name, email=email)
    user.set_unusable_password()
    return user


def enrol_students(course: Course, students: Sequence[Student], joined_at: datetime) -> list[Enrolment]:
    """With every identifier that an LMS matches on."""
    users = User.objects.bulk_create(account(f"Simulated {each.last_name}", each.email) for each in students)
    return Enrolment.objects.bulk_create(
        Enrolment(
            course=course,
            user=user,
            name=user.name,
            first_name="Simulated",
            last_name=student.last_name,
            email=student.email,
            login=f"simulated{student.number:03}",
            student_id=f"{student.number + (2_700_000 if student.number % 4 else 41_000):07}",
            lms="canvas",
            lms_id=str(900_000 + student.number),
            section=SECTIONS[student.number % len(SECTIONS)],
            joined_at=joined_at,
        )
        for student, user in zip(students, users, strict=True)
    )


def simulated_assistant(course: Course) -> User:
    email = f"assistant@{DOMAIN}"
    user = User.objects.filter(email=email).first() or account("Simulated Assistant", email)
    user.save()
    place = {"role": Role.ASSISTANT, "name": user.name, "email": email}
    course.enrolments.get_or_create(user=user, defaults=place)
    return user
