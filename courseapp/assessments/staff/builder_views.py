"""An assessment's questions: the list of them, the search for more, and one pool."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from courseapp.accounts.guests import account_of
from courseapp.assessments.models import Assessment, Slot
from courseapp.assessments.staff import building
from courseapp.assessments.staff.editing import Edit, editing, exercises_in
from courseapp.assessments.staff.finding import Search
from courseapp.assessments.staff.fitness import HEDGE, allows_hedging, distinct, notes_on
from courseapp.assessments.staff.forms import AddForm, PointsForm, PoolForm
from courseapp.assessments.staff.views import about, assessment_in
from courseapp.courses.access import for_instructors, for_staff, require_instructor
from courseapp.courses.models import Course, Exercise
from courseapp.forms import posted, refusals_in, small_number
from courseapp.people.pairing import unclaimed_in
from courseapp.people.seats import seat_of
from courseapp.refusals import Refused
from grading.text import counted

PAGE_SIZE = 50
# By the name of the button. Its value is the slot's id.
ACTIONS: dict[str, Any] = {
    "up": partial(building.move, step=-1),
    "down": partial(building.move, step=1),
    "remove": building.remove,
    "put-back": building.put_back,
}


def slot_in(assessment: Assessment, number: str | int, **conditions: bool) -> Slot:
    return get_object_or_404(assessment.slots, pk=small_number(str(number)), **conditions)


def press(request: HttpRequest, edit: Edit) -> str:
    """Do what the pressed button says. Gives the query that brings the keyboard's focus back to it."""
    for name, action in ACTIONS.items():
        if name in request.POST:
            slot = edit.assessment.slots.filter(pk=small_number(request.POST[name])).first()
            if slot is None:
                raise Refused("That question has already been removed.")
            action(edit, slot)
            if name in ("up", "down"):
                return f"?{name}={slot.pk}"
    return ""


@for_staff
def builder(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    everything = list(assessment.slots.prefetch_related("exercises"))
    slots = [slot for slot in everything if not slot.is_removed]
    form = PointsForm(posted(request), slots)
    if form.is_bound:
        require_instructor(seat_of(request))
    if form.is_valid():
        with refusals_in(form):
            with editing(assessment, account_of(request), form.cleaned_data["reason"]) as edit:
                building.set_points(edit, form.typed())
                focus = press(request, edit)
            if not focus:
                messages.success(request, "The questions are saved.")
            return redirect(assessment.staff_url + focus)
    notes = notes_on(assessment, [exercise for slot in slots for exercise in slot.exercises.all()])
    is_started = assessment.students_sittings.exists()
    rows = [
        {
            "slot": slot,
            "name": building.name_of(slot),
            "exercises": slot.exercises.all(),
            "points": form.field_of(slot),
            "notes": distinct([notes[exercise] for exercise in slot.exercises.all()]),
        }
        for slot in slots
    ]
    context = {
        "form": form,
        "rows": rows,
        "removed": [(slot, building.name_of(slot)) for slot in everything if slot.is_removed and is_started],
        "notes": distinct(notes.values()),
        "hedge": HEDGE if allows_hedging(assessment) else "",
        "is_started": is_started,
        "unclaimed": unclaimed_in(course).count(),
    }
    return render(request, "assessments/staff/builder.html", about(assessment, "questions") | context)


def ticked_in(request: HttpRequest) -> list[int]:
    return [small_number(text) for text in request.POST.getlist("exercise")]


def chosen(request: HttpRequest, assessment: Assessment, search: Search) -> list[Exercise]:
    if "all" not in request.POST:
        return list(search.standing.filter(pk__in=ticked_in(request)))
    if len(search.found) > building.LARGEST_POOL:
        raise Refused(f"At most {building.LARGEST_POOL} can be added at once. Narrow the search.")
    found = notes_on(assessment, list(search.standing.filter(pk__in=search.found)))
    present = set(exercises_in(assessment))
    return [
        each for each, notes in found.items() if each not in present and not any(n.is_refusal for n in notes)
    ]


def pick_in(request: HttpRequest, pick: int) -> int | None:
    if "as-pool" in request.POST:
        return pick
    if pick > 1:  # Enter in that box presses the other button.
        raise Refused(
            f"To deal each student {pick}, press Add as one pool. To give them all, empty that box."
        )
    return None


@for_instructors
def add(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    search, form = Search(request, course), AddForm(posted(request))
    pool = slot_in(assessment, request.GET["pool"], is_removed=False) if request.GET.get("pool") else None
    if form.is_valid():
        values = form.cleaned_data
        with refusals_in(form):
            with editing(assessment, account_of(request), values["reason"]) as edit:
                exercises = chosen(request, assessment, search)
                if pool:
                    building.add_to_pool(edit, slot_in(assessment, pool.pk, is_removed=False), exercises)
                else:
                    building.add(edit, exercises, values["points"], pick_in(request, values["pick"] or 1))
            messages.success(request, f"Added {counted(len(exercises), 'exercise')}.")
            return redirect(assessment.staff_url)
    page = Paginator(search.found, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = (
        search.standing.filter(pk__in=page.object_list).select_related("lesson").order_by("position", "id")
    )
    notes, present = notes_on(assessment, list(shown)), set(exercises_in(assessment))
    context = {
        "form": form,
        "search": search,
        "page": page,
        "pool": pool,
        "pool_name": building.name_of(pool) if pool else "",
        "rows": [
            (each, notes[each], each in present, any(n.is_refusal for n in notes[each])) for each in notes
        ],
        "ticked": ticked_in(request),
        "notes": distinct(notes.values()),
        "is_started": assessment.students_sittings.exists(),
    }
    return render(request, "assessments/staff/add.html", about(assessment, "questions") | context)


@for_staff
def pool(request: HttpRequest, course: Course, number: int, slot_number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    slot = slot_in(assessment, slot_number, is_removed=False)
    form = PoolForm(posted(request), initial={"pick": slot.pick})
    if form.is_bound:
        require_instructor(seat_of(request))
    if form.is_valid():
        with refusals_in(form):
            with editing(assessment, account_of(request)) as edit:
                slot = slot_in(assessment, slot_number, is_removed=False)
                taken_out = list(slot.exercises.filter(pk__in=ticked_in(request)))
                building.change_pool(edit, slot, form.cleaned_data["pick"], taken_out)
            messages.success(request, "The pool is saved.")
            return redirect(assessment.staff_url)
    notes = notes_on(assessment, list(slot.exercises.all()))
    context = {
        "form": form,
        "slot": slot,
        "rows": list(notes.items()),
        "ticked": ticked_in(request),
        "notes": distinct(notes.values()),
        "may_change": seat_of(request).is_instructor and not assessment.students_sittings.exists(),
    }
    return render(request, "assessments/staff/pool.html", about(assessment, "questions") | context)
