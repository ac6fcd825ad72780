"""The queries that a gradebook is read by."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from courseapp.courses.models import Course
from courseapp.gradebook.cells import EXCUSED, OVERRIDDEN, PENDING
from courseapp.gradebook.models import Category, Column, Mark
from courseapp.people.models import IN_CLASS, Enrolment
from courseapp.prepared import Ids, Prepared


def raw_rows(rows: QuerySet[Any, Any]) -> Iterator[Sequence[Any]]:
    """A `values_list` as the database gives it. Django's own conversions would double the time.

    Make no other query until the last row has come: on PostgreSQL it would wait for ever.
    """
    with suppress(EmptyResultSet), connection.cursor() as cursor, connection.wrap_database_errors:
        sql, values = rows.query.sql_with_params()
        if connection.vendor == "postgresql":
            yield from cursor.stream(sql, values, size=10_000)  # Half the time of a cursor on the server.
        else:
            cursor.execute(sql, values)
            while chunk := cursor.fetchmany(500):
                yield from chunk


def columns_of(course: Course | int) -> QuerySet[Column]:
    """In the order in which they fall due, and then the rest."""
    by_date = F("assessment__due_at").asc(nulls_last=True)
    return Column.objects.filter(course=course).select_related("assessment").order_by(by_date, "id")


@Prepared
def columns_with_marks(course: int) -> Iterable[Any]:
    """Each has the id of `some_mark` from the class, or None."""
    marked = Mark.objects.filter(
        Q(earned__isnull=False) | Q(given__isnull=False) | Q(pending__gt=0),
        # Not a join, for which PostgreSQL would walk the whole site's enrolments for every column.
        enrolment=Enrolment.objects.filter(IN_CLASS, pk=OuterRef("enrolment")).values("pk")[:1],
        column=OuterRef("pk"),
    )
    # Not an EXISTS, for which PostgreSQL may read every mark on the site.
    return columns_of(course).annotate(some_mark=Subquery(marked.values("pk")[:1]))


@Prepared
def categories_of(course: int) -> Iterable[Category]:
    return Category.objects.filter(course=course)


@Prepared
def marks_in(columns: Ids | None, assessed: Ids, students: Ids | None) -> Iterable[Any]:
    """Each one's enrolment, column, points, flag if it has one, and days late."""
    flag = Case(
        When(is_excused=True, then=Value(EXCUSED)),
        When(given__isnull=False, column__in=assessed, then=Value(OVERRIDDEN)),
        When(pending__gt=0, then=Value(PENDING)),
    )
    marks = Mark.objects.filter(
        Q() if columns is None else Q(column__in=columns),
        Q() if students is None else Q(enrolment__in=students),
    )
    return marks.values_list("enrolment", "column", Coalesce("given", "earned"), flag, "days_late")


def marks_for(columns: Sequence[Column], students: Ids | None) -> Iterable[Sequence[Any]]:
    """The students' may include some in other columns. Everyone's come a part at a time."""
    ids = tuple(column.pk for column in columns)
    assessed = tuple(column.pk for column in columns if not column.is_paper)
    if students is None:
        return raw_rows(cast(QuerySet[Any, Any], marks_in.build(ids, assessed, None)))
    # Given many columns too, a plan that was kept from a small class might read all of a large one's marks.
    return marks_in.raw(ids if len(ids) == 1 else None, assessed, students)
