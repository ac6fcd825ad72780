"""Release an assessment's results, or take them back."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from courseapp.accounts.guests import account_of
from courseapp.assessments.models import Assessment
from courseapp.assessments.staff import editing
from courseapp.assessments.staff.views import about, assessment_in
from courseapp.attempts.models import PENDING_STATUSES, Submission
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted
from courseapp.regrading.outdated import not_regraded


@for_instructors
def release(request: HttpRequest, course: Course, number: int, is_released: bool) -> HttpResponse:
    assessment, form = assessment_in(course, number), forms.Form(posted(request))
    back = f"{assessment.staff_url}class/"
    if form.is_valid():
        with editing.editing(assessment, account_of(request)) as edit:
            editing.release(edit, is_released)
        messages.success(request, f"The results are {'released' if is_released else 'taken back'}.")
        return redirect(back)
    button, context = "Take back the results", about(assessment)
    if is_released:
        button = "Release the results"
        context |= {
            "is_releasing": True,
            "pending": pending_in(assessment),
            "not_regraded": not_regraded(course, [assessment.pk]),
        }
    title, template = f"{button} of {assessment.title}?", "assessments/staff/release.html"
    return form_page(request, form, title, button, template=template, back=back, **context)


def pending_in(assessment: Assessment) -> int:
    counting = assessment.students_sittings.filter(is_set_aside=False, enrolment__dropped_at=None)
    sent = Submission.objects.filter(sitting__in=counting, attempt__slot__is_removed=False)
    return sent.filter(status__in=PENDING_STATUSES).count()
