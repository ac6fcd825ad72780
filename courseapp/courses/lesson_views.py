"""A lesson's page, and what it can do."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark, reader, signed_in, writer
from courseapp.accounts.rates import address_of
from courseapp.attempts.cards import PLAIN_CARD, Card
from courseapp.attempts.receiving import receive_run
from courseapp.attempts.results import run_result
from courseapp.attempts.showing import cards_in
from courseapp.courses.access import for_readers
from courseapp.courses.contents import LessonPage, page_of
from courseapp.courses.figures import figure_html, frame_response
from courseapp.courses.models import Course, Finish, Lesson, Question
from courseapp.courses.questions import questions_by_anchor
from courseapp.people.enrolling import admit_visitor
from courseapp.people.seats import seat_of
from courseapp.prepared import Prepared


def lesson_in(course: Course, slug: str) -> Lesson:
    return get_object_or_404(course.lessons, slug=slug, retired=False)


@Prepared
def lessons_in(course: int) -> Iterable[Lesson]:
    return Lesson.objects.filter(course=course, retired=False)


@Prepared
def finish_of(student: int, lesson: int) -> Iterable[int]:
    return Finish.objects.filter(student=student, lesson=lesson).values_list("pk", flat=True)


def items_of(
    page: LessonPage, lesson: Lesson, cards: dict[str, Card], questions: dict[str, list[Question]]
) -> Iterator[tuple[str, Any]]:
    """What the template draws, in order. Each question is taken out of `questions` as it is placed."""
    prose: list[str] = []  # Joined here, since a template takes far longer over a hundred paragraphs.
    for block in page.blocks:
        following: list[tuple[str, Any]] = []
        if block.kind == "exercise":
            if block.name in cards:  # Not if the course was published again between two queries.
                following = [("exercise", cards[block.name])]
        elif block.kind == "working":
            following = [("working", (block.name, page.lesson.workings[block.name]))]
        elif block.kind == "figure":
            url = f"{lesson.get_absolute_url()}figures/{block.name}"
            prose.append(figure_html(page.lesson.figures[int(block.name)], url, lesson.digest))
        else:
            prose.append(f'<div class="{block.kind}" id="{escape(block.name)}">{block.html}</div>')
            following = [("question", question) for question in questions.pop(block.name, [])]
        if following:
            yield "prose", mark_safe("\n".join(prose))
            yield from following
            prose = []
    yield "prose", mark_safe("\n".join(prose))


@for_readers
def lesson_page(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    lessons = lessons_in(course.pk)
    for lesson in lessons:
        lesson.course = course
    place = next((place for place, lesson in enumerate(lessons) if lesson.slug == slug), None)
    if place is None:
        raise Http404
    lesson, student, seat = lessons[place], reader(request), seat_of(request)
    page, url = page_of(lesson), lesson.get_absolute_url()
    cards = cards_in(seat, student, lesson)
    questions = questions_by_anchor(lesson, signed_in(request), is_staff=seat.is_staff)
    items = list(items_of(page, lesson, cards, questions))
    sections = [block for block in page.blocks if block.html.startswith("<h2")]
    context = {
        "course": course,
        "lesson": lesson,
        "lesson_url": url,
        "items": items,
        "sections": sections,
        "has_introduction": page.blocks[:1] != sections[:1],
        "exercise_count": len(cards),
        "stray_questions": [question for thread in questions.values() for question in thread],
        "finished": student and finish_of(student.pk, lesson.pk),
        "previous": lessons[place - 1] if place else None,
        "following": lessons[place + 1] if place + 1 < len(lessons) else None,
        "owner": owner_mark(request),
        "tab": "lessons",
    }
    return render(request, "courses/lesson.html", PLAIN_CARD | context)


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
