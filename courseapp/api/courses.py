"""Who is asking, and their courses."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from courseapp.accounts.guests import account_of
from courseapp.api.parts import Page, Paging, replies, seat_in
from courseapp.courses import models
from courseapp.courses.access import courses_for, require_reader

router = Router()


class Account(BaseModel):
    name: str
    email: str
    token_expires_at: datetime


class Course(BaseModel):
    id: str
    title: str
    role: str | None = Field(description="student, assistant or instructor. Null for a visitor.")
    time_zone: str
    url: str


def course_shown(course: models.Course, role: str | None) -> Course:
    url = course.get_absolute_url()
    return Course(id=course.slug, title=course.title, role=role, time_zone=course.time_zone, url=url)


@router.get("/me", response=replies(Account))
def me(request: HttpRequest) -> Account:
    user, token = account_of(request), vars(request)["auth"]
    return Account(name=user.name, email=user.email or "", token_expires_at=token.expires_at)


@router.get("/courses", response=replies(Page[Course]))
def list_courses(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """Yours, and those that are open to anyone. The newest is first."""
    courses, roles = courses_for(account_of(request))
    return paging.of(courses, lambda some: (course_shown(each, roles.get(each.pk)) for each in some))


@router.get("/courses/{slug:course}", response=replies(Course))
def get_course(request: HttpRequest, course: str) -> Course:
    seat = seat_in(request, course, require_reader)
    return course_shown(seat.course, seat.role)
