"""The pages on which an instructor previews a regrade, and applies it."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Min, Q, Sum
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted, refusals_in
from courseapp.regrading.applying import confirm, resume, version_number
from courseapp.regrading.forms import NEVER_LOWER, ApplyForm, ScopeForm
from courseapp.regrading.models import Regrade, Result
from courseapp.regrading.outdated import outdated_in
from courseapp.regrading.previewing import regrades, start_preview, why_stale
from courseapp.tables import sort_in

PAGE_SIZE = 100
MOST_CAUSES = 20
SORTS: dict[str, F | Lower] = {
    "name": Lower("enrolment__name"),
    "where": F("assessment__title"),
    **{name: F(name) for name in ("before", "change", "raised")},
}
INTRODUCTION = (
    "The preview works out what each answer would get on the exercise as it is now, and changes nothing. "
    "Students keep the numbers and options that they were given, and marks given by hand are kept."
)


@for_instructors
def index(request: HttpRequest, course: Course) -> HttpResponse:
    past = regrades().filter(exercise__course=course).order_by("-id")
    context = {
        "course": course,
        "outdated": outdated_in(course),
        "page": Paginator(past, PAGE_SIZE).get_page(request.GET.get("page")),
        "tab": "regrades",
    }
    return render(request, "regrading/index.html", context)


@for_instructors
def new(request: HttpRequest, course: Course, slug: str) -> HttpResponse:
    exercise = get_object_or_404(course.exercises, slug=slug)
    form = ScopeForm(posted(request), exercise)
    if form.is_valid():
        regrade = form.regrade()
        with refusals_in(form):
            start_preview(regrade, account_of(request))
            return redirect(regrade)
    more = {"course": course, "tab": "regrades", "back": f"{course.get_absolute_url()}regrades/"}
    return form_page(
        request, form, f"Regrade: {exercise.title}", "Preview", introduction=INTRODUCTION, **more
    )


def regrade_in(course: Course, number: int) -> Regrade:
    return get_object_or_404(regrades(), exercise__course=course, pk=number)


@for_instructors
def regrade_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    regrade, form = regrade_in(course, number), ApplyForm(posted(request))
    if form.is_valid():
        reason, rule = form.cleaned_data["reason"], form.cleaned_data["rule"]
        with refusals_in(form):
            confirm(regrade, account_of(request), reason, never_lower=rule == NEVER_LOWER)
            return redirect(regrade)
    if regrade.task and regrade.is_running and not (form.is_bound or is_at_rest(regrade)):
        return redirect(regrade.task)
    context = {
        "course": course,
        "regrade": regrade,
        "version": version_number(regrade.version),
        "stale": not regrade.finished_at and why_stale(regrade),
        "form": form,
        "tab": "regrades",
    }
    return render(request, "regrading/regrade.html", context | report(request, regrade))


def is_at_rest(regrade: Regrade) -> bool:
    return bool(regrade.finished_at if regrade.confirmed_at else regrade.previewed_at)


def report(request: HttpRequest, regrade: Regrade) -> dict[str, Any]:
    """What would happen or, once it is confirmed, what has."""
    stage = Q(is_applied=regrade.confirmed_at is not None)
    entries, sort = regrade.entries.filter(stage), sort_in(request, SORTS, "name")
    moves = regrade.moves.filter(stage).annotate(
        change=F("after") - F("before"), raised=F("after_never_lower") - F("before")
    )
    order = SORTS[sort.key].desc() if sort.is_descending else SORTS[sort.key].asc()
    rows = moves.select_related("enrolment", "assessment").order_by(order, "id")
    causes = entries.filter(result=Result.LEFT).values("cause").annotate(count=Count("id"), first=Min("id"))
    sums: dict[str, Count | Sum] = {}
    for rule in ("change", "raised"):
        for way, test in (("up", Q(**{f"{rule}__gt": 0})), ("down", Q(**{f"{rule}__lt": 0}))):
            sums |= {
                f"{rule}_{way}": Count("id", filter=test),
                f"{rule}_{way}_by": Sum(rule, filter=test, default=0),
            }
    return {
        "results": dict(entries.values_list("result").annotate(Count("id"))),
        "sums": moves.aggregate(**sums),
        "causes": causes.order_by("-count", "first")[:MOST_CAUSES],
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "sort": sort,
    }


@for_instructors
def left_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    regrade = regrade_in(course, number)
    left = regrade.entries.filter(is_applied=regrade.confirmed_at is not None, result=Result.LEFT)
    rows = left.select_related("attempt__student", "attempt__sitting__assessment").order_by("cause", "id")
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(
        request,
        "regrading/left.html",
        {"course": course, "regrade": regrade, "page": page, "tab": "regrades"},
    )


@require_POST
@for_instructors
def go_on(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    regrade = regrade_in(course, number)
    resume(regrade, account_of(request))
    return redirect(regrade)
