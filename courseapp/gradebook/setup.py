"""Categories and columns, as instructors set them up."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of
from courseapp.courses.access import for_instructors, for_staff
from courseapp.courses.models import Course
from courseapp.forms import ReasonForm, form_page, posted
from courseapp.gradebook.book import Book
from courseapp.gradebook.editing import Edit, Entry, editing, entries_in, save_edits
from courseapp.gradebook.models import FROM_STAFF, Category, Column
from courseapp.gradebook.points import in_figures, in_units
from courseapp.gradebook.reading import columns_of
from courseapp.gradebook.setup_forms import CategoryForm, ColumnForm


def record(request: HttpRequest, course: Course, what: str, reason: str = "") -> None:
    course.changes.create(author=account_of(request), what=what, reason=reason)
    messages.info(request, what)


def record_either(request: HttpRequest, course: Course, before: str, after: str, form: forms.Form) -> None:
    """`before` is empty for something new."""
    if before != after:
        what = f"Changed {before} to {after}." if before else f"Added {after}."
        record(request, course, what, form.cleaned_data.get("reason", ""))


def category_in_words(category: Category) -> str:
    titles = ", ".join(category.columns.order_by("id").values_list("title", flat=True)) or "nothing"
    settings = f"{Decimal(category.weight).normalize():f}%, dropping {category.drop_lowest}, holding {titles}"
    return f"the category {category.name} ({settings})"


def column_in_words(column: Column) -> str:
    category = column.category or "no category"
    return f"the column {column.title} (out of {in_figures(column.possible)}, in {category})"


def setup_form(
    request: HttpRequest, course: Course, form: forms.Form, title: str, **more: Any
) -> HttpResponse:
    back = reverse("gradebook-setup", args=[course.slug])
    page = {"button": "Save", "template": "gradebook/setup_form.html", "back": back, "tab": "gradebook"}
    return form_page(request, form, title, course=course, **page | more)


@for_staff
def setup_page(request: HttpRequest, course: Course) -> HttpResponse:
    book = Book(course)
    weights = sum(category.weight for category in book.categories)
    context = {
        "course": course,
        "tab": "gradebook",
        "categories": course.categories.annotate(size=Count("columns")).order_by("id"),
        "weights": weights,
        # Columns that are in no category take what the categories leave, and a note says so.
        "is_scaled": weights > 100 or (weights < 100 and not book.places_in(None)),
        "columns": columns_of(course).select_related("category"),
        "notes": book.notes(),
    }
    return render(request, "gradebook/setup.html", context)


@for_instructors
def category_page(request: HttpRequest, course: Course, number: int | None = None) -> HttpResponse:
    category = Category(course=course) if number is None else get_object_or_404(course.categories, pk=number)
    form = CategoryForm(posted(request), course, category)
    if not form.is_valid():
        title = category.name or "New category"
        return setup_form(request, course, form, title, removable=category.pk and "category")
    chosen = form.cleaned_data
    with transaction.atomic():
        before = category_in_words(category) if category.pk else ""
        category.name, category.weight = chosen["name"], chosen["weight"]
        category.drop_lowest = chosen["drop_lowest"] or 0
        category.save()
        category.columns.set(course.columns.filter(pk__in=chosen.get("columns", [])))
        record_either(request, course, before, category_in_words(category), form)
    return redirect("gradebook-setup", course.slug)


@for_instructors
def remove_category(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    category, form = get_object_or_404(course.categories, pk=number), ReasonForm(posted(request))
    if not form.is_valid():
        warning = "Its columns keep their marks, and will be in no category. Totals will change."
        return setup_form(request, course, form, f"Remove {category}", button="Remove", introduction=warning)
    with transaction.atomic():
        record(request, course, f"Removed {category_in_words(category)}.", form.cleaned_data["reason"])
        category.delete()
    return redirect("gradebook-setup", course.slug)


@for_instructors
def column_page(request: HttpRequest, course: Course, number: int | None = None) -> HttpResponse:
    column = Column(course=course) if number is None else get_object_or_404(course.columns, pk=number)
    form = ColumnForm(posted(request), course, column)
    if not form.is_valid():
        title = column.title or "New column for work on paper"
        return setup_form(request, course, form, title, removable=column.pk and column.is_paper and "column")
    before, chosen = column_in_words(column) if column.pk else "", form.cleaned_data
    column.category = chosen["category"]
    if column.is_paper:
        column.title, column.possible = chosen["title"], in_units(chosen["possible"])
    with transaction.atomic():
        # Only what the form holds, since the rest may have been changed elsewhere.
        column.save(update_fields=chosen.keys() - {"reason"} if column.pk else None)
        record_either(request, course, before, column_in_words(column), form)
    return (
        redirect("gradebook-setup", course.slug)
        if before
        else redirect("paper-marks", course.slug, column.pk)
    )


def paper_column(course: Course, number: int) -> Column:
    return get_object_or_404(course.columns, assessment=None, pk=number)


@for_instructors
def remove_column(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    column, form, author = paper_column(course, number), ReasonForm(posted(request)), account_of(request)
    filled = column.marks.filter(FROM_STAFF)
    if not form.is_valid():
        warning = f"Its marks ({filled.count():,}) go with it. Each is first copied to the record of changes."
        return setup_form(request, course, form, f"Remove {column}", button="Remove", introduction=warning)
    with editing(column):
        reason, held = (
            form.cleaned_data["reason"],
            entries_in(column, filled.values_list("enrolment", flat=True)),
        )
        save_edits(column, {pk: Edit(entry, Entry()) for pk, entry in held.items()}, author, reason)
        record(request, course, f"Removed {column_in_words(column)}.", reason)
        column.delete()
    return redirect("gradebook-setup", course.slug)


@for_instructors
@require_POST
def show_column(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    column, is_shown = paper_column(course, number), "show" in request.POST
    with transaction.atomic():
        if course.columns.filter(pk=column.pk, is_shown=not is_shown).update(is_shown=is_shown):
            record(request, course, f"{column} is now {'shown to' if is_shown else 'hidden from'} students.")
    return redirect("gradebook-setup", course.slug)
