"""Upload the marks of a paper column: a preview first, and then all of them or none."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import posted, small_number
from courseapp.gradebook.editing import MOST_POINTS, Edit, editing, entries_in, fingerprint, save_edits
from courseapp.gradebook.held_files import held_file, upload_page
from courseapp.gradebook.models import Column
from courseapp.gradebook.paper import SavingForm
from courseapp.gradebook.points import in_figures, in_units
from courseapp.gradebook.setup import paper_column
from courseapp.gradebook.students import class_of, people_by_name
from courseapp.lms.gradebooks import comparable
from courseapp.lms.layout import FIELDS, UnknownColumns
from courseapp.lms.marks import MarkColumn, Marks, read_marks
from courseapp.lms.people import Person, Remark, match
from courseapp.lms.roster import Roster
from courseapp.lms.sheets import as_number
from exercises.files import BadFile
from grading.text import counted

PAGE_SIZE = 200
IDENTIFIERS = {name: FIELDS[name] for name in ("email", "student_id", "login")}


@dataclass
class Plan:
    problems: list[Remark]  # Nothing is saved while there are any.
    edits: dict[int, Edit] = field(default_factory=dict)
    strangers: list[Person] = field(default_factory=list)  # They have a mark, and are not in the class.
    unchanged: int = 0


class ConfirmingForm(SavingForm):
    leaves_out = forms.BooleanField(
        label="Leave out the rows that match nobody in the class",
        error_messages={"required": "Correct those rows and upload the file again, or tick this box."},
    )
    field_order = ["leaves_out"]

    def __init__(self, data: Any, column: Column, plan: Plan) -> None:
        super().__init__(data, column, plan.edits)
        self.plan, self.fingerprint = plan, fingerprint(sorted(plan.edits.items()))
        if not plan.strangers:
            del self.fields["leaves_out"]

    def clean(self) -> None:
        if self.plan.problems:
            raise forms.ValidationError("Nothing is saved while the file has problems.")
        if self.data.get("seen") != self.fingerprint:
            raise forms.ValidationError(
                "Marks have changed since that preview. Check this one, and save again."
            )


def plan_for(column: Column, roster: Roster, source: MarkColumn, people: dict[int, Person]) -> Plan:
    """An empty cell in the file leaves the mark that is here."""
    ids, found = list(people), match(roster.students, list(people.values()))
    plan, entries = Plan([*roster.problems, *source.problems, *found.conflicts]), entries_in(column, ids)
    if source.maximum is not None and in_units(source.maximum) != column.possible:
        maxima = f"out of {as_number(source.maximum)} in the file, and {in_figures(column.possible)} here"
        plan.problems.append(Remark(0, f"The marks are {maxima}. Change one or the other."))
    plan.strangers = [roster.students[at] for at in found.unmatched if source.marks[at] is not None]
    for theirs, ours in sorted(found.pairs.items(), key=lambda pair: pair[1]):
        mark, before = source.marks[theirs], entries[ids[ours]]
        if isinstance(mark, Decimal) and not 0 <= mark <= MOST_POINTS:
            reason = f"{as_number(mark)} is not from 0 to {MOST_POINTS:,}."
            plan.problems.append(Remark(roster.students[theirs].row, reason))
        elif mark is not None:
            after = before.marked(in_units(mark)) if isinstance(mark, Decimal) else before.excused()
            if after == before:
                plan.unchanged += 1
            else:
                plan.edits[ids[ours]] = Edit(before, after)
    plan.problems.sort()
    return plan


def source_in(marks: Marks, column: Column, asked: str | None) -> MarkColumn | None:
    """Among several columns of numbers, only one of the same title is taken without asking."""
    if asked:
        return next((each for each in marks.columns if str(each.place) == asked), None)
    alike = [each for each in marks.columns if comparable(each.title) == comparable(column.title)]
    likely = alike or marks.columns
    return likely[0] if len(likely) == 1 else None


@for_staff
def upload_marks(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    def read(content: bytes) -> None:
        with suppress(UnknownColumns):  # The preview asks which is which.
            read_marks(content)

    introduction = (
        "Give each student's email, login or student id, with their points beside it. `EX` excuses, and an "
        "empty cell changes nothing. You will see every change before it is saved."
    )
    return upload_page(
        request, course, read, f"Upload marks for {paper_column(course, number)}", introduction
    )


@for_staff
def preview_marks(request: HttpRequest, course: Course, number: int, file_id: int) -> HttpResponse:
    column, author, asked = paper_column(course, number), account_of(request), request.GET
    context: dict[str, Any] = {"course": course, "tab": "gradebook", "column": column}
    mapping = (
        {asked["holds"]: small_number(asked.get("key", ""))} if asked.get("holds") in IDENTIFIERS else None
    )
    try:
        marks = read_marks(held_file(request, course, file_id), mapping)
    except UnknownColumns as unknown:
        context |= {"trouble": str(unknown), "headers": unknown.headers, "identifiers": IDENTIFIERS}
        return render(request, "gradebook/upload.html", context)
    except BadFile as problem:
        return render(request, "gradebook/upload.html", context | {"trouble": str(problem)})
    source = source_in(marks, column, asked.get("source"))
    context |= {"marks": marks, "source": source, "problems": marks.roster.problems}
    if source:
        people = people_by_name(class_of(course))
        with editing(column) if request.method == "POST" else nullcontext():
            plan = plan_for(column, marks.roster, source, people)
            form = ConfirmingForm(posted(request), column, plan)
            if form.is_valid():
                save_edits(column, plan.edits, author, form.cleaned_data["reason"])
                messages.info(request, f"Saved {counted(len(plan.edits), 'mark')}.")
                return redirect("paper-marks", course.slug, column.pk)
        lines = [(people[pk], edit, edit.is_above(column.possible)) for pk, edit in plan.edits.items()]
        lines.sort(key=lambda line: not line[2])  # Those in doubt come first.
        context |= {
            "plan": plan,
            "form": form,
            "problems": plan.problems,
            "page": Paginator(lines, PAGE_SIZE).get_page(asked.get("page")),
            "absent": len(people) - len(plan.edits) - plan.unchanged,
        }
    return render(request, "gradebook/upload.html", context)
