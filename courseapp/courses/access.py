"""Fetch and authorise together, so that a view cannot have the one without the other."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from courseapp.accounts.guests import signed_in
from courseapp.accounts.models import User
from courseapp.courses.models import Course, Enrolment
from courseapp.refusals import Refused, from_script

Rest = ParamSpec("Rest")
CourseView = Callable[Concatenate[HttpRequest, Course, Rest], HttpResponse]


def is_staff(request: HttpRequest) -> bool:
    user = signed_in(request)
    return user is not None and user.is_instructor


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not from_script(request):
        return redirect_to_login(request.get_full_path())
    raise Refused(
        "You need to be signed in for this. What you typed is kept on this device.", 401, sign_in=True
    )


def not_yours(request: HttpRequest) -> HttpResponse:
    """For work that is missing or someone else's. It may be the visitor's, if a sign-in has expired."""
    if signed_in(request):
        raise Http404
    return ask_to_sign_in(request)


def may_read(request: HttpRequest, course: Course) -> bool:
    return course.admits_guests or signed_in(request) is not None


def for_readers(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, course: str, *arguments: Any, **options: Any) -> HttpResponse:
        found = get_object_or_404(Course, slug=course)
        if not may_read(request, found):
            return ask_to_sign_in(request)
        return view(request, found, *arguments, **options)

    return checked


def for_staff(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, course: str, *arguments: Any, **options: Any) -> HttpResponse:
        if not signed_in(request):
            return ask_to_sign_in(request)
        if not is_staff(request):
            raise Http404
        return view(request, get_object_or_404(Course, slug=course), *arguments, **options)

    return checked


def enrol(user: User | None, course: Course) -> None:
    if user:
        Enrolment.objects.get_or_create(student=user, course=course)
