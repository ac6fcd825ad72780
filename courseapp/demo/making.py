"""Make the demo course, and bring its class up to a size."""

from collections.abc import Iterator

from django.db import transaction

from courseapp.accounts.models import User
from courseapp.courses.models import Course
from courseapp.courses.publishing import publish
from courseapp.courses.sources import folder_of
from courseapp.demo.repeating import repeat_work
from courseapp.demo.students import DOMAIN, Student
from courseapp.demo.term import plan_term
from courseapp.demo.work import Simulation
from exercises.folder import BUILT_IN, Folder
from grading.engine.grader import Grader

SLUG = "demo"
TITLE = "Demo course (simulated class)"
FRONT_PAGE = f"""\
---
format: 1
title: {TITLE}
guests: false
---

This is a copy of the built-in course, for trying the site out. Its students are simulated: a program
made up their answers, and the site graded them as it would anyone's.
"""
MADE = "Made this course, and its simulated class, with `fitmark demo`."
WORKED_THROUGH = 120  # Students in one run. Any more repeat the work of these.
REPEATED_AT_ONCE = 10 * WORKED_THROUGH  # Few enough that a running site never waits long to write.


def is_planned(course: Course) -> bool:
    return course.changes.filter(author=None, what=MADE).exists()


def is_demo(course: Course) -> bool:
    """A real course may have taken the name, and must never gain simulated students."""
    return course.title == TITLE or is_planned(course)


def demo_course(grader: Grader) -> Course:
    """Once it is made, staff may change it, and it is left as they have it."""
    if not Course.objects.filter(slug=SLUG).exists():
        with folder_of(Folder(BUILT_IN).contents() | {"course.md": FRONT_PAGE.encode()}) as folder:
            publish(folder, SLUG, grader, is_trusted=True)
    with transaction.atomic():
        course = Course.objects.select_for_update(no_key=True).get(slug=SLUG)
        if not is_planned(course):
            plan_term(course)
            course.changes.create(author=None, what=MADE)
    return course


def fill_class(course: Course, size: int, grader: Grader) -> Iterator[Student]:
    """Yields each student whom the class lacked, once they are in it."""
    taken = set(User.objects.filter(email__endswith=f"@{DOMAIN}").values_list("email", flat=True))
    lacking = [each for each in map(Student.numbered, range(1, size + 1)) if each.email not in taken]
    simulation, originals = Simulation(course, grader), []
    for student in lacking[:WORKED_THROUGH]:
        originals.append(simulation.add(student))
        yield student
    for start in range(WORKED_THROUGH, len(lacking), REPEATED_AT_ONCE):
        students = lacking[start : start + REPEATED_AT_ONCE]
        repeat_work(originals, students)
        yield from students
