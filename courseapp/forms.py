"""What the site's forms and search boxes have in common."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.refusals import Refused
from grading.text import printable

LONGEST_SEARCH = 254
LONGEST_TEXT = 4000


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def small_number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise Http404
    return int(text)


def search_in(request: HttpRequest) -> str:
    return " ".join(printable(request.GET.get("find", ""))[:LONGEST_SEARCH].split())


def matching(search: str, *fields: str) -> Q:
    pattern = re.escape(search)  # SQLite's LIKE ignores case only in ASCII, and so would miss an É.
    return Q(*((f"{field}__iregex", pattern) for field in fields), _connector=Q.OR)


def form_page(
    request: HttpRequest, form: forms.BaseForm, title: str, button: str, **more: Any
) -> HttpResponse:
    """A page that is one form. `more` may hold a `template` that extends site/form.html."""
    context = {"form": form, "title": title, "button": button, **more}
    return render(request, more.get("template", "site/form.html"), context)


@contextmanager
def refusals_in(form: forms.BaseForm) -> Iterator[None]:
    """A refusal becomes the form's error, so that the page comes back as it was filled in."""
    try:
        yield
    except Refused as refused:
        form.add_error(None, str(refused))


class Line(forms.CharField):
    def to_python(self, value: str | None) -> str:
        return " ".join(printable(value or "").split())


class Prose(forms.CharField):
    def __init__(self, *, rows: int = 3, max_length: int | None = LONGEST_TEXT, **options: Any) -> None:
        super().__init__(max_length=max_length, **{"widget": forms.Textarea({"rows": rows}), **options})

    def to_python(self, value: str | None) -> str:
        return printable(value or "").strip()


class Moment(forms.DateTimeField):
    """In the course's zone. A time that the clocks skip, or pass twice, is refused."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    default_error_messages = {
        "ambiguous_timezone": "The clocks change then, so that time comes twice or not at all."
    }

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        if moment and not 2000 <= moment.year < 2200:
            raise forms.ValidationError("Check the year.")
        return moment


class Amount(forms.DecimalField):
    """Points, a weight or a percentage. With at most two decimals, 9,5 can only mean 9.5."""

    widget = forms.TextInput({"inputmode": "decimal", "class": "short"})

    def __init__(self, **options: Any) -> None:
        super().__init__(decimal_places=2, **{"min_value": 0, "max_value": 9999, **options})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)


class Reason(Line):
    """Why staff are making a change. It goes into the record of changes."""

    def __init__(self, **options: Any) -> None:
        options = {"label": "Reason", "help_text": "Kept with your name and the time."} | options
        super().__init__(max_length=500, **options)


class ReasonForm(forms.Form):
    reason = Reason()
