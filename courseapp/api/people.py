"""A course's roster."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from ninja import File, Query, Router, UploadedFile
from pydantic import BaseModel, Field

from courseapp.accounts import rates
from courseapp.accounts.guests import account_of
from courseapp.api.gate import error
from courseapp.api.parts import Page, Paging, replies, seat_in
from courseapp.courses.access import require_instructor, require_staff
from courseapp.lms.roster import read_roster
from courseapp.people.models import Enrolment, Role
from courseapp.people.roster_views import outcomes_of
from courseapp.people.rostering import import_roster, plan_for
from courseapp.refusals import Refused
from exercises.csv_rows import MAX_BYTES
from exercises.files import BadFile
from grading.text import printable

router = Router()
OPTIONS = ("dry_run", "drop_missing", "previewed", "domain")


class Named(BaseModel):
    name: str
    email: str
    login: str
    student_id: str
    section: str


class Person(Named):
    id: int
    role: str
    has_account: bool
    dropped_at: datetime | None


class Row(BaseModel):
    outcome: str = Field(description="problem, check, skipped, not in the file, update, add or unchanged.")
    row: int | None
    person: Named | None
    note: str


class Import(BaseModel):
    imported: bool
    fingerprint: str = Field(description="Send it as `previewed`, to import only if the plan is still this.")
    added: int
    updated: int
    unchanged: int
    dropped: int
    rows: list[Row]


def named(person: object) -> Named:
    return Named.model_validate(person, from_attributes=True)


def person_shown(place: Enrolment) -> Person:
    state = {"role": place.role, "has_account": place.user_id is not None, "dropped_at": place.dropped_at}
    return Person.model_validate(vars(named(place)) | state | {"id": place.pk})


@router.get("/courses/{slug:course}/people", response=replies(Page[Person]))
def list_people(
    request: HttpRequest, course: str, paging: Query[Paging], role: Role | None = None, dropped: bool = False
) -> dict[str, Any]:
    """For staff. In the order in which they were added."""
    places = seat_in(request, course, require_staff).course.enrolments.filter(dropped_at__isnull=not dropped)
    rows = (places.filter(role=role) if role else places).order_by("id")
    return paging.of(rows, lambda some: map(person_shown, some))


@router.post("/courses/{slug:course}/people/upload", response=replies(Import))
def upload_roster(
    request: HttpRequest,
    course: str,
    file: File[UploadedFile],
    dry_run: bool = False,
    drop_missing: bool = False,
    previewed: str = "",
    domain: Annotated[str, Field(max_length=200)] = "",
) -> Import | HttpResponse:
    """For instructors. The whole class list is imported or, if any row has a problem, nothing is."""
    found, author = seat_in(request, course, require_instructor).course, account_of(request)
    if strays := [*request.POST, *sorted(request.GET.keys() - OPTIONS)]:  # It may be meant as `dry_run`.
        advice = f"Send only the file in the form, and only {', '.join(OPTIONS)} in the query."
        return error(422, f"Nothing was imported. {advice}", [(strays[0], "It is not known here.")])
    rates.UPLOADS.spend(author.pk)
    try:
        roster = read_roster(file.read(MAX_BYTES + 1), domain=printable(domain))
    except BadFile as problem:
        raise Refused(str(problem), 422) from problem
    plan = plan_for(found, roster)
    if not dry_run:
        if plan.problems:
            rows = ((f"row {row}", reason) for row, reason in plan.problems)
            return error(422, "Nothing was imported. Mend these rows, and try again.", rows)
        if drop_missing and not previewed:
            raise Refused("To drop students, make a dry run, and send its fingerprint as `previewed`.", 422)
        name = printable(file.name or "")
        import_roster(found, roster, previewed or plan.fingerprint, author, name, drop_missing)
    return Import(
        imported=not dry_run,
        fingerprint=plan.fingerprint,
        **plan.counts,
        dropped=len(plan.missing) if drop_missing else 0,
        rows=[
            Row(outcome=kind.lower(), row=row or None, person=named(person) if person else None, note=note)
            for kind, row, person, note in outcomes_of(plan)
        ],
    )
