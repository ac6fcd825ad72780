"""The list of courses, and a course's own pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.accounts.guests import owner_mark, reader, signed_in
from courseapp.assessments.agenda import published_agenda
from courseapp.courses.access import courses_for, for_readers
from courseapp.courses.contents import course_in
from courseapp.courses.models import Course
from courseapp.courses.outline import outline_of
from courseapp.people.models import Role
from courseapp.people.seats import seat_of
from courseapp.queue.health import trouble
from exercises.lesson_html import slug_of


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    courses, roles = courses_for(user)
    if len(courses) == 1 and not (user and user.is_instructor):
        return redirect(courses[0])
    context = {
        "mine": [(course, Role(roles[course.pk]).label) for course in courses if course.pk in roles],
        "open": [course for course in courses if course.pk not in roles],
        "trouble": None if courses else trouble(),
    }
    return render(request, "courses/home.html", context)


@for_readers
def course_page(request: HttpRequest, course: Course) -> HttpResponse:
    seat = seat_of(request)
    agenda = published_agenda(seat.place) if seat.role == Role.STUDENT else []
    context = {
        "course": course,
        "outline": outline_of(course, reader(request)),
        "current": [entry for entry in agenda if entry.is_current],
        "introduction": course_in(course.content).introduction,
        "owner": owner_mark(request),
        "tab": "lessons",
    }
    return render(request, "courses/course.html", context)


@for_readers
def glossary(request: HttpRequest, course: Course) -> HttpResponse:
    terms = sorted(
        (slug_of(term), term, meaning) for term, meaning in course_in(course.content).glossary.items()
    )
    return render(request, "courses/glossary.html", {"course": course, "terms": terms, "tab": "glossary"})
