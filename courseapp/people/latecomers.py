"""What closed before a student joined, and would count against them unless staff act."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from courseapp.assessments.models import Assessment, Extension
from courseapp.courses.models import Course
from courseapp.gradebook.models import UNMARKED, Mark
from courseapp.people.models import IN_CLASS, Enrolment


def unsettled(course: Course, place: Any, joined_at: Any) -> QuerySet[Assessment]:
    """An extension, an excuse or a mark settles one."""
    published = course.assessments.filter(is_published=True).alias(end=Coalesce("closes_at", "due_at"))
    # Put this way, it reads two indexes, and none of the rows, which lie scattered over the table.
    settled = Mark.objects.exclude(pk__in=Mark.objects.filter(UNMARKED, column__course=course))
    # In the order that rules most out soonest, because this runs for every cell of a gradebook.
    return published.filter(end__lt=joined_at).filter(
        ~Exists(settled.filter(column=OuterRef("column"), enrolment=place)),
        ~Exists(Extension.objects.filter(assessment=OuterRef("pk"), enrolment=place)),
    )


def missed_by(place: Enrolment) -> QuerySet[Assessment]:
    return unsettled(place.course, place, place.joined_at).select_related("column")


def joined_late(course: Course) -> Q:
    """A filter on the course's places."""
    return IN_CLASS & Q(Exists(unsettled(course, OuterRef(OuterRef("pk")), OuterRef("joined_at"))))
