"""Datasets and images: upload one, look at it, and turn a dataset into an exercise."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import writer
from courseapp.authoring import drafts, starting
from courseapp.authoring.access import on_item, page
from courseapp.authoring.catalogue import uses_of
from courseapp.authoring.items import DATA, IMAGES, Item, free_name
from courseapp.authoring.publishing import start_publishing
from courseapp.authoring.shelf import Shelf
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.courses.sources import blob_digest
from courseapp.forms import Line, posted
from courseapp.lms.tables import as_csv
from courseapp.queue.tasks import start_task
from courseapp.refusals import Refused, from_script
from courseapp.tables import attachment
from exercises import images
from exercises.columns import is_text
from exercises.datasets import read_dataset
from exercises.files import BadFile
from exercises.folder import cells_of
from grading.text import printable, shortened
from grading.values.types import Array

FIRST_ROWS = 8
COLUMNS_SHOWN = 30


class Glance(NamedTuple):
    length: int
    names: list[str]
    columns: list[tuple[str, str]]  # The first few, each with what it holds.
    rows: list[list[str]]


def holding(values: Array) -> str:
    empty = sum(cell in (None, "") for cell in cells_of(values))
    return ("text" if is_text(values) else "numbers") + f", {empty:,} empty" * bool(empty)


def shown_cell(cell: object) -> str:
    text = "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return shortened(printable(text), 40)


@lru_cache(maxsize=4)
def glance_at(data: bytes) -> Glance:
    """Raises `BadFile`."""
    table = read_dataset(data)
    shown = list(table.columns.items())[:COLUMNS_SHOWN]
    columns = [(name, holding(values)) for name, values in shown]
    cells = zip(*(cells_of(values[:FIRST_ROWS]) for _, values in shown), strict=True)
    rows = [list(map(shown_cell, row)) for row in cells]
    return Glance(len(table), list(table.columns), columns, rows)


class DatasetForm(forms.Form):
    file = forms.FileField(
        label="CSV file or workbook",
        help_text="Up to 10 MB, with the columns' names in its first row. A workbook's first sheet is read.",
    )

    def clean_file(self) -> tuple[str, bytes]:
        file = self.cleaned_data["file"]
        try:
            glance_at(data := as_csv(file.read()))
        except BadFile as problem:
            raise forms.ValidationError(str(problem)) from problem
        return PurePosixPath(file.name).stem, data


class ImageForm(forms.Form):
    file = forms.FileField(label="Image", help_text="PNG, JPEG, GIF, WebP or SVG, up to 2 MB.")

    def clean_file(self) -> tuple[str, str, bytes]:
        file = self.cleaned_data["file"]
        try:
            return PurePosixPath(file.name).stem, images.format_of(data := file.read()), data
        except images.BadImage as problem:
            raise forms.ValidationError(str(problem)) from problem


class LabelForm(forms.Form):
    label = forms.ChoiceField()
    title = Line(max_length=200, required=False, label="Title (optional)")

    def __init__(self, sent: Any, names: list[str]) -> None:
        super().__init__(sent, initial={"label": names[-1]})
        self.fields["label"] = forms.ChoiceField(
            label="The column to predict", choices=[(n, n) for n in names]
        )


def markdown_for(image: Item) -> str:
    return f"![What the image shows]({image})"


@for_instructors
def upload_dataset(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, form = Shelf(course), DatasetForm(posted(request), request.FILES or None)
    drafts.require_writable(shelf)
    if not form.is_valid():
        return page(request, "form", shelf, form=form, title="Upload a dataset", button="Upload")
    return redirect(starting.add_dataset(course, writer(request), *form.cleaned_data["file"]).url(course))


@require_POST
@on_item
def replace_dataset(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    author, form = writer(request), DatasetForm(request.POST, request.FILES)
    if item.section != DATA:
        raise Http404
    if shelf.digest(item.keys[1]):
        raise Refused("A new file could hold this dataset's secret rows, so upload it as another dataset.")
    if not form.is_valid():
        return file_page(request, shelf, item, replacing=form)
    changes = {item.keys[0]: form.cleaned_data["file"][1]}
    drafts.replace(shelf.course, author, item, changes, request.POST.get("seen", ""))
    return redirect(item.url(shelf.course))


@for_instructors
def upload_image(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, form = Shelf(course), ImageForm(posted(request), request.FILES or None)
    drafts.require_writable(shelf)
    if not form.is_valid():
        if from_script(request):
            raise Refused(" ".join(map(str, form.errors.get("file", []))), 400)
        return page(request, "form", shelf, form=form, title="Upload an image", button="Upload")
    author, (stem, format, data) = writer(request), form.cleaned_data["file"]
    with drafts.locked(course) as shelf:
        digest = blob_digest(data)
        same = (image for image in shelf.items(IMAGES) if shelf.digest(str(image)) == digest)
        item = next(same, Item(IMAGES, free_name(stem, shelf.taken(IMAGES), "image", f".{format}")))
        drafts.put(shelf, author, {str(item): data})
    return (
        JsonResponse({"markdown": markdown_for(item)}) if from_script(request) else redirect(item.url(course))
    )


def file_page(request: HttpRequest, shelf: Shelf, item: Item, **more: Any) -> HttpResponse:
    files = shelf.read(item.keys)
    data = files.get(item.keys[0])
    context: dict[str, Any] = {"title": item.name, "uses": uses_of(shelf, [item])[item]}
    context["published_mark"] = drafts.published_mark(shelf, item)
    try:
        if data is not None and item.section == IMAGES:
            context |= {"address": images.address_of(data), "markdown": markdown_for(item)}
        elif data is not None:
            glance = glance_at(data)
            context |= {"glance": glance, "form": LabelForm(None, glance.names), "replacing": DatasetForm()}
            context["why_not"] = starting.why_not_held_out(shelf, item)
        if item.section == DATA and (secret := files.get(item.keys[1])):
            context["secret_count"] = glance_at(secret).length
    except (BadFile, images.BadImage) as problem:
        context["problem"] = str(problem)
    return page(request, "file", shelf, item, **context | more)


@require_POST
@on_item
def hold_out(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    author, seen = writer(request), request.POST.get("seen", "")
    if item.section != DATA or not shelf.digest(item.keys[0]):
        raise Http404
    drafts.require_writable(shelf)
    drafts.require_seen(shelf, item, seen)
    if reason := starting.why_not_held_out(shelf, item):
        raise Refused(reason)
    form = LabelForm(request.POST, glance_at(shelf.read(item.keys)[item.keys[0]]).names)
    if not form.is_valid():
        return file_page(request, shelf, item, form=form)
    asked = {"name": item.name, "seen": seen, **form.cleaned_data}
    return redirect(start_task(shelf.course, author, "Making the exercise", starting.hold_out, **asked))


@require_POST
@on_item
def publish(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    author = writer(request)
    drafts.require_seen(shelf, item, request.POST.get("seen", ""))
    if "ahead_of" in request.POST:
        drafts.keep_ahead(shelf.course, item, request.POST["ahead_of"])
    if not shelf.drafted(item):
        messages.info(request, "It is published already.")
        return redirect(item.url(shelf.course))
    return redirect(start_publishing(Shelf(shelf.course), author, shelf.drafted(item)))


@on_item
def download(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    data = shelf.read(item.keys[:1]).get(item.keys[0])
    if data is None:
        raise Http404
    return attachment(data, PurePosixPath(item.keys[0]).name, "application/octet-stream")
