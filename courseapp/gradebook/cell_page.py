"""One cell: the work behind it, and its override, excusal and comment."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from courseapp.accounts.guests import account_of
from courseapp.assessments.cards import Paper
from courseapp.assessments.models import Assessment
from courseapp.assessments.scoring import rebuild_marks
from courseapp.assessments.sittings import sitting_of
from courseapp.assessments.terms import terms_for
from courseapp.attempts.models import OPEN_TO_STAFF
from courseapp.attempts.outcomes import EVERYTHING, status_shown
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import Line, Prose, Reason
from courseapp.gradebook.book import Book
from courseapp.gradebook.cells import BLANK
from courseapp.gradebook.editing import (
    Edit,
    Entry,
    editing,
    entries_in,
    fingerprint,
    save_edits,
    typed_points,
)
from courseapp.gradebook.models import Column
from courseapp.gradebook.points import in_figures
from courseapp.gradebook.students import student_in
from courseapp.people.models import Enrolment

NEWEST_SHOWN = 100


class CellForm(forms.Form):
    given = Line(
        label="Mark", required=False, widget=forms.TextInput({"inputmode": "decimal", "class": "short"})
    )
    is_bonus = forms.BooleanField(label="It is above the maximum on purpose", required=False)
    is_excused = forms.BooleanField(label="Excused: leave it out of their total", required=False)
    comment = Prose(required=False, help_text="The student sees this with the mark.")
    reason = Reason(help_text="Kept with your name and the time. The student does not see it.")
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, column: Column, entry: Entry) -> None:
        self.column, self.entry = column, entry
        self.is_stale = data is not None and data.get("seen") != fingerprint(entry)
        if data is not None:
            data = data.copy()
            data["seen"] = fingerprint(entry)  # Once they have been told, saving again goes through.
        super().__init__(data, initial=entry._asdict() | {"given": entry.figures, "seen": fingerprint(entry)})
        given = self.fields["given"]
        given.help_text = f"Out of {in_figures(column.possible)}."
        if not column.is_paper:
            given.label = "Override"
            given.help_text += (
                " It replaces the mark from their answers, late penalty and all. Empty it to go back."
            )

    def clean_given(self) -> int | None:
        return typed_points(self.cleaned_data["given"])

    @property
    def edit(self) -> Edit:
        return Edit(self.entry, Entry(*(self.cleaned_data[name] for name in Entry._fields)))

    def clean(self) -> None:
        if self.is_stale:
            raise forms.ValidationError(
                "Someone changed this cell while you had it open, so yours is not saved. The history below "
                "says what they did. Save again to replace theirs."
            )
        if not self.errors and self.edit.is_above(self.column.possible) and not self.cleaned_data["is_bonus"]:
            self.add_error("given", "That is above the maximum. Correct it, or tick the box below.")


def work_in(assessment: Assessment, student: Enrolment) -> dict[str, Any]:
    work: dict[str, Any] = {
        "terms": terms_for(assessment, student),
        "set_aside": student.sittings.filter(assessment=assessment, is_set_aside=True).order_by("id"),
    }
    if sitting := sitting_of(student, assessment):
        sent = sitting.submissions.filter(OPEN_TO_STAFF).select_related("exercise").defer("response")
        work |= {
            "sitting": sitting,
            "cards": Paper(sitting, {}, EVERYTHING).cards,
            "rows": [(each, status_shown(each, EVERYTHING)) for each in sent.order_by("-id")[:NEWEST_SHOWN]],
            "most_rows": NEWEST_SHOWN,
        }
    return work


@for_staff
def cell_page(request: HttpRequest, course: Course, column_id: int, number: int) -> HttpResponse:
    column = get_object_or_404(course.columns.select_related("assessment"), pk=column_id)
    student, author = student_in(course, number), account_of(request)
    if request.method == "POST":
        with editing(column, student.user_id):
            form = CellForm(request.POST, column, entries_in(column, [student.pk])[student.pk])
            if form.is_valid():
                is_changed = form.edit.after != form.entry
                if is_changed:
                    save_edits(column, {student.pk: form.edit}, author, form.cleaned_data["reason"])
                if student.user_id and form.edit.after.is_excused != form.entry.is_excused:
                    rebuild_marks(student)  # Excused work takes no late days.
                messages.info(request, "Saved." if is_changed else "Nothing was changed.")
                return redirect(request.path)
    else:
        form = CellForm(None, column, entries_in(column, [student.pk])[student.pk])
    book, mark = Book(course), column.marks.filter(enrolment=student).first()
    row = book.rows([student.pk])[student.pk]
    context = {
        "course": course,
        "tab": "gradebook",
        "column": column,
        "student": student,
        "cell": row[book.columns.index(column)] if column in book.columns else BLANK,
        "mark": mark,
        "form": form,
        "changes": mark.changes.select_related("author", "about").order_by("-id") if mark else [],
        **(work_in(column.assessment, student) if column.assessment else {}),
    }
    return render(request, "gradebook/cell.html", context)
