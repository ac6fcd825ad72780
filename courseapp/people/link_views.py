"""Join links and invitations: the pages that hand them out, and those that they lead to."""

from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of, signed_in
from courseapp.accounts.links import in_full
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import posted
from courseapp.people import invitations, joining
from courseapp.people.enrolling import lock_people
from courseapp.people.forms import LinkForm
from courseapp.people.models import Invitation
from courseapp.people.pairing import unclaimed_in
from courseapp.queue.tasks import start_task
from courseapp.refusals import Refused
from courseapp.tables import attachment


@for_instructors
def links(request: HttpRequest, course: Course) -> HttpResponse:
    form = LinkForm(posted(request), initial={"role": request.GET.get("role")})
    if form.is_valid():
        joining.make_link(course, author=account_of(request), **form.cleaned_data)
        return redirect(f"{request.path}#join-links")
    live = joining.live_links().filter(course=course).order_by("-id")
    counts = unclaimed_in(course).aggregate(
        unclaimed=Count("pk"),
        mailed=Count("invitation__mailed_at"),
        unmailed=Count("pk", filter=Q(invitation__mailed_at=None) & ~Q(email="")),
        without_email=Count("pk", filter=Q(email="")),
    )
    context = {
        "course": course,
        "form": form,
        "links": [(link, in_full(request, link.get_absolute_url())) for link in live],
        "counts": counts,
        "is_local": urlsplit(in_full(request, "/")).hostname in ("localhost", "127.0.0.1", "::1"),
        "sends_mail": settings.SENDS_MAIL,
        "tab": "people",
    }
    return render(request, "people/links.html", context)


@require_POST
@for_instructors
def revoke(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    joining.revoke(get_object_or_404(course.join_links, pk=number), account_of(request))
    messages.success(request, "The link is revoked. Those who have joined by it stay.")
    return redirect("links", course.slug)


@require_POST
@for_instructors
def download(request: HttpRequest, course: Course) -> HttpResponse:
    export = invitations.for_mail_merge(course, partial(in_full, request))
    course.changes.create(author=account_of(request), what="Downloaded the invitation links.")
    return attachment(export.data, f"{course.slug}-invitations.csv", export.content_type)


@require_POST
@for_instructors
@transaction.atomic
def mail(request: HttpRequest, course: Course, number: int | None = None) -> HttpResponse:
    """To one student or, with no number, to all who have not had theirs or (`again`) have not used it."""
    if not settings.SENDS_MAIL:
        raise Http404
    lock_people(course)
    places, url, title = unclaimed_in(course), reverse("links", args=[course.slug]), "Mailing invitations"
    if number is not None:
        places, url = places.filter(pk=number), get_object_or_404(places, pk=number).get_absolute_url()
    # A second click must not send everything twice.
    if running := course.tasks.filter(title=title, finished_at=None, arguments__url=url).first():
        return redirect(running)
    if number or "again" in request.POST:
        Invitation.objects.filter(enrolment__in=places).update(mailed_at=None)
    author = account_of(request)
    return redirect(start_task(course, author, title, invitations.mail_invitations, url=url, only=number))


@require_POST
@for_instructors
def replace(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    place = get_object_or_404(unclaimed_in(course), pk=number)
    invitations.replace_invitation(place, account_of(request))
    messages.success(request, "The old link no longer works. The new one is below.")
    return redirect(place)


def join(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link changes nothing, because mail scanners open every link."""
    link, user = joining.live_links().filter(token=token).first(), signed_in(request)
    if link is None:
        raise Refused(joining.DEAD_LINK, 410)
    if user and request.method == "POST":
        joining.join(link, user)
        return redirect(link.course)
    place = user and joining.place_held(user, link.course)
    is_in = place and not joining.is_promotion(place, link)
    return render(request, "people/join.html", {"joining": link.course, "link": link, "is_in": is_in})


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    user = signed_in(request)
    place = invitations.place_invited_by(token, user)
    if user and (place.user_id or request.method == "POST"):
        invitations.claim(place.course, token, user)
        return redirect(place.course)
    return render(request, "people/join.html", {"joining": place.course, "place": place})
