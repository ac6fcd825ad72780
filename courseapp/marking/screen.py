"""The pages on which staff mark one written question, an answer at a time."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of, owner_mark, writer
from courseapp.accounts.models import User
from courseapp.attempts.cards import Card
from courseapp.attempts.models import AWAITING_PERSON
from courseapp.courses.access import for_staff
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Course, Exercise
from courseapp.forms import form_page, posted, refusals_in, small_number
from courseapp.marking import rubrics, waiting
from courseapp.marking.forms import UPDATE, ItemForm, MarkForm
from courseapp.marking.marks import in_words, is_written, why_it_does_not_count, worth_of
from courseapp.marking.models import RubricItem
from courseapp.refusals import Refused
from courseapp.tables import sort_in

HIDING = "marking_without_names"  # In the session.
PAGE_SIZE = 100
SORTS = {"answer": "id", "mark": "score", "marker": "grade__marker__name"}


def frame(request: HttpRequest, exercise: Exercise) -> dict[str, object]:
    counts = {"total": Count("id"), "marked": Count("id", filter=~Q(status=AWAITING_PERSON))}
    return {
        "course": exercise.course,
        "exercise": exercise,
        "progress": waiting.pile_of(exercise).aggregate(**counts),
        "hides_names": request.session.get(HIDING, False),
        "owner": owner_mark(request),
        "tab": "inbox",
    }


@for_staff
def pile(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise, sort = get_object_or_404(course.exercises, slug=slug), sort_in(request, SORTS, "answer")
    related = ("grade__marker", "attempt__slot", "exercise", "student", "sitting__assessment")
    answers = waiting.pile_of(exercise).select_related(*related).defer("response")
    ordered = answers.order_by(f"{'-' * sort.is_descending}{SORTS[sort.key]}", "id")
    page = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(answer, in_words(answer.score, worth_of(answer))) for answer in page],
        "sort": sort,
    }
    return render(request, "marking/pile.html", frame(request, exercise) | context)


@for_staff
def next_answer(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise = get_object_or_404(course.exercises, slug=slug)
    return go_on(request, exercise, small_number(request.GET.get("after", "0")))


def go_on(request: HttpRequest, exercise: Exercise, after: int) -> HttpResponse:
    if following := waiting.next_unmarked(exercise, account_of(request), after):
        waiting.take(following, account_of(request))
        return redirect("mark-answer", exercise.course.slug, following.pk)
    return redirect("pile", exercise.course.slug, exercise.slug)


@for_staff
def answer_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    submission, marker = get_object_or_404(waiting.open_to_staff(course), pk=number), account_of(request)
    if not is_written(submission):
        return redirect(submission)
    form = MarkForm(posted(request), submission, rubrics.marking_of(submission))
    if form.is_valid():
        try:
            form = with_new_item(form, writer(request))
            if "add" not in request.POST:
                return save(request, form)
        except Refused as refused:
            form.refuse(refused)
    waiting.take(submission, marker)
    context = {
        "submission": submission,
        "card": Card(submission.exercise, submission.attempt),
        "answer": "".join(submission.response),
        "guidance": getattr(exercise_with(submission.attempt.digest).question, "rubric", ""),
        "form": form,
        "mark": in_words(submission.score, form.worth),
        "previous": waiting.marked_before(submission, marker),
        "colleague": waiting.others_desks(marker)
        .filter(submission=submission)
        .select_related("marker")
        .first(),
    }
    status = 400 if form.errors else 200
    return render(
        request, "marking/answer.html", frame(request, submission.exercise) | context, status=status
    )


def with_new_item(form: MarkForm, marker: User) -> MarkForm:
    """The same form, with any item that it describes now in the rubric, and ticked."""
    points, comment = form.cleaned_data["new_points"], form.cleaned_data["new_comment"]
    if not comment:
        return form
    data = form.data.copy()  # type: ignore[attr-defined]
    data.appendlist("items", str(rubrics.add_item(form.submission, points, comment, marker).pk))
    for name in ("new_points", "new_comment", "add"):
        data.pop(name, None)
    following = MarkForm(data, form.submission, rubrics.marking_of(form.submission))
    following.full_clean()
    return following


def save(request: HttpRequest, form: MarkForm) -> HttpResponse:
    submission, typed = form.submission, form.cleaned_data
    rubrics.mark_by_rubric(
        submission, form.items, typed["comment"], form.share, writer(request), typed["seen"]
    )
    whose = f"Answer {submission.pk}" if request.session.get(HIDING) else submission.student.name
    saved = f"{whose} has {in_words(submission.score, form.worth)}."
    messages.success(request, f"{saved} {why_it_does_not_count(submission)}")
    return go_on(request, submission.exercise, submission.pk)


@require_POST
@for_staff
def hide_names(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise = get_object_or_404(course.exercises, slug=slug)
    request.session[HIDING] = "hide" in request.POST
    return redirect(place_to_return_to(request, exercise))


def place_to_return_to(request: HttpRequest, exercise: Exercise) -> str:
    if number := request.GET.get("answer"):
        return reverse("mark-answer", args=[exercise.course.slug, small_number(number)])
    return reverse("pile", args=[exercise.course.slug, exercise.slug])


@for_staff
def item_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    item, author = get_object_or_404(RubricItem, exercise__course=course, pk=number), account_of(request)
    back, used = place_to_return_to(request, item.exercise), rubrics.marked_with(item).count()
    form = ItemForm(posted(request), item, used)
    if form.is_valid():
        points, comment, reason = (
            form.cleaned_data.get(name, "") for name in ("points", "comment", "reason")
        )
        with refusals_in(form):
            if "remove" in request.POST:
                rubrics.remove_item(item, author, reason)
            elif (points, comment) != (item.points, item.comment):
                updates = form.cleaned_data.get("marks") == UPDATE
                task = rubrics.edit_item(
                    item, points, comment, author, reason, updates_marks=updates, back=back
                )
                return redirect(task or back)
            return redirect(back)
    more = {"course": course, "tab": "inbox", "back": back, "used": used, "template": "marking/item.html"}
    return form_page(request, form, "Edit a rubric item", "Save the item", **more)
