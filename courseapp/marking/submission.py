"""One submission, for the student who sent it and for staff, and what each can do about its mark."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import owner_mark, reader, writer
from courseapp.assessments.release import disclosure_for
from courseapp.attempts.cards import Card
from courseapp.attempts.models import Submission
from courseapp.attempts.outcomes import outcome_of
from courseapp.attempts.showing import card_for
from courseapp.courses.access import for_staff, not_yours, require_reader
from courseapp.courses.contents import exercise_with, variant_in
from courseapp.courses.models import Course
from courseapp.forms import posted, refusals_in
from courseapp.marking import marks, second_looks
from courseapp.marking.forms import AskForm, OverrideForm, ReplyForm
from courseapp.marking.history import history_of
from courseapp.marking.models import SecondLook
from courseapp.marking.waiting import open_to_staff
from courseapp.people.seats import seat_of, take_seat
from courseapp.prepared import Prepared
from courseapp.refusals import Refused
from courseapp.regrading.models import Entry
from courseapp.regrading.outdated import old_answers


@Prepared
def last_regrading(submission: int) -> Iterable[Entry]:
    return Entry.objects.filter(submission=submission, is_applied=True).order_by("-id")[:1]


def shown(request: HttpRequest, submission: Submission, card: Card, **more: Any) -> HttpResponse:
    seat, is_own = seat_of(request), submission.student == reader(request)
    is_open = submission.sitting.is_open if submission.sitting else not card.exercise.retired
    outcome = outcome_of(submission, card.disclosure)
    context = {
        "course": seat.course,
        "submission": submission,
        "card": card,
        "outcome": outcome,
        "answer": card.in_words(submission.response),
        "is_own": is_own,
        "may_reopen": is_own and is_open,
        "looks": second_looks.requests_about(submission.pk),
        "owner": owner_mark(request),
    }
    if seat.is_staff and submission.is_open_to_staff:
        context |= for_markers(submission)
    if outcome.score is not None:
        context["regrading"] = last_regrading.first(submission.pk)
    form = more.get("form")
    status = 400 if form and form.errors else 200
    return render(request, more.get("template", "attempts/submission.html"), context | more, status=status)


def for_markers(submission: Submission) -> dict[str, Any]:
    attempt = submission.attempt
    question = exercise_with(attempt.digest).question
    return {
        "history": history_of(submission),
        "key": question.key_in_words(variant_in(attempt.variant)),
        "guidance": getattr(question, "rubric", ""),
        "is_written": marks.is_written(submission),
        "not_counted": marks.why_it_does_not_count(submission),
        "is_outdated": old_answers(attempt.exercise.course).filter(pk=submission.pk).exists(),
        "may_withdraw": marks.automatic_grade(submission) is not None,
        "override": OverrideForm(None, submission),
    }


@Prepared
def submission_numbered(number: int) -> Iterable[Submission]:
    related = ("grade__marker", "attempt__exercise__course", "student", "sitting__assessment")
    return Submission.objects.select_related(*related).filter(pk=number)


def submission_seen(request: HttpRequest, number: int) -> tuple[Submission, Card] | None:
    """With the card that says how much of it to show. None if it is missing, or is not theirs to see."""
    user, submission = reader(request), submission_numbered.first(number)
    if not (user and submission):
        return None
    attempt = submission.attempt
    submission.exercise = attempt.exercise  # It is read already, with its course.
    seat = take_seat(request, attempt.exercise.course)
    if submission.student == user:
        require_reader(seat)
        return submission, card_for(seat, attempt)
    if seat.is_staff and submission.is_open_to_staff:
        return submission, Card(attempt.exercise, attempt)
    return None


def submission_page(request: HttpRequest, number: int) -> HttpResponse:
    """A student who posts to it asks for a second look."""
    if not (seen := submission_seen(request, number)):
        return not_yours(request)
    submission, card = seen
    return (own_page if submission.student == reader(request) else shown)(request, submission, card)


def own_page(request: HttpRequest, submission: Submission, card: Card) -> HttpResponse:
    if not second_looks.may_ask(seat_of(request), submission, card.disclosure):
        if request.method == "POST":
            raise Refused("A student in the class can ask for a second look once the mark is shown.", 403)
        return shown(request, submission, card)
    form = AskForm(posted(request))
    if form.is_valid():
        with refusals_in(form):
            writer(request)
            second_looks.ask(submission, form.cleaned_data["text"])
            messages.success(request, "Staff have your request. Their reply will appear on this page.")
            return redirect(submission)
    return shown(
        request, submission, card, form=form, ask=form, asked=second_looks.open_on_question(submission)
    )


@require_POST
@for_staff
def override(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    submission = get_object_or_404(open_to_staff(course), pk=number)
    marker, form = writer(request), OverrideForm(request.POST, submission)
    if form.is_valid():
        reason, seen = form.cleaned_data["text"], form.cleaned_data["seen"]
        try:
            if "withdraw" in request.POST:
                marks.withdraw_mark(submission, reason, marker, seen)
            else:
                marks.give_mark(submission, form.score, reason, marker, seen)
            messages.success(request, f"This answer now has {marks.in_words(submission.score, form.worth)}.")
            return redirect(submission)
        except Refused as refused:
            form.refuse(refused)
    return shown(request, submission, Card(submission.exercise, submission.attempt), form=form, override=form)


@for_staff
def second_look(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    look = get_object_or_404(SecondLook, submission__exercise__course=course, pk=number)
    submission = look.submission = open_to_staff(course).get(pk=look.submission_id)
    form, waiting = ReplyForm(posted(request), submission), second_looks.unanswered(course).exclude(pk=number)
    following = waiting.filter(pk__gt=number).first() or waiting.first()
    if form.is_valid():
        try:
            second_looks.reply(
                look, form.cleaned_data["text"], form.share, writer(request), form.cleaned_data["seen"]
            )
            caveat = marks.why_it_does_not_count(submission) if look.grade else ""
            messages.success(request, f"Your reply to {submission.student.name} is saved. {caveat}")
            return redirect(following) if following else redirect("inbox", course.slug)
        except Refused as refused:
            form.refuse(refused)
    sitting = submission.sitting
    more = {
        "template": "marking/second_look.html",
        "look": look,
        "following": following,
        "others": waiting.count(),
        "is_held_back": sitting and not disclosure_for(sitting.assessment, sitting).reasons,
        "tab": "inbox",
    }
    return shown(request, submission, Card(submission.exercise, submission.attempt), form=form, **more)
