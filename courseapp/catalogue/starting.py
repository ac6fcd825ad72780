"""Start a course from the built-in one, from nothing, or from last term's."""

from datetime import date

from django.db import transaction

from courseapp.accounts.models import User
from courseapp.catalogue.copying import copy_plan, first_day_of
from courseapp.courses.models import Course
from courseapp.courses.publishing import publish
from courseapp.courses.sources import Files, folder_of, published_files
from courseapp.people.enrolling import enrol, lock_people
from courseapp.people.models import Role
from courseapp.queue.models import Task
from courseapp.queue.tasks import Work, start_task
from exercises import folder
from exercises.comments import with_comments_of
from exercises.files import text_of
from exercises.front_matter import split_front_matter
from exercises.writing import with_front_matter
from grading.text import printable

BUILT_IN, BLANK = "built-in", "blank"  # Any other source is the id of a course.
STARTED = "Started the course"


@transaction.atomic
def start_course(
    author: User, source: str, title: str, slug: str, time_zone: str, first_day: date | None
) -> Task:
    """The course is made at once, which holds its address and gives the task a page."""
    content = folder.Course(title=title).model_dump_json()
    course = Course.objects.create(slug=slug, title=title, content=content, time_zone=time_zone)
    enrol(author, course, Role.INSTRUCTOR)
    day = first_day.isoformat() if first_day else ""
    return start_task(course, author, f"Setting up {title}", fill_course, source=source, first_day=day)


def fill_course(work: Work, source: str, first_day: str) -> dict[str, str]:
    course = work.task.course
    original = None if source in (BUILT_IN, BLANK) else Course.objects.get(pk=source)
    if not course.digest:
        with folder_of(retitled(files_of(source, original), course.title)) as files:
            publish(files, course.slug, work.grader, work.report, work.task.author)
    with transaction.atomic():
        lock_people(course)
        # The record is written with the copy, so it tells a second run that nothing is left to do.
        if not course.changes.filter(what__startswith=STARTED).exists():
            how = "from the built-in one." if source == BUILT_IN else "with nothing in it."
            if original:
                old_day = first_day_of(original)
                days = (date.fromisoformat(first_day) - old_day).days if first_day and old_day else 0
                notes = copy_plan(original, course, days)
                how = " ".join([f"as a copy of {original.title}, with dates moved by {days} days.", *notes])
            course.changes.create(author=work.task.author, what=f"{STARTED} {how}")
    return {"url": course.get_absolute_url()}


def files_of(source: str, original: Course | None) -> Files:
    if original:
        return published_files(original)
    return folder.Folder(folder.BUILT_IN).contents() if source == BUILT_IN else {}


def retitled(files: Files, title: str) -> Files:
    """A new course is closed to guests, whatever its source was."""
    name = next((path for path in files if path.lower() == "course.md"), None)
    new = {"title": title, "guests": False}
    text = with_front_matter(new, "")
    if name:
        original = printable(text_of(files[name])).replace("\xa0", " ")
        front, body = split_front_matter(original, name)
        text = with_comments_of(original, with_front_matter(front.values | new, body.strip("\n")))
    return {**files, name or "course.md": text.encode()}
