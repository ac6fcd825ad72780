"""`fitmark demo`: a course with a simulated class, to try the site out on."""

import sys
from argparse import ArgumentParser, Namespace

from courseapp.cli import Refusal
from courseapp.commands.site import open_site
from grading.engine.grader import Grader
from grading.sandbox.limits import Lost, SandboxUnavailable
from grading.text import counted

USUAL_SIZE = 40
LARGEST_SIZE = 100_000
REPORT_EVERY, LATER_EVERY = 20, 1000


def add_arguments(parser: ArgumentParser) -> None:
    purpose = f"the size of the class (default: {USUAL_SIZE})"
    parser.add_argument("--students", type=int, default=USUAL_SIZE, metavar="N", help=purpose)


def run(options: Namespace) -> int:
    size = options.students
    if not 1 <= size <= LARGEST_SIZE:
        raise Refusal(f"--students must be from 1 to {LARGEST_SIZE:,}.")
    open_site()
    from courseapp.courses.models import Course
    from courseapp.demo.making import SLUG, WORKED_THROUGH, demo_course, fill_class, is_demo
    from courseapp.demo.work import NotGraded
    from courseapp.people.models import IN_CLASS, Role

    standing = Course.objects.filter(slug=SLUG).first()
    if standing and not is_demo(standing):
        raise Refusal(f"This site has a course of its own called {SLUG}. Try another FITMARK_HOME.")
    if not standing:
        print("Publishing the course…", file=sys.stderr)
    added = 0
    try:
        with Grader() as grader:
            course = demo_course(grader)
            for added, student in enumerate(fill_class(course, size, grader), 1):
                if added <= WORKED_THROUGH and added % REPORT_EVERY == 1:
                    print(f"Grading the work of student {student.number:,} of {size:,}…", file=sys.stderr)
                elif added % LATER_EVERY == 0:
                    print(f"Repeating that work for student {student.number:,}…", file=sys.stderr)
    except (SandboxUnavailable, Lost, NotGraded) as problem:
        raise Refusal(f"The demo's code could not be graded. {problem}") from problem

    students = counted(course.enrolments.filter(IN_CLASS).count(), "student")
    if not standing:
        print(f"Made the course {SLUG}, with a simulated class of {students}.")
    elif added:
        print(f"Added {counted(added, 'simulated student')} to the course {SLUG}, which now has {students}.")
    else:
        print(f"The course {SLUG} is there already, with {students}. Nothing has changed.")
    instructor = course.enrolments.filter(role=Role.INSTRUCTOR, dropped_at=None).first()
    entry = (
        f"sign in as {instructor.email}" if instructor else "make your account with the link that it prints"
    )
    print(f"To see it, run `fitmark serve`, {entry}, and open {course.get_absolute_url()}insight/.")
    return 0
