from typing import Any

from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from courseapp.accounts.guests import account_of, signed_in
from courseapp.catalogue.adjusting import change_settings
from courseapp.catalogue.deleting import delete_course, why_it_stays
from courseapp.catalogue.forms import TAKEN, DeleteForm, SettingsForm, StartForm
from courseapp.catalogue.starting import start_course
from courseapp.courses.access import ask_to_sign_in, for_instructors
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted, refusals_in
from courseapp.people.models import IN_CLASS
from courseapp.refusals import Refused


def start(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if user is None:
        return ask_to_sign_in(request)
    if not user.is_instructor:
        raise Refused("Your account may not start courses. The site's administrator can allow it.", 403)
    form = StartForm(user, posted(request), request.GET.get("from", ""))
    if form.is_valid():
        try:
            return redirect(start_course(user, **form.cleaned_data))
        except IntegrityError:
            form.add_error("slug", TAKEN)
    return form_page(request, form, "Start a course", "Start the course", template="catalogue/start.html")


@for_instructors
def course_settings(request: HttpRequest, course: Course) -> HttpResponse:
    form = SettingsForm(posted(request), course)
    if form.is_valid():
        task = change_settings(course, account_of(request), **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect(task or request.path)
    page: dict[str, Any] = {"template": "catalogue/settings.html", "course": course, "tab": "settings"}
    return form_page(request, form, "Settings", "Save", **page)


@for_instructors
def delete(request: HttpRequest, course: Course) -> HttpResponse:
    form = DeleteForm(posted(request), course)
    if form.is_valid():
        with refusals_in(form):
            delete_course(course, account_of(request))
            messages.success(request, f"{course.title} is deleted, and its address is free again.")
            return redirect("home")
    page: dict[str, Any] = {
        "template": "catalogue/delete.html",
        "course": course,
        "tab": "settings",
        "cause": why_it_stays(course),
        "students": course.enrolments.filter(IN_CLASS).count(),
    }
    return form_page(request, form, f"Delete {course.title}?", "Delete it for good", **page)
