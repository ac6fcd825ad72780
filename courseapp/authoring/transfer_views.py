"""Bring in a question bank or a whole course, and take the course away."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import writer
from courseapp.authoring import drafts, transfers
from courseapp.authoring.access import page
from courseapp.authoring.items import library_url
from courseapp.authoring.listing import tabs_of
from courseapp.authoring.models import Upload
from courseapp.authoring.publishing import drafts_mark, start_publishing, with_needs
from courseapp.authoring.reports import bank_report, unpublished, zip_report
from courseapp.authoring.shelf import Shelf
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.courses.sources import published_files
from courseapp.forms import posted
from courseapp.queue.tasks import start_task
from courseapp.refusals import Refused
from courseapp.tables import attachment
from exercises.archives import zipped
from grading.text import counted, printable, shortened

MOST_KEPT = 20


class UploadForm(forms.Form):
    file = forms.FileField()


@for_instructors
def transfer_page(request: HttpRequest, course: Course) -> HttpResponse:
    shelf, uploads = Shelf(course), course.library_uploads.defer("content", "report").select_related("author")
    return page(
        request, "transfer", shelf, uploads=uploads.order_by("-id"), section="transfer", **tabs_of(shelf)
    )


@for_instructors
def upload(request: HttpRequest, course: Course, is_bank: bool) -> HttpResponse:
    shelf, form = Shelf(course), UploadForm(posted(request), request.FILES or None)
    drafts.require_writable(shelf)
    if not form.is_valid():
        for problem in form.errors.get("file", []):
            messages.warning(request, f"Nothing was uploaded. {problem}")
        return redirect(f"{library_url(course)}transfer/")
    author, file, uploads = writer(request), form.cleaned_data["file"], course.library_uploads
    name = shortened(printable(file.name), 200)
    with transaction.atomic():
        newest = uploads.filter(made_at__gt=timezone.now() - Upload.KEPT_FOR).order_by("-id")[: MOST_KEPT - 1]
        uploads.exclude(pk__in=list(newest.values_list("pk", flat=True))).only("pk").delete()
        made = uploads.create(author=author, name=name, is_bank=is_bank, content=file.read())
        function = transfers.import_bank if is_bank else transfers.compare_zip
        return redirect(start_task(course, author, f"Reading {name}", function, number=made.pk))


def upload_in(course: Course, number: int) -> Upload:
    return get_object_or_404(course.library_uploads.defer("content"), pk=number)


@for_instructors
def report_page(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    shelf, found = Shelf(course), upload_in(course, number)
    report = found.report or {}
    context = {"upload": found, "report": report}
    if "imported" in report:
        return page(request, "bank_report", shelf, **context, **bank_report(request, shelf, report))
    if "differences" in report:
        return page(request, "zip_report", shelf, **context, **zip_report(request, shelf, report))
    return page(request, "no_report", shelf, **context)


@require_POST
@for_instructors
def settle(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    author, found, action = writer(request), upload_in(course, number), request.POST.get("action")
    report = found.report or {}
    with drafts.locked(course) as shelf:
        if "differences" in report:
            if action == "compare":
                return redirect(start_task(course, author, "Comparing", transfers.compare_zip, number=number))
            if not request.POST.get("base") == report["base"] == shelf.course.digest:
                raise Refused(drafts.CHANGED_MEANWHILE)
            return redirect(
                start_task(course, author, f"Publishing {found}", transfers.publish_zip, number=number)
            )
        if "imported" not in report:
            raise Http404
        if request.POST.get("mark") != drafts_mark(shelf) or not (items := unpublished(shelf, report)):
            raise Refused(drafts.CHANGED_MEANWHILE)
        if action != "discard":
            return redirect(start_publishing(shelf, author, with_needs(shelf, items)))
        drafts.discard(shelf, [key for item in items for key in shelf.drafted(item)])
    messages.info(request, f"Discarded {counted(len(items), 'draft')}.")
    return redirect(transfers.upload_url(found))


@for_instructors
def download(request: HttpRequest, course: Course) -> HttpResponse:
    return attachment(zipped(published_files(course)), f"{course.slug}.zip", "application/zip")
