"""What someone does to their own account: its password, and the open courses that it is in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.guests import account_of, signed_in, writer
from courseapp.accounts.models import User
from courseapp.accounts.passwords import set_password
from courseapp.accounts.views import account_page
from courseapp.courses.access import ask_to_sign_in, for_readers
from courseapp.courses.models import Course
from courseapp.forms import posted
from courseapp.people.enrolling import admit_visitor, lock_people
from courseapp.people.joining import place_held
from courseapp.people.models import IN_CLASS, ON_ROSTER, Enrolment
from courseapp.refusals import Refused
from grading.text import printable

HELD = "Staff keep a record of your place in this course, so only its instructor can take you out of it."


def free_places(user: User) -> QuerySet[Enrolment]:
    """Those that the student took in an open course, and on which nothing of staff's depends."""
    taken = user.enrolments.filter(IN_CLASS, course__admits_guests=True).exclude(ON_ROSTER)
    # Whoever left and came back would seem to have joined after an assessment that they missed.
    taken = taken.exclude(course__assessments__is_published=True)
    return taken.filter(sittings=None, extensions=None, marks=None, changes=None, lms_members=None)


@transaction.atomic
def leave(user: User, slug: str) -> Course:
    place = user.enrolments.filter(course__slug=slug).first()
    if place is None:
        raise Refused("You are not in that course.")
    lock_people(place.course)
    if not free_places(user).filter(pk=place.pk).delete()[0]:
        raise Refused(HELD)
    return place.course


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    if slug := printable(request.POST.get("leave", "")):
        messages.success(request, f"You have left {leave(user, slug).title}. Your work is kept.")
        return redirect("own-account")
    identities = list(user.identities.all())
    places = user.enrolments.filter(dropped_at=None).select_related("course").defer("course__content")
    context = {
        "identities": identities,
        "sso": settings.SSO_ISSUER and settings.SSO_NAME,
        "has_sso": any(identity.source == settings.SSO_ISSUER for identity in identities),
        "places": places.order_by("-course_id"),
        "free": list(free_places(user)),
        "tab": "account",
    }
    return render(request, "accounts/own.html", context)


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    if not user.has_usable_password():
        return redirect("own-account")
    form = PasswordChangeForm(user, posted(request))
    form.fields["new_password1"].help_text = "At least 10 characters."
    if form.is_bound:
        rates.SIGN_INS_TO_ACCOUNT.spend(user.pk)
    if not form.is_valid():
        back = reverse("own-account")
        return account_page(request, form, "Change your password", "Change password", back=back)
    set_password(user, form.cleaned_data["new_password1"])
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed.")
    return redirect("own-account")


@require_POST
@for_readers
def join(request: HttpRequest, course: Course) -> HttpResponse:
    if not signed_in(request):
        return ask_to_sign_in(request)
    user = writer(request)
    if not place_held(user, course):
        admit_visitor(user, course)
        messages.success(request, "You have joined this course.")
    return redirect(course)
