"""Courses that hold only a gradebook, at the end of term. Import it only once Django is set up."""

from datetime import timedelta
from fractions import Fraction
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.sites import GRADEBOOKS
from courseapp.courses.models import Course
from courseapp.gradebook.points import in_units
from courseapp.people.enrolling import adopt_orphans, enrol
from courseapp.people.models import IN_CLASS, Enrolment

ADD_MARK = """
    INSERT INTO gradebook_mark
        (column_id, enrolment_id, earned, days_late, pending, is_excused, given, comment)
    VALUES (%s, %s, %s, %s, %s, %s, %s, '')
"""


@transaction.atomic
def make(rng: Random) -> None:
    reader = Enrolment.objects.filter(IN_CLASS).earliest("id").user
    assert reader
    for slug, (students, assessments) in GRADEBOOKS.items():
        course = Course.objects.create(
            slug=slug, title="Simulated marks", content=Course.objects.earliest("id").content
        )
        Enrolment.objects.bulk_create(
            Enrolment(
                course=course,
                name=f"Simulated {rng.randrange(10**6)}",
                email=f"s{number}@example.org",
                login=f"s{number}",
                student_id=f"{number:07}",
                section="ABCD"[number % 4],
                time_multiplier=1 if number % 20 else 1.5,
            )
            for number in range(students - 1)
        )
        mark_term(course, enrol(reader, course), assessments, rng)
    adopt_orphans()


def mark_term(course: Course, reader: Enrolment, assessments: int, rng: Random) -> None:
    """Columns differ in size, and every category drops two marks."""
    ids = list(course.enrolments.values_list("pk", flat=True))
    names = ("Homework", "Labs", "Quizzes", "Exams")
    categories = [course.categories.create(name=name, weight=25, drop_lowest=2) for name in names]
    for number in range(assessments):
        title, size = f"Work {number + 1}", rng.choice((5, 10, 20, 50, 100))
        due = timezone.now() - timedelta(hours=999 - number)
        work = course.assessments.create(
            title=title, is_published=True, due_at=due, over_at=due, minutes=60 if number % 4 > 1 else None
        )
        work.sittings.create(enrolment=reader, started_at=due, ends_at=due, is_collected=True)
        for pk in rng.sample(ids, len(ids) // 100):
            work.extensions.create(enrolment_id=pk, due_at=due + timedelta(days=2))
        column = course.columns.create(
            assessment=work, title=title, possible=in_units(size), category=categories[number % 4]
        )
        possible = [in_units(Fraction(size * step, 120)) for step in range(121)]
        marks = []
        for pk in rng.sample(ids, len(ids) * 95 // 100):
            is_late, is_pending, is_excused, is_given = (rng.random() < p for p in (0.05, 0.001, 0.01, 0.01))
            given = possible[90] if is_given else None
            marks.append(
                (column.pk, pk, rng.choice(possible), int(is_late), int(is_pending), is_excused, given)
            )
        with connection.cursor() as cursor:
            cursor.executemany(ADD_MARK, marks)
