"""Fetch and authorise together, so that a view cannot have the one without the other."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse

from courseapp.accounts.guests import signed_in
from courseapp.accounts.models import User
from courseapp.courses.models import Course
from courseapp.people.seats import Seat, take_seat
from courseapp.prepared import Prepared
from courseapp.refusals import Refused, from_script

Rest = ParamSpec("Rest")
CourseView = Callable[Concatenate[HttpRequest, Course, Rest], HttpResponse]

NOT_SIGNED_IN = "You need to be signed in for this. What you typed is kept on this device."
NOT_ENROLLED = "You are not in this course. Its instructor can give you a link to join it."


@Prepared
def course_called(slug: str) -> Iterable[Course]:
    return Course.objects.filter(slug=slug)


def courses_for(user: User | None) -> tuple[list[Course], dict[int, str]]:
    """Those that they may read, and by course their role in any that they are in."""
    roles = dict(user.enrolments.filter(dropped_at=None).values_list("course", "role")) if user else {}
    courses = list(Course.objects.filter(Q(admits_guests=True) | Q(pk__in=roles)).defer("content"))
    courses.sort(key=lambda course: -course.pk)  # This term's comes before last term's.
    return courses, roles


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not from_script(request):
        return redirect_to_login(request.get_full_path())
    raise Refused(NOT_SIGNED_IN, 401, sign_in=True)


def not_yours(request: HttpRequest) -> HttpResponse:
    """For work that is missing or someone else's. It may be the visitor's, if a sign-in has expired."""
    if signed_in(request):
        raise Http404
    return ask_to_sign_in(request)


def require_reader(seat: Seat) -> None:
    if not seat.may_read:
        raise Refused(NOT_ENROLLED, 403)


def readers_seat(request: HttpRequest, course: Course) -> Seat:
    """For a view that finds its course from a piece of work, and not from its address."""
    seat = take_seat(request, course)
    if not seat.may_read and not signed_in(request):
        raise Refused(NOT_SIGNED_IN, 401, sign_in=True)
    require_reader(seat)
    return seat


def require_member(seat: Seat) -> None:
    if not seat.enrolment:
        raise Refused(NOT_ENROLLED, 403)


def require_staff(seat: Seat) -> None:
    if seat.is_previewing:
        raise Refused("This page is for staff, and you are viewing the course as a student.", 403)
    if not seat.is_staff:
        raise Http404


def require_instructor(seat: Seat) -> None:
    require_staff(seat)
    if not seat.is_instructor:
        raise Refused("Only an instructor of the course can do this.", 403)


def guarded(view: CourseView[Rest], require: Callable[[Seat], None]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, course: str, *arguments: Any, **options: Any) -> HttpResponse:
        found = course_called.or_404(course)
        try:
            require(take_seat(request, found))
        except (Refused, Http404):
            if signed_in(request):
                raise
            return ask_to_sign_in(request)
        return view(request, found, *arguments, **options)

    return checked


def for_readers(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    return guarded(view, require_reader)


def for_members(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    return guarded(view, require_member)


def for_staff(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    return guarded(view, require_staff)


def for_instructors(view: CourseView[Rest]) -> Callable[..., HttpResponse]:
    return guarded(view, require_instructor)
