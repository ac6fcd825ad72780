"""Send answers and code, and read their verdicts."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Header, Path, Query, Router
from pydantic import BaseModel, ConfigDict, Field

from courseapp.accounts.guests import account_of
from courseapp.accounts.rates import address_of
from courseapp.api.parts import Id, Page, Paging, replies, seat_in
from courseapp.api.receipts import once
from courseapp.api.verdicts import Sent, Verdict, sent_shown, verdict_shown
from courseapp.attempts import models
from courseapp.attempts.finding import attempt_for, named_card, require_code
from courseapp.attempts.history import own_answers
from courseapp.attempts.outcomes import EVERYTHING, outcome_of, status_shown
from courseapp.attempts.receiving import checked_response, receive_run, receive_submission
from courseapp.attempts.results import run_seen, verdict_of_run
from courseapp.courses.access import require_reader, require_staff
from courseapp.marking.submission import submission_seen
from courseapp.marking.waiting import open_to_staff
from courseapp.queue.health import trouble
from courseapp.queue.waiting import room

router = Router()
EXERCISE = "/courses/{slug:course}/exercises/{slug:exercise}"
Key = Annotated[str | None, Header(alias="Idempotency-Key", min_length=1, max_length=255)]


class Work(BaseModel):
    """With neither `attempt` nor `version`, it answers what the exercise's own page shows now."""

    model_config = ConfigDict(extra="forbid", strict=True)

    attempt: Id | None = Field(None, description="From the exercise. An assessment's question needs it.")
    version: Id | None = Field(None, description="From the exercise, if it had no attempt yet.")


class Answer(Work):
    answer: list[str] = Field(description="Code or text as one item, or an item for each blank or choice.")
    decimal_mark: Literal[".", ","] = "."


class Code(Work):
    source: str


class Submission(Sent):
    course: str
    exercise: str
    attempt: int
    assessment: int | None
    student: str
    answer: list[str]
    counts: bool = Field(description="False if it came after the worked solution.")
    verdict: Verdict | None = Field(description="As much of it as has been released.")
    attempts_left: int | None = Field(description="Null if there is no limit, or the work is not yours.")
    trouble: str = Field(description="While it is queued: why no code can be graded, if none can.")


class ClassSubmission(Sent):
    exercise: str
    assessment: int | None
    student: str
    person: int | None = Field(description="Their place in the course.")


class Run(BaseModel):
    id: int
    status: str
    verdict: Verdict | None
    trouble: str


def attempt_in(request: HttpRequest, slug: str, work: Work) -> models.Attempt:
    number, version = work.attempt, work.version
    if not (number or version):
        card = named_card(request, slug, "")
        number, version = card.attempt.pk if card.attempt else None, card.version_id
    return attempt_for(request, account_of(request), slug, str(number or ""), str(version or ""))


@router.get("/submissions/{int:submission}", response=replies(Submission))
def get_submission(request: HttpRequest, submission: Path[Id]) -> Submission:
    """Your own or, for staff, one of the class's. Ask again while its status is `queued`."""
    if not (seen := submission_seen(request, submission)):
        raise Http404
    sent, card = seen
    outcome = outcome_of(sent, card.disclosure)
    return Submission(
        **vars(sent_shown(sent, outcome)),
        course=card.exercise.course.slug,
        exercise=card.exercise.slug,
        attempt=sent.attempt_id,
        assessment=sent.sitting.assessment_id if sent.sitting else None,
        student=sent.student.name,
        answer=sent.response,
        counts=sent.counts,
        verdict=verdict_shown(outcome.verdict),
        attempts_left=card.allowance.left if sent.student == request.user else None,
        trouble=trouble() if sent.status == models.QUEUED else "",
    )


@router.post(f"{EXERCISE}/submissions", response=replies(Submission))
def submit(
    request: HttpRequest,
    course: str,
    exercise: str,
    body: Answer,
    key: Key = None,
) -> Submission:
    """Sent again with the same Idempotency-Key, it gives the same submission and costs no attempt."""
    received_at, student = timezone.now(), account_of(request)
    seat_in(request, course, require_reader)

    def receive() -> models.Submission:
        attempt, response = attempt_in(request, exercise, body), checked_response(body.answer)
        address = address_of(request)
        return receive_submission(student, address, attempt, response, body.decimal_mark, received_at)

    submission = once(student, key, ascii((course, exercise, vars(body))), receive) if key else receive()
    if submission.status == models.QUEUED:
        room.is_soon_graded(submission=submission.pk)
    return get_submission(request, submission.pk)


@router.get(f"{EXERCISE}/submissions", response=replies(Page[Sent]))
def list_own_submissions(
    request: HttpRequest, course: str, exercise: str, paging: Query[Paging], attempt: Id | None = None
) -> dict[str, Any]:
    """Yours in lessons and practice or, with `attempt`, in an assessment. The newest is first."""
    found = get_object_or_404(seat_in(request, course, require_reader).course.exercises, slug=exercise)
    _, sent, disclosure = own_answers(request, found, str(attempt or ""))
    rows = sent.defer("response").order_by("-id")
    return paging.of(rows, lambda some: (sent_shown(each, status_shown(each, disclosure)) for each in some))


@router.get("/courses/{slug:course}/submissions", response=replies(Page[ClassSubmission]))
def list_class_submissions(
    request: HttpRequest,
    course: str,
    paging: Query[Paging],
    exercise: Annotated[str | None, Field(pattern=r"^[-a-zA-Z0-9_]+$")] = None,
    assessment: Id | None = None,
    person: Id | None = None,
) -> dict[str, Any]:
    """For staff. The oldest is first, so that new work moves nothing from one page to the next."""
    found = seat_in(request, course, require_staff).course
    rows = open_to_staff(found).select_related(None).select_related("exercise", "student", "sitting")
    asked = {"exercise__slug": exercise, "sitting__assessment": assessment}
    rows = rows.filter(**{name: value for name, value in asked.items() if value})
    if person:
        rows = rows.filter(student__in=found.enrolments.filter(pk=person).values("user"))

    def shown(some: list[models.Submission]) -> Iterator[ClassSubmission]:
        places = dict(
            found.enrolments.filter(user__in={s.student_id for s in some}).values_list("user", "pk")
        )
        for each in some:
            yield ClassSubmission(
                **vars(sent_shown(each, status_shown(each, EVERYTHING))),
                exercise=each.exercise.slug,
                assessment=each.sitting.assessment_id if each.sitting else None,
                student=each.student.name,
                person=places.get(each.student_id),
            )

    return paging.of(rows.defer("response").order_by("id"), shown)


@router.get("/runs/{int:run}", response=replies(Run))
def get_run(request: HttpRequest, run: Path[Id]) -> Run:
    """Ask again while its status is `queued`. It is kept for a day."""
    found = run_seen(request, run)
    if not found.content:
        return Run(id=run, status=models.QUEUED, verdict=None, trouble=trouble())
    verdict, _ = verdict_of_run(request, found)
    return Run(id=run, status=verdict.status, verdict=verdict_shown(verdict), trouble="")


@router.post(f"{EXERCISE}/runs", response=replies(Run))
def run_code(request: HttpRequest, course: str, exercise: str, body: Code) -> Run:
    """Try code on the examples. It costs no attempt and earns nothing, and it becomes your draft."""
    seat_in(request, course, require_reader)
    attempt = attempt_in(request, exercise, body)
    require_code(attempt.digest)
    run = receive_run(attempt.student, address_of(request), body.source, attempt=attempt)
    room.is_soon_graded(run=run.pk)
    return get_run(request, run.pk)
