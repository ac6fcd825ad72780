"""The site's status, for its administrator and for instructors."""

from django.db.models import Count, F, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.accounts.guests import signed_in
from courseapp.courses.access import not_yours
from courseapp.operations.status import NEWEST, grading_times, queue_now, sweep_trouble, timed_sittings
from courseapp.people.models import Role
from courseapp.queue.health import live_workers, trouble
from courseapp.queue.models import Job, Task

MOST_LISTED = 50


def status_page(request: HttpRequest) -> HttpResponse:
    """A fault's cause can quote an answer, so it is left to the course's own inbox."""
    if not (user := signed_in(request)):
        return not_yours(request)
    places = user.enrolments.filter(role=Role.INSTRUCTOR, dropped_at=None)
    taught = list(places.values_list("course__slug", flat=True))
    if not (taught or user.is_instructor or user.is_admin):
        return not_yours(request)
    faulted = Job.objects.filter(faults__gt=0).values(
        slug=F("submission__exercise__course__slug"), title=F("submission__exercise__title")
    )
    faults = faulted.annotate(
        count=Count("pk"),
        stopped=Count("pk", filter=Q(not_before=None)),
        since=Min("submission__received_at"),
    )
    tasks = Task.objects.filter(Q(finished_at=None) | ~Q(problem="")).values(
        "pk", "title", "done", "total", "lease", "finished_at", slug=F("course__slug")
    )
    visible = Q() if user.is_admin else Q(slug__in=taught)
    context = {
        "troubles": [problem for problem in (trouble(), sweep_trouble()) if problem],
        "sittings": timed_sittings(),
        "queue": queue_now(),
        "times": grading_times(),
        "newest": NEWEST,
        "workers": [
            (worker.name, worker.problem.partition("\n")[0]) for worker in live_workers().order_by("name")
        ],
        "faults": faults.filter(visible).order_by("-count", "slug", "title")[:MOST_LISTED],
        "tasks": tasks.filter(visible).order_by(F("finished_at").desc(nulls_first=True), "pk")[:MOST_LISTED],
        "taught": taught,
    }
    return render(request, "operations/status.html", context)
