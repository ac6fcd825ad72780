"""The instructor's page about a course's links to an LMS."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted
from courseapp.lti.items import name_of
from courseapp.lti.marks import EMPTY, EXCUSED, UNKNOWN
from courseapp.lti.models import LineItem, LmsCourse, Platform, troubled_in
from courseapp.lti.rosters import start_sync
from courseapp.lti.sending import retry_all
from courseapp.people.models import IN_CLASS
from courseapp.tables import sort_in

PAGE_SIZE = 50
MOST_NAMED = 10
ORDERS = {"student": "member__enrolment__name", "work": "line_item__assessment__title", "problem": "problem"}


@for_instructors
def overview(request: HttpRequest, course: Course) -> HttpResponse:
    is_there = Q(passbacks__wanted=F("passbacks__sent")) & ~Q(passbacks__sent__in=[EMPTY, UNKNOWN, EXCUSED])
    columns = LineItem.objects.filter(lms_course__course=course).annotate(
        sent=Count("passbacks", filter=is_there),
        waiting=Count("passbacks__due_at"),
        refused=Count("passbacks", filter=Q(passbacks__due_at=None, passbacks__problem__gt="")),
        excused=Count("passbacks", filter=Q(passbacks__wanted=EXCUSED)),
    )
    sort = sort_in(request, ORDERS, "work")
    troubled = troubled_in(course).select_related("member__enrolment", "line_item__assessment")
    unknown = course.enrolments.filter(IN_CLASS, lms_members=None).order_by("name", "id")
    context = {
        "course": course,
        "links": course.lms_courses.select_related("platform").order_by("id"),
        "columns": columns.select_related("assessment", "lms_course").order_by("assessment__due_at", "id"),
        "page": Paginator(
            troubled.order_by("-" * sort.is_descending + ORDERS[sort.key], "id"), PAGE_SIZE
        ).get_page(request.GET.get("page")),
        "unknown": Paginator(unknown, MOST_NAMED).page(1),
        "platforms": Platform.objects.filter(is_enabled=True).order_by("name"),
        "sort": sort,
        "tab": "people",
    }
    return render(request, "lti/course.html", context)


@require_POST
@for_instructors
def sync(request: HttpRequest, course: Course) -> HttpResponse:
    if not course.lms_courses.exists():
        raise Http404
    return redirect(start_sync(course, account_of(request), drop_many="drop" in request.POST))


@require_POST
@for_instructors
def retry(request: HttpRequest, course: Course) -> HttpResponse:
    retry_all(course)
    messages.success(request, "They will be sent again within a minute. Any that fail will be listed here.")
    return redirect("lms", course.slug)


@require_POST
@for_instructors
@transaction.atomic
def forget(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    """With any choice of it for a link, which may have been the mistake."""
    column = get_object_or_404(LineItem, pk=number, lms_course__course=course)
    what = f"Forgot the column for {column.assessment} in {column.lms_course}."
    course.changes.create(author=account_of(request), what=what)
    column.delete()
    lms_course = LmsCourse.objects.select_for_update(no_key=True).get(pk=column.lms_course_id)
    name = name_of(column.assessment)
    lms_course.chosen = {link: item for link, item in lms_course.chosen.items() if item != name}
    lms_course.save(update_fields=["chosen"])
    messages.success(
        request, f"{what} If it is still there, its next launch finds it, and every mark is sent again."
    )
    return redirect("lms", course.slug)


@for_instructors
def unlink(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    lms_course, form = get_object_or_404(course.lms_courses, pk=number), forms.Form(posted(request))
    if not form.is_valid():
        introduction = (
            "Its links stop working, and no more marks are sent. People keep their places, roles and work."
        )
        more = {"introduction": introduction, "course": course, "tab": "people", "back": "../"}
        return form_page(request, form, f"Unlink {lms_course}", "Unlink", **more)
    with transaction.atomic():
        course.changes.create(author=account_of(request), what=f"Unlinked the course from {lms_course}.")
        lms_course.delete()
    return redirect("lms", course.slug)
