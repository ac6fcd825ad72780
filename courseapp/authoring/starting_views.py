"""The pages on which something new is begun."""

from django import forms
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from courseapp.accounts.guests import writer
from courseapp.authoring import drafts, starting
from courseapp.authoring.access import item_in, page
from courseapp.authoring.catalogue import rows_of
from courseapp.authoring.copying import copy_exercise
from courseapp.authoring.items import EXERCISES
from courseapp.authoring.listing import listed
from courseapp.authoring.shelf import Shelf
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import Line, posted
from courseapp.people.models import Enrolment, Role
from courseapp.people.seats import seat_of
from courseapp.queue.tasks import start_task
from exercises import scaffolds
from exercises.folder import BUILT_IN

KINDS = {
    "choice": ("Multiple choice", "Pick one option, or all that apply."),
    "number": ("Number", "Type one number."),
    "text": ("Word or phrase", "Type a short answer."),
    "match": ("Matching", "Pair items, or sort them into groups."),
    "order": ("Ordering", "Put steps or lines of code in order."),
    "written": ("Written answer", "A few sentences, which staff mark."),
    "parts": ("Several numbers", "A calculation in steps. A slip is charged once."),
    "blanks": ("Fill in the blanks", "Words, numbers and drop-downs in one text."),
    "knobs": ("Sliders", "Move a model's sliders to meet a goal."),
}
TEMPLATES = {
    "predict-a-value": "A calculation, with other numbers for each student.",
    "fit-a-model": "Students write a function. It is compared with yours on fresh data.",
    "choose-a-hyperparameter": "Students tune a model, and peeking at the test rows is caught.",
    scaffolds.HELD_OUT: "Students predict secret rows of a simulated dataset.",
}


class TitleForm(forms.Form):
    title = Line(max_length=200, help_text="Students see it.", widget=forms.TextInput({"autofocus": True}))


class StartForm(TitleForm):
    start = forms.ChoiceField(choices=[(start, start) for start in scaffolds.STARTS])


@for_instructors
def new_exercise(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, form = Shelf(course), StartForm(posted(request))
    drafts.require_writable(shelf)
    if form.is_valid():
        author, asked = writer(request), form.cleaned_data
        if asked["start"] == scaffolds.HELD_OUT:
            return redirect(
                start_task(course, author, "Making the exercise", starting.new_exercise_later, **asked)
            )
        return redirect(starting.new_exercise(course, author, **asked).url(course))
    groups = {
        "A question": [(start, *words) for start, words in KINDS.items()],
        "Code, or other numbers for each student": [
            (start, scaffolds.TEMPLATES[start], what) for start, what in TEMPLATES.items()
        ],
    }
    return page(
        request, "new_exercise", shelf, form=form, groups=groups, chosen=request.POST.get("start", "choice")
    )


@for_instructors
def new_lesson(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, form = Shelf(course), TitleForm(posted(request))
    drafts.require_writable(shelf)
    if form.is_valid():
        return redirect(starting.new_lesson(course, writer(request), form.cleaned_data["title"]).url(course))
    return page(request, "form", shelf, form=form, title="New lesson", button="Start writing")


def open_to_copying(request: HttpRequest) -> QuerySet[Course]:
    places = Enrolment.objects.filter(
        user=seat_of(request).place.user_id, role=Role.INSTRUCTOR, dropped_at=None
    )
    return Course.objects.filter(Q(slug=BUILT_IN.name) | Q(pk__in=places.values("course"))).order_by("title")


@for_instructors
def copy(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, sent = Shelf(course), posted(request) or request.GET
    drafts.require_writable(shelf)
    courses = {one.slug: one for one in open_to_copying(request)}
    wanted = sent.get("from", course.slug if shelf.items(EXERCISES) else BUILT_IN.name)
    if "from" in sent and wanted not in courses:
        raise Http404
    source = Shelf(courses.get(wanted, course))
    if request.method == "POST":
        original = item_in(source, EXERCISES, sent.get("name", ""))
        if not source.has(original):
            raise Http404
        return redirect(copy_exercise(source, original, course, writer(request)).url(course))
    rows = [row for row in rows_of(source, EXERCISES) if source.has(row.item)]
    context = {"courses": courses.values(), "source": source.course, "section": EXERCISES, "noun": "exercise"}
    return page(request, "copy", shelf, **listed(request, source, rows, "place"), **context)
