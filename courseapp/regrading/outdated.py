"""Which work stands on an older version of its exercise than the current one."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet

from courseapp.assessments.models import Sitting, working
from courseapp.attempts.models import OPEN_TO_STAFF, Attempt, Submission
from courseapp.courses.models import Course, Exercise
from courseapp.people.models import IN_CLASS
from courseapp.regrading.models import Entry, Result

CURRENT = F("exercise__current")


class Outdated(NamedTuple):
    exercise: Exercise
    answers: int
    working: int


def dealt_with(field: str) -> Exists:
    """A regrade to the current version has met it, and left it for a reason."""
    same = Entry.objects.filter(**{field: OuterRef("pk")}, regrade__version=OuterRef("exercise__current"))
    return Exists(same.filter(is_applied=True, result__in=(Result.LEFT, Result.NOT_LOWERED)))


def old_answers(course: Course) -> QuerySet[Submission]:
    graded = Submission.objects.filter(
        OPEN_TO_STAFF, exercise__course=course, grade__isnull=False, grade__marker=None
    )
    # An answer that could not be read keeps its old grade when its attempt moves.
    old = graded.exclude(grade__version=CURRENT).exclude(score=None, attempt__version=CURRENT)
    return old.exclude(dealt_with("submission"))


def open_attempts(course: Course) -> QuerySet[Attempt]:
    """Students in the middle of an assessment."""
    begun = Attempt.objects.filter(working("sitting__"), sitting__assessment__course=course)
    return begun.exclude(version=CURRENT).exclude(dealt_with("attempt"))


def counts(rows: QuerySet[Submission] | QuerySet[Attempt], field: str) -> Counter[int | None]:
    return Counter(dict(rows.order_by().values_list(field).annotate(Count("id"))))


def changed_in(course: Course) -> QuerySet[Exercise]:
    """Naming these first saves reading the answers to all the others."""
    return course.exercises.alias(editions=Count("versions")).filter(editions__gt=1)


def not_regraded(course: Course, assessments: Collection[int]) -> list[str]:
    """The titles of exercises on whose older versions the class has marks in these."""
    counting = Sitting.objects.filter(
        assessment__in=assessments, is_set_aside=False, enrolment__in=course.enrolments.filter(IN_CLASS)
    )
    old = old_answers(course).filter(
        exercise=OuterRef("pk"), sitting__in=counting, attempt__slot__is_removed=False
    )
    changed = course.exercises.filter(pk__in=list(changed_in(course).values_list("pk", flat=True)))
    return list(changed.filter(Exists(old)).values_list("title", flat=True))


def outdated_in(course: Course) -> list[Outdated]:
    changed = changed_in(course)
    exercises = list(changed.select_related("current").defer("current__content").order_by("position"))
    answers, begun = (
        counts(rows.filter(exercise__in=changed.values("pk")), "exercise")
        for rows in (old_answers(course), open_attempts(course))
    )
    return [
        Outdated(one, answers[one.pk], begun[one.pk]) for one in exercises if answers[one.pk] or begun[one.pk]
    ]
