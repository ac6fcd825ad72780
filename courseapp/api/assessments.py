"""An assessment, from its start to its results, for the student who sits it."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, ConfigDict, Field

from courseapp.api.cards import Card, card_shown
from courseapp.api.parts import Id, Page, Paging, as_points, points_if_any, replies, seat_in
from courseapp.assessments import sittings
from courseapp.assessments.agenda import Entry, State, agenda_of
from courseapp.assessments.locks import locks_for
from courseapp.assessments.views import (
    assessment_for,
    collected_entry,
    instructions_for,
    own_sitting,
    seconds_left,
    whole_paper,
)
from courseapp.courses.access import require_member
from courseapp.people.seats import Seat

router = Router()
ONE = "/courses/{slug:course}/assessments/{int:assessment}"


class Assessment(BaseModel):
    """Its dates and its time are your own, with any extension."""

    id: int
    title: str
    kind: str
    is_published: bool
    instructions: str
    state: State
    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    minutes: int | None
    needs_access_code: bool
    is_overdue: bool
    started_at: datetime | None
    handed_in_at: datetime | None
    seconds_left: float | None
    points_possible: float
    points: float | None = Field(description="Null until there is a mark that you may see.")
    is_excused: bool
    url: str


class Paper(Assessment):
    questions: list[Card] = Field(description="Empty until you have started.")
    locked_questions: int = Field(
        description="Those left out, because they count in another open assessment."
    )


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    access_code: str = Field("", max_length=200)


def assessment_shown(seat: Seat, entry: Entry) -> Assessment:
    assessment, terms, sitting = entry.assessment, entry.terms, entry.sitting
    is_excused = bool(entry.mark and entry.mark.is_excused)
    return Assessment(
        id=assessment.pk,
        title=assessment.title,
        kind=assessment.kind,
        is_published=assessment.is_published,
        instructions=instructions_for(seat, entry),
        state=entry.state,
        opens_at=terms.opens_at,
        due_at=terms.due_at,
        closes_at=terms.closes_at,
        minutes=terms.minutes,
        needs_access_code=bool(assessment.access_code) and not seat.is_staff,
        is_overdue=entry.is_overdue,
        started_at=sitting.started_at if sitting else None,
        handed_in_at=sitting.handed_in_at if sitting else None,
        seconds_left=seconds_left(sitting) if sitting else None,
        points_possible=as_points(assessment.column.possible),
        points=None if is_excused else points_if_any(entry.points),
        is_excused=is_excused,
        url=assessment.get_absolute_url(),
    )


def paper_shown(seat: Seat, number: int) -> Paper:
    entry = collected_entry(seat, number)
    cards = whole_paper(entry.sitting, locks_for(seat)).cards if entry.sitting else []
    questions = [card_shown(card) for card in cards if not card.locked_by]
    about = vars(assessment_shown(seat, entry))
    return Paper(**about, questions=questions, locked_questions=len(cards) - len(questions))


@router.get("/courses/{slug:course}/assessments", response=replies(Page[Assessment]))
def list_assessments(request: HttpRequest, course: str, paging: Query[Paging]) -> dict[str, Any]:
    """In the order in which they fall due."""
    seat = seat_in(request, course, require_member)
    entries = agenda_of(seat.place, with_drafts=seat.is_staff)
    return paging.of(entries, lambda some: (assessment_shown(seat, entry) for entry in some))


@router.get(ONE, response=replies(Paper))
def get_assessment(request: HttpRequest, course: str, assessment: Path[Id]) -> Paper:
    return paper_shown(seat_in(request, course, require_member), assessment)


@router.post(f"{ONE}/start", response=replies(Paper))
def start(request: HttpRequest, course: str, assessment: Path[Id], body: Start) -> Paper:
    """This starts the clock, if it has one. Starting again gives the same questions and the same clock."""
    seat = seat_in(request, course, require_member)
    sittings.start_sitting(seat, assessment_for(seat, assessment), body.access_code)
    return paper_shown(seat, assessment)


@router.post(f"{ONE}/hand-in", response=replies(Paper))
def hand_in(request: HttpRequest, course: str, assessment: Path[Id]) -> Paper:
    """Drafts are submitted, and nothing can be changed afterwards. Doing it again changes nothing."""
    seat = seat_in(request, course, require_member)
    sittings.hand_in(own_sitting(seat, assessment))
    return paper_shown(seat, assessment)
