"""Keep an uploaded table while staff look at its preview."""

from collections.abc import Callable
from datetime import timedelta

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from courseapp.accounts import rates
from courseapp.accounts.guests import account_of
from courseapp.courses.models import Course
from courseapp.forms import form_page, posted
from courseapp.gradebook.models import HeldFile
from courseapp.refusals import Refused
from exercises.files import BadFile
from grading.text import printable

KEPT_FOR = timedelta(days=1)
KEPT_FOR_EACH = 5


class FileForm(forms.Form):
    file = forms.FileField(help_text="CSV or a workbook, up to 10 MB.")


def hold(request: HttpRequest, course: Course, name: str, content: bytes) -> HeldFile:
    author = account_of(request)
    rates.UPLOADS.spend(author.pk)
    held = HeldFile.objects.create(course=course, author=author, name=printable(name), content=content)
    older = HeldFile.objects.filter(author=author).order_by("-id").values_list("pk", flat=True)
    HeldFile.objects.filter(pk__in=list(older[KEPT_FOR_EACH:])).delete()
    return held


def find_held(request: HttpRequest, course: Course, number: int) -> HeldFile | None:
    files = HeldFile.objects.filter(course=course, author=account_of(request), pk=number)
    return files.filter(sent_at__gte=timezone.now() - KEPT_FOR).first()


def upload_page(
    request: HttpRequest, course: Course, read: Callable[[bytes], object], title: str, introduction: str
) -> HttpResponse:
    """Takes a file that `read` can make sense of, and goes on to `uploads/<id>/`."""
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        content = form.cleaned_data["file"].read()
        try:
            read(content)
        except BadFile as problem:
            form.add_error("file", str(problem))
        else:
            held = hold(request, course, form.cleaned_data["file"].name, content)
            return redirect(f"{request.path}s/{held.pk}/?{request.GET.urlencode()}".rstrip("?"))
    page = {"course": course, "tab": "gradebook", "back": "./", "introduction": introduction}
    return form_page(request, form, title, "Preview", **page)


def held_file(request: HttpRequest, course: Course, number: int) -> bytes:
    if not (held := find_held(request, course, number)):
        raise Refused("That file is no longer kept. Upload it again.", 404)
    return bytes(held.content)
