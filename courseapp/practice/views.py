from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import owner_mark, reader, writer
from courseapp.attempts.models import Attempt
from courseapp.attempts.showing import card_for
from courseapp.attempts.starting import fresh_attempt
from courseapp.courses.access import for_readers, not_yours
from courseapp.courses.models import Course
from courseapp.people.seats import seat_of
from courseapp.practice.standing import MASTERED, Standing


@for_readers
def progress(request: HttpRequest, course: Course) -> HttpResponse:
    standing = Standing(seat_of(request), reader(request))
    concepts = standing.concepts()
    shaky = [concept for concept in concepts if concept.tried and concept.mastery < MASTERED]
    context = {
        "course": course,
        "outline": standing.outline,
        "concepts": concepts,
        "untried": [concept for concept in concepts if not concept.tried],
        "due": len(standing.due(standing.exercises)),
        "may_practise": bool(standing.pool("", "")),
        "weakest": min(
            shaky, key=lambda concept: concept.mastery * concept.count / concept.tried, default=None
        ),
        "owner": owner_mark(request),
        "tab": "progress",
    }
    return render(request, "practice/progress.html", context)


@require_POST
@for_readers
def practise(request: HttpRequest, course: Course) -> HttpResponse:
    student = writer(request)
    rates.ANSWERS.spend(student.pk)
    narrowed = {name: request.POST[name][:200] for name in ("lesson", "concept") if request.POST.get(name)}
    exercise = Standing(seat_of(request), student).pick(**narrowed)
    if exercise is None:
        messages.info(
            request, "There is nothing to practise there yet. Read a lesson, or choose a concept below."
        )
        return redirect("progress", course.slug)
    attempt = fresh_attempt(student, exercise, is_practice=True)
    return redirect(reverse("practice", args=[course.slug, attempt.pk], query=narrowed))


@for_readers
def practice(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    student = reader(request)
    found = Attempt.objects.filter(is_practice=True, exercise__course=course, exercise__retired=False)
    found = found.select_related("exercise__course", "exercise__lesson", "latest__grade")
    attempt = student and found.filter(pk=number, student=student).first()
    if not attempt:
        return not_yours(request)
    card = card_for(seat_of(request), attempt)
    context = {"course": course, "card": card, "owner": owner_mark(request), "tab": "progress"}
    return render(request, "practice/practice.html", context)
