"""Delete a course that was made by mistake.

Only instructors' own trials are ever named for deletion. All other work protects the rows that it stands on,
so if some arrives meanwhile, the database refuses and nothing goes.
"""

import logging

from django.db import IntegrityError, transaction

from courseapp.accounts.models import User
from courseapp.assessments.models import Sitting
from courseapp.attempts.models import Attempt, Grade, Submission
from courseapp.courses.models import Course, Finish, Question, Variant, Version
from courseapp.gradebook.models import FROM_STAFF, Mark
from courseapp.marking.models import RubricItem
from courseapp.people.editing import staff_since
from courseapp.people.enrolling import lock_people
from courseapp.people.models import Enrolment, Role
from courseapp.queue.models import Job
from courseapp.refusals import Refused
from courseapp.regrading.models import Regrade
from exercises import folder

log = logging.getLogger(__name__)

HAS_WORK = "It holds students’ or assistants’ work or marks, and those are never deleted with a course."


def worked_as_student(place: Enrolment) -> bool:
    since = staff_since(place)
    work = (
        Attempt.objects.filter(exercise__course=place.course, student=place.user, started_at__lt=since),
        place.sittings.filter(started_at__lt=since),
        Question.objects.filter(lesson__course=place.course, asker=place.user, asked_at__lt=since),
    )
    return any(rows.exists() for rows in work)


def only_trying(course: Course) -> list[User]:
    """The instructors whose work is all trials."""
    places = course.enrolments.filter(role=Role.INSTRUCTOR).select_related("user")
    return [place.user for place in places if place.user and not worked_as_student(place)]


def why_it_stays(course: Course) -> str:
    """Nothing, if it may be deleted. Guests and dropped students count as students."""
    staff = only_trying(course)
    work = (
        Attempt.objects.filter(exercise__course=course).exclude(student__in=staff),
        Sitting.objects.filter(enrolment__course=course).exclude(enrolment__user__in=staff),
        Mark.objects.filter(FROM_STAFF, column__course=course),
        Question.objects.filter(lesson__course=course).exclude(asker__in=staff),
        Finish.objects.filter(lesson__course=course).exclude(student__in=staff),
    )
    if course.slug == folder.BUILT_IN.name:
        return "It is the built-in course, which the site loads whenever it starts."
    if any(rows.exists() for rows in work):
        return HAS_WORK
    if course.lms_courses.exists():
        return "It is linked to an LMS. Unlink it first."
    if course.tasks.filter(finished_at=None).exists():
        return "It is being set up, published or regraded. Let that finish first."
    return ""


def delete_course(course: Course, author: User) -> None:
    try:
        with transaction.atomic():
            lock_people(course)
            list(course.columns.select_for_update())  # Nobody gives a mark meanwhile.
            if cause := why_it_stays(course):
                raise Refused(cause)
            Regrade.objects.filter(exercise__course=course).delete()
            delete_trials(course)
            delete_plan(course)
            delete_content(course)
            course.enrolments.all().delete()
            Course.objects.filter(pk=course.pk).delete()
    except IntegrityError as error:
        raise Refused(HAS_WORK) from error
    log.warning("User %s deleted course %s.", author.pk, course.pk)  # Its own record has gone with it.


def delete_trials(course: Course) -> None:
    staff = only_trying(course)
    attempts = Attempt.objects.filter(exercise__course=course, student__in=staff)
    sent = Submission.objects.filter(attempt__in=attempts)
    attempts.update(latest=None)
    sent.update(grade=None)
    Job.objects.filter(submission__in=sent).delete()
    Grade.objects.filter(submission__in=sent).delete()
    sent.delete()
    attempts.delete()
    Sitting.objects.filter(enrolment__course=course, enrolment__user__in=staff).delete()
    Question.objects.filter(lesson__course=course, asker__in=staff).delete()
    Finish.objects.filter(lesson__course=course, student__in=staff).delete()


def delete_plan(course: Course) -> None:
    course.changes.all().delete()
    course.assessments.all().delete()
    course.columns.all().delete()
    course.categories.all().delete()


def delete_content(course: Course) -> None:
    items = RubricItem.objects.filter(exercise__course=course)
    items.update(successor=None)
    items.delete()
    course.exercises.update(current=None)
    Variant.objects.filter(version__exercise__course=course).delete()
    Version.objects.filter(exercise__course=course).delete()
    course.exercises.all().delete()
    course.lessons.all().delete()
    course.files.all().delete()
    course.revisions.all().delete()
