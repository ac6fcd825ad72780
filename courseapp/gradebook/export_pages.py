"""Export the gradebook, or fill in an LMS's own file. The notes are shown before the file is given."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe

from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import posted
from courseapp.gradebook.book import Book
from courseapp.gradebook.cells import Grid
from courseapp.gradebook.editing import fingerprint
from courseapp.gradebook.exporting import columns_for, sheet_of
from courseapp.gradebook.held_files import held_file, upload_page
from courseapp.gradebook.lessons import grid_for
from courseapp.gradebook.students import sections_of
from courseapp.lms.exports import FORMATS, write
from courseapp.lms.filling import fill
from courseapp.lms.gradebooks import read_gradebook, suggest_pairing
from courseapp.lms.people import LMS_NAMES
from courseapp.lms.sheets import Export, Sheet
from courseapp.tables import attachment
from exercises.files import BadFile


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=list(FORMATS.items()), initial="csv")

    def __init__(self, data: Any, grid: Grid, sections: list[str]) -> None:
        super().__init__(data)
        if sections:
            choices = [("", "All sections"), *((section, section) for section in sections)]
            self.fields["section"] = forms.ChoiceField(choices=choices, required=False)
        titles = {heading.key: heading.title for heading in grid.headings}
        self.fields["columns"] = forms.MultipleChoiceField(
            choices=list(titles.items()),
            initial=list(titles),
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Choose at least one column."},
        )


def grid_in(request: HttpRequest, course: Course) -> Grid:
    return grid_for(course, request.GET.get("view") == "lessons", by_exercise=True)


def download(course: Course, export: Export, label: str) -> HttpResponse:
    return attachment(export.data, f"{course.slug}-{label}.{export.extension}", export.content_type)


def offer(request: HttpRequest, choices: object, sheet: Sheet, export: Export) -> dict[str, Any] | None:
    """The notes to show, or None if they have been shown for these choices and no grading has begun since."""
    seen = fingerprint(choices, any(sheet.pending or ()))
    if request.POST.get("seen") in (seen, fingerprint(choices, True)):
        return None
    return {"seen": seen, "notes": export.notes}


@for_instructors
def whole_csv(request: HttpRequest, course: Course) -> HttpResponse:
    """The gradebook's page, which links to this, has the notes on totals. The file says what is pending."""
    return download(course, write(sheet_of(course, grid_in(request, course)), "csv"), "marks")


@for_instructors
def export_page(request: HttpRequest, course: Course) -> HttpResponse:
    grid = grid_in(request, course)
    form = ExportForm(posted(request), grid, sections_of(course))
    context = {"course": course, "tab": "gradebook", "form": form, "is_lessons": not isinstance(grid, Book)}
    if form.is_valid():
        chosen = form.cleaned_data
        sheet = sheet_of(course, grid, set(chosen["columns"]), chosen.get("section", ""))
        export = write(sheet, chosen["format"])
        if not (offered := offer(request, chosen, sheet, export)):
            return download(course, export, chosen["format"] if chosen["format"] in LMS_NAMES else "marks")
        context |= offered
    return render(request, "gradebook/export.html", context)


@for_instructors
def upload_template(request: HttpRequest, course: Course) -> HttpResponse:
    introduction = (
        "Create the assignments in Canvas, Moodle, Brightspace or Blackboard, export its gradebook, and "
        "upload that file unchanged. You get it back with the marks in it, ready to import."
    )
    return upload_page(request, course, read_gradebook, "Fill in your LMS’s gradebook", introduction)


@for_instructors
def fill_page(request: HttpRequest, course: Course, file_id: int) -> HttpResponse:
    grid, context = grid_in(request, course), {"course": course, "tab": "gradebook"}
    template, keys = read_gradebook(held_file(request, course, file_id)), [h.key for h in grid.headings]
    if request.method == "POST":
        sent = {each.place: request.POST.get(f"pair-{each.place}", "") for each in template.columns}
        pairs = {theirs: key for theirs, key in sent.items() if key in keys}
        ours = [key for key in keys if key in pairs.values()]
        sheet = sheet_of(course, grid, set(ours))
        try:
            export = fill(template, sheet, {theirs: ours.index(key) for theirs, key in pairs.items()})
        except BadFile as problem:
            context["problem"] = str(problem)
        else:
            if not (offered := offer(request, pairs, sheet, export)):
                return download(course, export, template.lms)
            context |= offered
    else:
        suggested = suggest_pairing(template, columns_for(grid.headings))
        pairs = {theirs: keys[place] for theirs, place in suggested.items()}
    # Drawn once, because every one of their columns lists all of ours.
    options = format_html_join(
        "", '<option value="{}">{}</option>', ((h.key, h.title) for h in grid.headings)
    )
    starts = [(each, f'<option value="{pairs.get(each.place)}"') for each in template.columns]
    lines = [(each, mark_safe(options.replace(start, f"{start} selected"))) for each, start in starts]
    return render(request, "gradebook/fill.html", {**context, "lms": LMS_NAMES[template.lms], "lines": lines})
