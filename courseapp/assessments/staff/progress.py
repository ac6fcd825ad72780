"""How far the class has got with each assessment. The count of queries is fixed."""

from typing import Any

from django.db.models import Case, Count, F, FilteredRelation, Q, QuerySet, When
from django.db.models.functions import Coalesce, Lower

from courseapp.assessments.models import Assessment, Sitting, working
from courseapp.attempts.models import Attempt
from courseapp.courses.models import Course
from courseapp.marking.waiting import waiting_for_marks
from courseapp.people.models import IN_CLASS
from courseapp.tables import Sort

NOT_STARTED, WORKING, FINISHED = range(3)
STAGES = {"not-started": NOT_STARTED, "working": WORKING, "finished": FINISHED}
ORDERS: dict[str, F | Lower] = {
    "name": Lower("name"),
    "section": Lower("section"),
    "state": F("stage"),
    "started": F("started_at"),
    "mark": F("points"),
    "late": F("days_late"),
}


def turnout(course: Course) -> dict[int, tuple[int, int]]:
    """By assessment: how many of the class have started it, and how many of those have finished."""
    sittings = Sitting.objects.filter(is_set_aside=False, enrolment__in=course.enrolments.filter(IN_CLASS))
    counts = sittings.values_list("assessment").annotate(Count("id"), finished=Count("id", filter=~working()))
    return {assessment: (started, finished) for assessment, started, finished in counts}


def awaiting_markers(course: Course) -> dict[int | None, int]:
    """By assessment: how many written answers."""
    waiting = waiting_for_marks(course).order_by()
    return dict(waiting.values_list("sitting__assessment").annotate(Count("id")))


def answered_in(sittings: list[int]) -> dict[int | None, tuple[int, int]]:
    """By sitting: the questions that have a submission or a draft, and all that were dealt."""
    dealt = Attempt.objects.filter(sitting__in=sittings, slot__is_removed=False).values_list("sitting")
    return {pk: (begun, total) for pk, begun, total in dealt.annotate(Count("drafted_at"), Count("id"))}


def class_in(assessment: Assessment) -> QuerySet[Any]:
    """Each place in the class, with its sitting and its mark."""
    current = Q(sittings__assessment=assessment, sittings__is_set_aside=False)
    rows = assessment.course.enrolments.filter(IN_CLASS).annotate(
        sitting=FilteredRelation("sittings", condition=current),
        mark=FilteredRelation("marks", condition=Q(marks__column=assessment.column)),
    )
    return rows.annotate(
        stage=Case(
            When(sitting__id=None, then=NOT_STARTED),
            When(working("sitting__"), then=WORKING),
            default=FINISHED,
        ),
        sitting_number=F("sitting__id"),
        points=Coalesce("mark__given", "mark__earned"),
        **{
            name: F(f"sitting__{name}")
            for name in ("started_at", "ends_at", "handed_in_at", "late_days_used")
        },
        **{name: F(f"mark__{name}") for name in ("days_late", "pending", "given", "is_excused")},
    )


def in_order(rows: QuerySet[Any], sort: Sort) -> QuerySet[Any]:
    key = ORDERS[sort.key]
    first = key.desc(nulls_last=True) if sort.is_descending else key.asc(nulls_last=True)
    return rows.order_by(first, Lower("name"), "id")
