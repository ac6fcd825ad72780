"""The forms that give a student, or a section, their own terms."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from courseapp.accounts.guests import account_of
from courseapp.assessments.models import Assessment, Sitting
from courseapp.assessments.release import disclosure_for
from courseapp.assessments.sittings import sitting_of
from courseapp.assessments.staff import extending
from courseapp.assessments.staff.editing import editing
from courseapp.assessments.staff.forms import ExtensionForm
from courseapp.assessments.staff.views import about, assessment_in
from courseapp.assessments.terms import terms_for
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted, refusals_in
from courseapp.gradebook.students import sections_of
from courseapp.people.models import IN_CLASS, Role
from grading.text import counted


def caution_for(assessment: Assessment, sitting: Sitting | None) -> str:
    """A caution for staff who are about to give more time."""
    shown = disclosure_for(assessment, sitting)
    is_finished = sitting is not None and not sitting.is_open
    if shown.solutions and (is_finished or assessment.is_over or assessment.released_at):
        return "The solutions have been shown, so whoever gets more time may know them."
    return "This student has been shown their marks." if shown.marks and is_finished else ""


@for_staff
def extend_student(request: HttpRequest, course: Course, number: int, place: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    student = get_object_or_404(course.enrolments, pk=place, role=Role.STUDENT)
    own = extending.values_of(assessment.extensions.filter(enrolment=student).first())
    form, sitting = ExtensionForm(posted(request), assessment, initial=own), sitting_of(student, assessment)
    if form.is_valid():
        with refusals_in(form):
            with editing(assessment, account_of(request), form.cleaned_data["reason"]) as edit:
                changed = extending.extend(edit, [student], form.cleaned_data, replaces=True)
            messages.success(
                request, f"{student.name}'s terms are {'changed' if changed else 'as they were'}."
            )
            return redirect(f"{assessment.staff_url}class/")
    context = {
        "terms": terms_for(assessment, student),
        "student": student,
        "sitting": sitting,
        "caution": caution_for(assessment, sitting),
        "back": f"{assessment.staff_url}class/",
    }
    return form_page(
        request,
        form,
        f"Extension for {student.name}",
        "Save the extension",
        template="assessments/staff/extension.html",
        **context,
        **about(assessment),
    )


@for_staff
def extend_section(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    form = ExtensionForm(posted(request), assessment, sections_of(course))
    back = f"{assessment.staff_url}class/"
    if form.is_valid():
        values = form.cleaned_data
        with refusals_in(form):
            with editing(assessment, account_of(request), values["reason"]) as edit:
                students = course.enrolments.filter(IN_CLASS, section=values["section"])
                changed = extending.extend(edit, students, values, values["replaces"])
            messages.success(request, f"The terms are changed for {counted(changed, 'student')}.")
            return redirect(back)
    context = {"back": back, "caution": caution_for(assessment, None)}
    return form_page(
        request,
        form,
        "Extension for a section",
        "Save the extension",
        template="assessments/staff/extension.html",
        **context,
        **about(assessment),
    )
