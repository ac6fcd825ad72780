"""One student's paper, and what staff can do to their sitting."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from courseapp.accounts.guests import account_of
from courseapp.assessments.cards import Paper
from courseapp.assessments.models import Sitting, sittings
from courseapp.assessments.staff import sittings as changing
from courseapp.assessments.staff.editing import editing
from courseapp.assessments.staff.extension_views import caution_for
from courseapp.assessments.staff.forms import ReopenForm
from courseapp.assessments.staff.views import about
from courseapp.attempts.outcomes import EVERYTHING
from courseapp.courses.access import for_staff, require_instructor
from courseapp.courses.models import Course
from courseapp.forms import ReasonForm, form_page, posted, refusals_in
from courseapp.people.seats import seat_of


def sitting_in(course: Course, number: int) -> Sitting:
    return get_object_or_404(sittings(), assessment__course=course, pk=number)


@for_staff
def paper(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    sitting = sitting_in(course, number)
    whole, sent = Paper(sitting, {}, EVERYTHING), defaultdict(list)
    for submission in (
        sitting.submissions.defer("response").select_related("exercise").order_by("received_at", "id")
    ):
        sent[submission.attempt_id].append((submission, whole.terms.days_late(submission.received_at)))
    questions = [(card, sent.pop(card.attempt.pk, [])) for card in whole.cards if card.attempt]
    context = {
        "sitting": sitting,
        "paper": whole,
        "questions": questions,
        "uncounted": [submission for some in sent.values() for submission, _ in some],
        "mark": sitting.assessment.column.marks.filter(enrolment=sitting.enrolment).first(),
        "others": sitting.assessment.sittings.filter(enrolment=sitting.enrolment).exclude(pk=sitting.pk),
        "is_own": sitting.enrolment == seat_of(request).place,
        "for_staff": True,
    }
    return render(request, "assessments/staff/sitting.html", about(sitting.assessment, "class") | context)


@for_staff
def reopen(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    sitting = sitting_in(course, number)
    # Handing in submits every draft, which may have used the only attempt.
    is_stuck = bool(sitting.handed_in_at and sitting.assessment.attempts == 1)
    form = ReopenForm(posted(request), initial={"with_attempt": is_stuck})
    if form.is_valid():
        values = form.cleaned_data
        with refusals_in(form):
            with editing(sitting.assessment, account_of(request), values["reason"]) as edit:
                changing.reopen(edit, sitting, values["minutes"], values["with_attempt"])
            messages.success(request, "It is open again, and its clock is running. Tell the student.")
            return redirect(sitting.staff_url)
    introduction = (
        "Work in these minutes counts as sent at the time that they stopped. If they handed in with more "
        f"time than this left, they get that back. {caution_for(sitting.assessment, sitting)}"
    )
    title = f"Reopen {sitting.assessment.title} for {sitting.enrolment.name}"
    return form_page(
        request,
        form,
        title,
        "Reopen it",
        introduction=introduction,
        back=sitting.staff_url,
        **about(sitting.assessment),
    )


@for_staff
def set_aside(request: HttpRequest, course: Course, number: int, is_set_aside: bool) -> HttpResponse:
    sitting, seat = sitting_in(course, number), seat_of(request)
    is_own, name = sitting.enrolment == seat.place, sitting.enrolment.name
    if not is_own:
        require_instructor(seat)
    form = (forms.Form if is_own else ReasonForm)(posted(request))
    if form.is_valid():
        with refusals_in(form):
            reason = form.cleaned_data.get("reason", "")
            with editing(sitting.assessment, account_of(request), reason) as edit:
                changing.set_aside(edit, sitting, is_set_aside)
            return redirect(sitting.assessment if is_own else sitting.staff_url)
    if is_set_aside:
        title, button = f"Set aside {name}'s sitting?", "Set it aside"
        introduction = (
            "It is kept, but no longer counts. They can start again, with a new clock and a new deal, if it "
            "is still open for them. If it has closed, give them an extension too."
        )
    else:
        title, button, introduction = f"Bring back {name}'s sitting?", "Bring it back", "It will count again."
    return form_page(
        request,
        form,
        title,
        button,
        introduction=introduction,
        back=sitting.staff_url,
        **about(sitting.assessment),
    )
