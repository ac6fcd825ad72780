"""Upload a class list, see what it would do, and import it."""

from collections import Counter
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted, small_number
from courseapp.gradebook.held_files import find_held, hold
from courseapp.lms.layout import FIELDS, UnknownColumns
from courseapp.lms.people import LMS_NAMES, Person
from courseapp.lms.roster import read_roster
from courseapp.people.editing import described
from courseapp.people.forms import ColumnsForm, UploadForm
from courseapp.people.rostering import Plan, import_roster, plan_for
from courseapp.refusals import Refused
from exercises.csv_rows import check_size
from exercises.files import BadFile
from grading.text import printable

PAGE_SIZE = 200
LOOKALIKE = "An account here has this address. It gets the place only when you confirm that it is theirs."


class Outcome(NamedTuple):
    kind: str
    row: int
    person: Person | None = None
    note: str = ""


def outcomes_of(plan: Plan) -> list[Outcome]:
    """What most needs a look comes first."""
    remarks = {"Problem": plan.problems, "Check": plan.warnings, "Skipped": plan.skipped}
    return [
        *(Outcome(kind, row, note=reason) for kind, some in remarks.items() for row, reason in some),
        *(Outcome("Not in the file", 0, place.person) for place in plan.missing),
        *(Outcome("Update", who.row, who, described(place, changed)) for who, place, changed in plan.updated),
        *(Outcome("Add", who.row, who, LOOKALIKE * (who.row in plan.lookalikes)) for who in plan.added),
        *(Outcome("Unchanged", who.row, who) for who in plan.unchanged),
    ]


@for_instructors
def upload(request: HttpRequest, course: Course) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        name, content = form.name_and_content()
        try:
            check_size(content)
        except BadFile as error:
            form.add_error("file", str(error))
        else:
            kept = hold(request, course, name, content)
            return redirect("roster-preview", course.slug, kept.pk)
    page: dict[str, Any] = {
        "template": "people/upload.html",
        "course": course,
        "tab": "people",
        "back": "../",
    }
    return form_page(request, form, "Upload a roster", "Preview", **page)


def chosen_columns(request: HttpRequest) -> dict[str, int] | None:
    if not request.GET.keys() & FIELDS:
        return None
    return {name: small_number(text) for name in FIELDS if (text := request.GET.get(name))}


@for_instructors
def preview(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    file = find_held(request, course, number)
    if file is None:
        messages.info(request, "That file has been imported, or is no longer kept.")
        return redirect("people", course.slug)
    mapping, domain = chosen_columns(request), printable(request.GET.get("domain", ""))[:200]
    context: dict[str, Any] = {"course": course, "file": file, "tab": "people"}
    try:
        roster = read_roster(bytes(file.content), mapping, domain)
    except BadFile as error:
        if isinstance(error, UnknownColumns):
            context["columns"] = ColumnsForm(error.headers, initial=(mapping or {}) | {"domain": domain})
        return render(request, "people/preview.html", context | {"error": error, "domain": domain})
    if request.method == "POST":
        previewed, drops = request.POST.get("previewed", ""), "drop_missing" in request.POST
        try:
            plan = import_roster(course, roster, previewed, account_of(request), file.name, drops)
        except Refused as refusal:
            context["error"] = refusal
        else:
            file.delete()
            messages.success(request, f"The roster is imported: {plan.summary(drops)}.")
            return redirect("people", course.slug)
    plan = plan_for(course, roster)
    outcomes, shown = outcomes_of(plan), request.GET.get("show")
    context |= {
        "plan": plan,
        "lms": LMS_NAMES.get(roster.lms),
        "without_email": sum(not person.email for person in plan.added),
        "columns": ColumnsForm(roster.headers, initial=roster.mapping | {"domain": domain}),
        "kinds": list(Counter(outcome.kind for outcome in outcomes).items()),
        "shown": shown,
    }
    outcomes = [outcome for outcome in outcomes if outcome.kind == shown] or outcomes
    context["page"] = Paginator(outcomes, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "people/preview.html", context)
