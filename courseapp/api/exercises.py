"""A course's exercises, and where an answer to one would go."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from courseapp.accounts.guests import account_of
from courseapp.api.assessments import Assessment, assessment_shown
from courseapp.api.cards import Card, card_shown
from courseapp.api.parts import Id, Page, Paging, replies, seat_in
from courseapp.assessments.agenda import agenda_of
from courseapp.assessments.locks import locks_for
from courseapp.assessments.views import whole_paper
from courseapp.attempts.finding import named_card
from courseapp.attempts.showing import exercise_for, exercises_for
from courseapp.courses import models
from courseapp.courses.access import courses_for, require_reader
from courseapp.people.seats import Seat, take_seat

router = Router()


class Exercise(BaseModel):
    id: str
    title: str | None = Field(description="Null while it is locked.")
    kind: str | None
    lesson: str | None
    locked_by: list[int] = Field(description="The open assessments that it counts in.")


class Place(BaseModel):
    course: str
    assessment: Assessment | None = Field(description="Null for the exercise's own page.")
    attempt: int | None = Field(description="Yours in that assessment, if you were dealt the exercise.")


@router.get("/courses/{slug:course}/exercises", response=replies(Page[Exercise]))
def list_exercises(request: HttpRequest, course: str, paging: Query[Paging]) -> dict[str, Any]:
    """Students get those of lessons and practice. They meet any other only in an assessment."""
    seat = seat_in(request, course, require_reader)
    locks = locks_for(seat)

    def shown(exercise: models.Exercise) -> Exercise:
        locked_by = [assessment.pk for assessment in locks.get(exercise.pk, [])]
        title, kind = (None, None) if locked_by else (exercise.title, exercise.kind)
        lesson = exercise.lesson.slug if exercise.lesson else None
        return Exercise(id=exercise.slug, title=title, kind=kind, lesson=lesson, locked_by=locked_by)

    rows = exercises_for(seat.course.pk, seat.is_staff).select_related("lesson")
    return paging.of(rows, lambda some: map(shown, some))


@router.get("/courses/{slug:course}/exercises/{slug:exercise}", response=replies(Card))
def get_exercise(request: HttpRequest, course: str, exercise: str, attempt: Id | None = None) -> Card:
    """As on its own page or, with `attempt`, as in the assessment that dealt you that."""
    seat_in(request, course, require_reader)
    return card_shown(named_card(request, exercise, str(attempt or "")))


def places_in(seat: Seat, slug: str) -> Iterator[Place]:
    """An assessment is named only where a page would name it: by a lock, or on the student's own paper."""
    public, locks = exercise_for.first(seat.course.pk, seat.is_staff, slug), locks_for(seat)
    locking = {assessment.pk for assessment in locks.get(public.pk, [])} if public else set()
    if public and not locking:
        yield Place(course=seat.course.slug, assessment=None, attempt=None)
    if not seat.enrolment:
        return
    holding = set(seat.course.assessments.filter(slots__exercises__slug=slug).values_list("pk", flat=True))
    agenda = agenda_of(seat.place, with_drafts=seat.is_staff) if holding else []
    for entry in (entry for entry in agenda if entry.assessment.pk in holding):
        cards = whole_paper(entry.sitting, locks).cards if entry.sitting else []
        dealt = next((c.attempt for c in cards if c.exercise.slug == slug and not c.locked_by), None)
        if dealt or entry.assessment.pk in locking:
            about = assessment_shown(seat, entry)
            yield Place(course=seat.course.slug, assessment=about, attempt=dealt.pk if dealt else None)


@router.get("/exercises/{slug:exercise}/places", response=replies(Page[Place]))
def list_places(request: HttpRequest, exercise: str, paging: Query[Paging]) -> dict[str, Any]:
    """Wherever you meet an exercise with this id, in all your courses."""
    having = set(models.Exercise.objects.filter(slug=exercise).values_list("course", flat=True))
    courses = (course for course in courses_for(account_of(request))[0] if course.pk in having)
    places = [place for course in courses for place in places_in(take_seat(request, course), exercise)]
    return paging.of(places, list)
