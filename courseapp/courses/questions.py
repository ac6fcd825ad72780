"""Readers' questions about a lesson's paragraphs, and the answers of staff."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import owner_mark, signed_in, writer
from courseapp.accounts.models import User
from courseapp.courses.access import ask_to_sign_in, for_readers, for_staff
from courseapp.courses.contents import page_of
from courseapp.courses.models import Course, Lesson, Question
from courseapp.forms import LONGEST_TEXT
from courseapp.prepared import Prepared
from courseapp.refusals import Refused
from grading.text import printable, shortened

MOST_LISTED = 200


@Prepared
def asked_on(lesson: int, student: int | None) -> Iterable[Question]:
    visible = Q() if student is None else Q(asker=student) | Q(shared=True)
    return Question.objects.filter(visible, lesson=lesson).select_related("asker", "answerer")


def questions_by_anchor(lesson: Lesson, user: User | None, *, is_staff: bool) -> dict[str, list[Question]]:
    """Staff see them all. A student sees their own, and those that staff have shared."""
    threads = defaultdict(list)
    if user:
        for question in asked_on(lesson.pk, None if is_staff else user.pk):
            question.lesson = lesson
            threads[question.anchor].append(question)
    return threads


def typed_text(request: HttpRequest) -> str:
    text = printable(request.POST.get("text", "")).strip()
    if not 0 < len(text) <= LONGEST_TEXT:
        raise Refused(f"Write between 1 and {LONGEST_TEXT:,} characters.", 400)
    return text


def shown(request: HttpRequest, course: Course, question: Question) -> HttpResponse:
    context = {"course": course, "question": question, "owner": owner_mark(request)}
    return render(request, "courses/question.html", context)


@require_POST
@for_readers
def ask(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    if not signed_in(request):
        return ask_to_sign_in(request)
    lesson, asker = get_object_or_404(course.lessons, slug=slug, retired=False), writer(request)
    anchor = request.POST.get("anchor")
    block = next((block for block in page_of(lesson).blocks if block.html and block.name == anchor), None)
    if block is None:
        raise Refused("That paragraph has been rewritten. Copy your question, and reload the page.")
    text = typed_text(request)
    rates.QUESTIONS.spend(asker.pk)
    question = lesson.questions.create(
        anchor=block.name, quote=shortened(block.text, 400), asker=asker, text=text
    )
    return shown(request, course, question)


@require_POST
@for_staff
def answer(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=number, lesson__course=course)
    question.answer, question.answerer = typed_text(request), writer(request)
    question.shared = "shared" in request.POST
    question.save()
    return shown(request, course, question)


def unanswered(course: Course) -> list[Question]:
    waiting = Question.objects.filter(lesson__course=course, answer="")
    return list(waiting.select_related("asker", "lesson")[:MOST_LISTED])
