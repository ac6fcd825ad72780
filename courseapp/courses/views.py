from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark, reader, signed_in, writer
from courseapp.accounts.models import User
from courseapp.accounts.rates import address_of
from courseapp.assessments.agenda import published_agenda
from courseapp.attempts.cards import cards_for
from courseapp.attempts.receiving import receive_run
from courseapp.attempts.results import run_result
from courseapp.courses.access import for_readers
from courseapp.courses.contents import course_in, page_of
from courseapp.courses.figures import figure_html, frame_response
from courseapp.courses.models import Course, Finish, Lesson
from courseapp.courses.outline import outline_of
from courseapp.courses.questions import questions_by_anchor
from courseapp.people.enrolling import admit_visitor
from courseapp.people.models import Role
from courseapp.people.seats import seat_of
from courseapp.queue.health import trouble
from exercises.lesson_html import slug_of


def lesson_in(course: Course, slug: str) -> Lesson:
    return get_object_or_404(course.lessons, slug=slug, retired=False)


def courses_for(user: User | None) -> tuple[list[Course], dict[int, str]]:
    """Those that they may read, and by course their role in any that they are in."""
    roles = dict(user.enrolments.filter(dropped_at=None).values_list("course", "role")) if user else {}
    courses = list(Course.objects.filter(Q(admits_guests=True) | Q(pk__in=roles)).defer("content"))
    courses.sort(key=lambda course: -course.pk)  # This term's comes before last term's.
    return courses, roles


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


@for_readers
def lesson_page(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    lessons = list(course.lessons.filter(retired=False))
    place = next((place for place, lesson in enumerate(lessons) if lesson.slug == slug), None)
    if place is None:
        raise Http404
    lesson, student, seat = lessons[place], reader(request), seat_of(request)
    page, url = page_of(lesson), lesson.get_absolute_url()
    cards = cards_for(seat, student, list(course.exercises.filter(lesson=lesson, retired=False)))
    questions = questions_by_anchor(lesson, signed_in(request), is_staff=seat.is_staff)
    items: list[tuple[str, Any, Any]] = []
    for block in page.blocks:
        if block.kind == "exercise":
            if block.name in cards:  # Not if the course was published again between the queries above.
                items.append((block.kind, block, cards[block.name]))
        elif block.kind == "figure":
            figure = page.lesson.figures[int(block.name)]
            items.append(
                (block.kind, block, figure_html(figure, f"{url}figures/{block.name}", lesson.digest))
            )
        elif block.kind == "working":
            items.append((block.kind, block, page.lesson.workings[block.name]))
        else:
            items.append((block.kind, block, questions.pop(block.name, None)))
    context = {
        "course": course,
        "lesson": lesson,
        "lesson_url": url,
        "items": items,
        "sections": [block for block in page.blocks if block.html.startswith("<h2")],
        "exercise_count": len(cards),
        "stray_questions": [question for thread in questions.values() for question in thread],
        "finished": student and Finish.objects.filter(student=student, lesson=lesson).exists(),
        "previous": lessons[place - 1] if place else None,
        "following": lessons[place + 1] if place + 1 < len(lessons) else None,
        "owner": owner_mark(request),
        "tab": "lessons",
    }
    return render(request, "courses/lesson.html", context)


@require_POST
@for_readers
def finish(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    lesson, student = lesson_in(course, slug), writer(request)
    admit_visitor(student, course)
    if "undo" in request.POST:
        Finish.objects.filter(student=student, lesson=lesson).delete()
        return redirect(f"{lesson.get_absolute_url()}#the-end")
    Finish.objects.get_or_create(student=student, lesson=lesson)
    following = course.lessons.filter(retired=False, position__gt=lesson.position).first()
    return redirect(following) if following else redirect("progress", course.slug)


@for_readers
def lesson_frame(request: HttpRequest, course: Course, slug: str, number: int) -> HttpResponse:
    figures = page_of(lesson_in(course, slug)).lesson.figures
    if number >= len(figures):
        raise Http404
    return frame_response(request, figures[number])


@require_POST
@for_readers
def run_working(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    source = request.POST.get("answer", "")
    run = receive_run(writer(request), address_of(request), source, lesson=lesson_in(course, slug))
    return run_result(request, run)
