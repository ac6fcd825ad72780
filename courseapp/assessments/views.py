"""A student's pages: what is due next, and an assessment from its start to its results."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark, writer
from courseapp.assessments.agenda import (
    Entry,
    State,
    agenda_of,
    assessments_in,
    published_agenda,
    sittings_of,
)
from courseapp.assessments.cards import Paper
from courseapp.assessments.dealing import deal
from courseapp.assessments.late_days import late_day_budget
from courseapp.assessments.locks import Locks, locks_for
from courseapp.assessments.models import Assessment, Sitting
from courseapp.assessments.sittings import (
    collect_if_ended,
    hand_in,
    has_settled,
    locked,
    present_sitting,
    start_sitting,
)
from courseapp.courses.access import for_members
from courseapp.courses.models import Course
from courseapp.marking import second_looks
from courseapp.people.seats import Seat, seat_of
from courseapp.refusals import Refused


def assessment_for(seat: Seat, number: int) -> Assessment:
    assessment = assessments_in.or_404(seat.course.pk, seat.is_staff, number)
    assessment.course = seat.course
    return assessment


def entry_for(seat: Seat, number: int) -> Entry:
    for entry in agenda_of(seat.place, with_drafts=seat.is_staff, only=number):
        return entry
    raise Http404


def collected_entry(seat: Seat, number: int) -> Entry:
    """The student should see at once what was taken from their drafts."""
    entry = entry_for(seat, number)
    if entry.sitting and has_settled(entry.sitting) and not entry.sitting.is_collected:
        collect_if_ended(entry.sitting)
        return entry_for(seat, number)
    return entry


def instructions_for(seat: Seat, entry: Entry) -> str:
    return entry.assessment.instructions if seat.is_staff or entry.state is not State.UPCOMING else ""


def own_sitting(seat: Seat, number: int) -> Sitting:
    if sitting := entry_for(seat, number).sitting:
        return sitting
    raise Http404


def late_days_left(seat: Seat) -> int:
    budget = late_day_budget(seat.place)
    return budget and max(budget - sum(one.late_days_used for one in sittings_of(seat.place.pk)), 0)


def seconds_left(sitting: Sitting) -> float | None:
    if not sitting.is_open:
        return 0
    return (sitting.ends_at - timezone.now()).total_seconds() if sitting.ends_at else None


def whole_paper(sitting: Sitting, locks: Locks) -> Paper:
    paper = Paper(sitting, locks)
    if paper.is_open and sum(card.possible for card in paper.cards) < sitting.assessment.column.possible:
        with transaction.atomic():
            deal(locked(sitting))  # Staff have added a question since the student began.
        return Paper(sitting, locks)
    return paper


@for_members
def due_next(request: HttpRequest, course: Course) -> HttpResponse:
    seat = seat_of(request)
    entries = published_agenda(seat.place)
    context = {
        "course": course,
        "current": [entry for entry in entries if entry.is_current],
        "upcoming": [entry for entry in entries if entry.state is State.UPCOMING],
        "past": [entry for entry in entries[::-1] if entry.state in (State.FINISHED, State.MISSED)],
        "replies": [look for look in second_looks.newest_requests(seat.place).values() if look.replied_at],
        "late_days": late_day_budget(seat.place),
        "late_days_left": late_days_left(seat),
        "tab": "due",
    }
    return render(request, "assessments/due.html", context)


def cover(request: HttpRequest, entry: Entry, refused: Refused | None = None) -> HttpResponse:
    seat = seat_of(request)
    context = {
        "course": seat.course,
        "entry": entry,
        "instructions": instructions_for(seat, entry),
        "questions": sum(slot.pick for slot in entry.assessment.slots.filter(is_removed=False)),
        "late_days_left": late_days_left(seat),
        "problem": refused,
        "owner": owner_mark(request),
        "tab": "due",
    }
    return render(request, "assessments/cover.html", context, status=refused.status if refused else 200)


@for_members
def assessment_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    seat = seat_of(request)
    entry = collected_entry(seat, number)
    if entry.sitting is None:
        return cover(request, entry)
    paper = whole_paper(entry.sitting, locks_for(seat))
    looks = {} if paper.is_open else second_looks.newest_requests(seat.place)
    context = {
        "course": course,
        "entry": entry,
        "paper": paper,
        "questions": [(card, looks.get(card.attempt.pk)) for card in paper.cards if card.attempt],
        "may_ask": second_looks.is_student(seat),
        "is_late": paper.terms.days_late(entry.now) > 0,
        "seconds_left": seconds_left(entry.sitting),
        "late_days_left": late_days_left(seat),
        "owner": owner_mark(request),
        "tab": "due",
    }
    return render(request, "assessments/paper.html", context)


@require_POST
@for_members
def start(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    writer(request)
    entry = entry_for(seat_of(request), number)
    try:
        start_sitting(seat_of(request), entry.assessment, request.POST.get("access_code", ""))
    except Refused as refused:
        return cover(request, entry, refused)
    return redirect(entry.assessment)


@for_members
def clock(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    """The page asks now and then, because staff may add time, and a laptop's clock stops while it sleeps."""
    sitting = present_sitting.first(seat_of(request).place.pk, number)
    if sitting is None:
        return JsonResponse({"seconds": 0, "has_ended": True})
    return JsonResponse({"seconds": seconds_left(sitting), "has_ended": has_settled(sitting)})


@for_members
def finish(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    """Say what will be marked, and then hand it in."""
    sitting = own_sitting(seat_of(request), number)
    if request.method == "POST":
        writer(request)
        hand_in(sitting)
    if request.method == "POST" or not sitting.is_open:
        return redirect(sitting.assessment)
    context = {"course": course, "paper": whole_paper(sitting, {}), "seconds_left": seconds_left(sitting)}
    return render(request, "assessments/finish.html", context | {"owner": owner_mark(request), "tab": "due"})
