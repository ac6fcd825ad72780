"""Change a course's time zone or its budget of late days. Both decide what is late, so marks follow."""

from django.db import transaction

from courseapp.accounts.models import User
from courseapp.assessments.scoring import rebuild_marks
from courseapp.courses.models import Course
from courseapp.people.enrolling import lock_people
from courseapp.people.models import Enrolment
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work, start_task


@transaction.atomic
def change_settings(
    course: Course, author: User, time_zone: str, late_days: int, reason: str = ""
) -> Task | None:
    """Gives the task that brings marks up to date, if any are needed."""
    lock_people(course)
    course.refresh_from_db(fields=["time_zone", "late_days"])
    pairs = {"time zone": (course.time_zone, time_zone), "late days": (course.late_days, late_days)}
    changed = [f"the {name} from {old} to {new}" for name, (old, new) in pairs.items() if old != new]
    if not changed:
        return None
    course.time_zone, course.late_days = time_zone, late_days
    course.save(update_fields=["time_zone", "late_days"])
    course.changes.create(author=author, what=f"Changed {' and '.join(changed)}.", reason=reason)
    if not course.enrolments.filter(sittings__isnull=False).exists():
        return None
    return start_task(course, author, "Working out the marks again", rebuild_all_marks)


def rebuild_all_marks(work: Work) -> dict[str, str]:
    course = work.task.course
    places = list(course.enrolments.filter(sittings__isnull=False).distinct().values_list("pk", flat=True))
    for pk in work.through(places, "Students"):
        rebuild_marks(Enrolment.objects.get(pk=pk))  # Afresh, in case the settings have changed again.
    return {"url": f"{course.get_absolute_url()}settings/"}
