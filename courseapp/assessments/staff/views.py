"""The list of assessments, and what is done to one as a whole."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of
from courseapp.assessments.late_days import NEVER
from courseapp.assessments.models import Assessment, Kind
from courseapp.assessments.staff import editing
from courseapp.assessments.staff.progress import awaiting_markers, turnout
from courseapp.assessments.staff.settings import SettingsForm
from courseapp.courses.access import for_instructors, for_staff
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted, refusals_in
from courseapp.people.models import IN_CLASS
from courseapp.refusals import Refused
from courseapp.tables import sort_in


def assessment_in(course: Course, number: int) -> Assessment:
    return get_object_or_404(course.assessments.select_related("column__category"), pk=number)


def about(assessment: Assessment, part: str = "") -> dict[str, Any]:
    """What every staff page of an assessment is given."""
    return {"course": assessment.course, "assessment": assessment, "tab": "assessments", "part": part}


@for_staff
def assessments(request: HttpRequest, course: Course) -> HttpResponse:
    counts, to_mark = turnout(course), awaiting_markers(course)
    rows = [
        (each, *counts.get(each.pk, (0, 0)), to_mark.get(each.pk))
        for each in course.assessments.select_related("column")
    ]
    keys: dict[str, Any] = {
        "title": lambda row: row[0].title.casefold(),
        "state": lambda row: row[0].state,
        "opens": lambda row: row[0].opens_at or NEVER,
        "due": lambda row: row[0].due_at or NEVER,
        "points": lambda row: row[0].column.possible,
        "started": lambda row: row[1],
        "finished": lambda row: row[2],
    }
    sort = sort_in(request, keys, "due")
    rows.sort(key=keys[sort.key], reverse=sort.is_descending)
    context = {
        "course": course,
        "rows": rows,
        "sort": sort,
        "students": course.enrolments.filter(IN_CLASS).count(),
    }
    return render(request, "assessments/staff/list.html", context | {"tab": "assessments"})


@for_instructors
def new(request: HttpRequest, course: Course, kind: str) -> HttpResponse:
    if kind not in editing.PRESETS:
        raise Http404
    assessment = Assessment(course=course, kind=kind, **editing.PRESETS[kind])
    form = SettingsForm(posted(request), assessment)
    if form.is_valid():
        form.create(account_of(request))
        return redirect(assessment.staff_url)
    context = about(assessment) | {"form": form, "title": f"New {Kind(kind).label.lower()}"}
    return render(request, "assessments/staff/settings.html", context)


@for_instructors
def settings(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    form = SettingsForm(posted(request), assessment)
    if form.is_valid():
        with refusals_in(form):
            reason = form.cleaned_data.get("reason", "")
            with editing.editing(assessment, account_of(request), reason) as edit:
                form.update(edit)
            messages.success(request, "The settings are saved.")
            return redirect(assessment.staff_url)
    return render(request, "assessments/staff/settings.html", about(assessment, "settings") | {"form": form})


@require_POST
@for_instructors
def publish(request: HttpRequest, course: Course, number: int, is_published: bool) -> HttpResponse:
    assessment = assessment_in(course, number)
    try:
        with editing.editing(assessment, account_of(request)) as edit:
            (editing.publish if is_published else editing.unpublish)(edit)
        messages.success(
            request, "Published. Students can see it." if is_published else "It is a draft again."
        )
    except Refused as refused:
        messages.error(request, f"Nothing was changed. {refused}".replace("`", ""))
    return redirect(assessment.staff_url)


@require_POST
@for_instructors
def duplicate(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    with editing.editing(assessment_in(course, number), account_of(request)) as edit:
        copy = editing.duplicate(edit)
    messages.success(request, "This is the copy, as a draft. Check its title and dates.")
    return redirect(f"{copy.staff_url}settings/")


@for_instructors
def delete(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment, form = assessment_in(course, number), forms.Form(posted(request))
    if form.is_valid():
        with refusals_in(form):
            with editing.editing(assessment, account_of(request)) as edit:
                editing.delete(edit)
            messages.success(request, f"{assessment.title} is deleted.")
            return redirect("assessments", course.slug)
    introduction = (
        "Its settings, its extensions and its column in the gradebook go for good. Its exercises stay."
    )
    return form_page(
        request,
        form,
        f"Delete {assessment.title}?",
        "Delete it",
        introduction=introduction,
        back=assessment.staff_url,
        **about(assessment),
    )
