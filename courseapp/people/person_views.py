"""One person's page, and the forms that change their place."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from courseapp.accounts.administration import link_page
from courseapp.accounts.guests import account_of
from courseapp.accounts.links import in_full
from courseapp.accounts.passwords import hand_out_link, why_no_link
from courseapp.courses.access import for_instructors, for_staff
from courseapp.courses.models import Course
from courseapp.forms import ReasonForm, form_page, posted, refusals_in
from courseapp.people import merging
from courseapp.people.editing import add_student, change_place, set_dropped
from courseapp.people.forms import IdentityForm, NewStudentForm, PlaceForm
from courseapp.people.invitations import invitations_to
from courseapp.people.latecomers import missed_by
from courseapp.people.models import Enrolment, Role
from courseapp.people.pairing import unclaimed_in
from courseapp.people.seats import seat_of, take_seat

CHANGES_ON_A_PAGE = 50


def place_in(course: Course, number: int) -> Enrolment:
    return get_object_or_404(course.enrolments, pk=number)


def acting_form(
    request: HttpRequest, form: Form, act: Callable[[dict[str, Any]], HttpResponse], **page: Any
) -> HttpResponse:
    """If the act is refused, the form comes back filled in, with the reason."""
    if form.is_valid():
        with refusals_in(form):
            return act(dict(form.cleaned_data))
    return form_page(request, form, course=seat_of(request).course, tab="people", back="./", **page)


def back_to(request: HttpRequest, place: Enrolment, message: str) -> HttpResponse:
    """An instructor who has stepped down can no longer see the page that they came from."""
    messages.success(request, message)
    return redirect(place if take_seat(request, place.course).is_staff else "home")


@for_staff
def person(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = place_in(course, number)
    changes = place.changes.select_related("author", "about").order_by("-id")
    context: dict[str, Any] = {
        "course": course,
        "place": place,
        "missed": missed_by(place) if place.role == Role.STUDENT and not place.dropped_at else [],
        "page": Paginator(changes, CHANGES_ON_A_PAGE).get_page(request.GET.get("page")),
        "sends_mail": settings.SENDS_MAIL,
        "tab": "people",
    }
    if seat_of(request).is_instructor and place.user:
        context["why_no_link"] = why_no_link(account_of(request), place.user)
    elif seat_of(request).is_instructor:
        for invitation in invitations_to(course, unclaimed_in(course).filter(pk=place.pk)):
            context |= {"invitation": invitation, "link": in_full(request, invitation.get_absolute_url())}
    return render(request, "people/person.html", context)


@for_instructors
def add(request: HttpRequest, course: Course) -> HttpResponse:
    def act(values: dict[str, Any]) -> HttpResponse:
        return redirect(add_student(course, values, account_of(request)))

    form, introduction = NewStudentForm(posted(request)), "They get a place, and a link that claims it."
    return acting_form(request, form, act, title="Add a student", button="Add", introduction=introduction)


def change(request: HttpRequest, place: Enrolment, kind: type[Form], title: str) -> HttpResponse:
    def act(values: dict[str, Any]) -> HttpResponse:
        reason = values.pop("reason", "")
        what = change_place(place, values, account_of(request), reason)
        return back_to(request, place, what or "Nothing has changed.")

    return acting_form(request, kind(posted(request), initial=vars(place)), act, title=title, button="Save")


@for_instructors
def edit(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = place_in(course, number)
    return change(request, place, PlaceForm, f"Role and terms of {place}")


@for_instructors
def identify(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = place_in(course, number)
    return change(request, place, IdentityForm, f"Name and ids of {place}")


@for_instructors
def drop(request: HttpRequest, course: Course, number: int, is_dropped: bool) -> HttpResponse:
    place = place_in(course, number)

    def act(values: dict[str, Any]) -> HttpResponse:
        set_dropped(place, is_dropped, account_of(request), values["reason"])
        return back_to(request, place, f"{place} is {'dropped' if is_dropped else 'restored'}.")

    verb, introduction = "Restore", "They come back with all their work and marks."
    if is_dropped:
        verb = "Drop"
        introduction = "They leave the gradebook and cannot rejoin by a link. Their work and marks are kept."
    form = ReasonForm(posted(request))
    return acting_form(request, form, act, title=f"{verb} {place}", button=verb, introduction=introduction)


@for_instructors
def separate(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = place_in(course, number)

    def act(values: dict[str, Any]) -> HttpResponse:
        rostered = merging.separate(place, account_of(request), values["reason"])
        return back_to(request, rostered, "The place is unclaimed again, and has a new invitation link.")

    introduction = (
        f"For when the account is not that of {place}. It stays in the course under its own name, with its "
        "sittings, their marks and its extensions. The roster's ids and the marks for work on paper go to "
        "an unclaimed place. Both keep any extra time and late days."
    )
    title, form = f"Separate the account from {place}", ReasonForm(posted(request))
    return acting_form(request, form, act, title=title, button="Separate", introduction=introduction)


@for_instructors
def password_link(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = get_object_or_404(course.enrolments.exclude(user=None), pk=number)

    def act(values: dict[str, Any]) -> HttpResponse:
        assert place.user
        path = hand_out_link(place.user, account_of(request), values["reason"])
        return link_page(request, title, path, "./", course=course, tab="people")

    title, form = f"A password link for {place}", ReasonForm(posted(request))
    introduction = "Whoever has the link can take the account, so be sure who is asking."
    return acting_form(request, form, act, title=title, button="Make the link", introduction=introduction)
