"""What the API's operations share: their course, their errors and their paging."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import BaseModel, Field

from courseapp.courses.access import course_called
from courseapp.gradebook.points import in_points
from courseapp.people.seats import Seat, take_seat

Item = TypeVar("Item")

PLACES = 6
Id = Annotated[int, Field(ge=1, le=10**14)]


class Problem(BaseModel):
    where: str
    message: str


class Error(BaseModel):
    code: str
    message: str = Field(description="For a person to read.")
    problems: list[Problem]


def replies(success: Any) -> dict[Any, Any]:
    return {200: success, frozenset({400, 401, 403, 404, 409, 413, 422, 429}): Error}


def seat_in(request: HttpRequest, course: str, require: Callable[[Seat], None]) -> Seat:
    """`require` is one of `courses.access`, as the page for the same thing has it."""
    seat = take_seat(request, course_called.or_404(course))
    require(seat)
    return seat


def as_points(units: int) -> float:
    return float(in_points(units, PLACES))


def points_if_any(units: int | None) -> float | None:
    return None if units is None else as_points(units)


class Page(BaseModel, Generic[Item]):
    count: int = Field(description="On all pages together.")
    next_page: int | None
    items: list[Item]


class Paging(Schema):
    page: int = Field(1, ge=1, le=10**6)
    per_page: int = Field(50, ge=1, le=200)

    def of(
        self, rows: Sequence[Any] | QuerySet[Any], items_for: Callable[[list[Any]], Iterable[Any]]
    ) -> dict[str, Any]:
        """The fields of a `Page`. `items_for` gets this page's rows together, to read for them in bulk."""
        count, end = rows.count() if isinstance(rows, QuerySet) else len(rows), self.page * self.per_page
        items = list(items_for(list(rows[end - self.per_page : end])))
        return {"count": count, "next_page": self.page + 1 if end < count else None, "items": items}
