"""Type the marks of a paper column down a page."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import Reason, search_in, small_number
from courseapp.gradebook.editing import FIRST_ENTRY, Edit, Entry, editing, entries_in, save_edits
from courseapp.gradebook.models import Column
from courseapp.gradebook.setup import paper_column
from courseapp.gradebook.students import Student, asked_for, by_name, class_of, sections_of
from grading.text import counted, printable

PAGE_SIZE = 200


class SavingForm(forms.Form):
    """What goes with many marks at once, typed or uploaded."""

    is_bonus = forms.BooleanField(label="Marks above the maximum are meant", required=False)
    reason = Reason(required=False, help_text="Needed if you change a mark that is already there.")

    def __init__(self, data: Any, column: Column, edits: dict[int, Edit]) -> None:
        super().__init__(data)
        self.is_above = any(edit.is_above(column.possible) for edit in edits.values())
        self.is_correction = any(edit.before.text for edit in edits.values())
        if not self.is_above:
            del self.fields["is_bonus"]

    def clean_is_bonus(self) -> None:
        if not self.cleaned_data["is_bonus"]:
            raise forms.ValidationError("A mark is above the maximum. Correct it, or tick this box.")

    def clean_reason(self) -> str:
        if self.is_correction and not self.cleaned_data["reason"]:
            raise forms.ValidationError("Say why a mark that was already there is changing.")
        return str(self.cleaned_data["reason"] or FIRST_ENTRY)


@dataclass
class Box:
    student: Student
    entry: Entry
    text: str
    problem: str = ""
    edit: Edit | None = None
    is_above: bool = False


def box_from(data: Any, student: Student, entry: Entry, column: Column) -> Box:
    """A box that was left as it came is not saved, so two people can each type their own pile."""
    text, was = (printable(data.get(f"{name}-{student.pk}", "")).strip() for name in ("mark", "was"))
    if text == was:
        return Box(student, entry, entry.text)
    if entry.text not in (was, text):
        clash = f"Someone has just made this {entry.text or 'empty'}. Save again to replace it."
        return Box(student, entry, text, clash)
    try:
        edit = Edit(entry, entry.retyped(text))
    except forms.ValidationError:
        return Box(student, entry, text, "Type the points, such as 7.5, or EX to excuse.")
    if edit.after == entry:
        return Box(student, entry, text)
    return Box(student, entry, text, edit=edit, is_above=edit.is_above(column.possible))


@for_staff
def type_marks(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    column, sections, author = paper_column(course, number), sections_of(course), account_of(request)
    everyone = by_name(class_of(course).filter(asked_for(request, sections)))
    page = Paginator(everyone, PAGE_SIZE).get_page(request.GET.get("page"))
    if request.method == "POST":
        # The students who were on the page, even if the class has changed since.
        sent = [small_number(name.removeprefix("mark-")) for name in request.POST if name.startswith("mark-")]
        students = by_name(course.enrolments.filter(pk__in=sent))
        with editing(column):
            entries = entries_in(column, sent)
            boxes = [box_from(request.POST, student, entries[student.pk], column) for student in students]
            edits = {box.student.pk: box.edit for box in boxes if box.edit}
            form = SavingForm(request.POST, column, edits)
            if form.is_valid() and not any(box.problem for box in boxes):
                save_edits(column, edits, author, form.cleaned_data["reason"])
                messages.info(request, f"Saved {counted(len(edits), 'mark')}.")
                query = request.GET.copy()
                query["page"] = str(page.number + ("onward" in request.POST))
                return redirect(f"{request.path}?{query.urlencode()}")
    else:
        entries = entries_in(column, [student.pk for student in page])
        boxes = [Box(student, entries[student.pk], entries[student.pk].text) for student in page]
        form = SavingForm(None, column, {})
    filled = column.marks.exclude(given=None, is_excused=False).values("enrolment")
    context = {
        "course": course,
        "tab": "gradebook",
        "column": column,
        "boxes": boxes,
        "form": form,
        "page": page,
        "search": search_in(request),
        "sections": sections,
        "blanks": class_of(course).exclude(pk__in=filled).count(),
    }
    return render(request, "gradebook/paper.html", context)
