"""Sign in someone whom an LMS or a provider has vouched for. An email address never chooses the account."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.accounts.guests import guest_on, signed_in
from courseapp.accounts.models import Identity, User, plain_email
from courseapp.accounts.views import enter, freshly_signed_in
from courseapp.refusals import Refused
from courseapp.sso.handshakes import spend
from courseapp.sso.models import Handshake

NAMELESS = "Name withheld"
TAKEN = "An account here has your email address. If it is yours, sign in to it."


def address_in(text: str) -> str:
    """Empty if it is not one."""
    with suppress(ValidationError):
        validate_email(email := plain_email(text))
        return email if len(email) <= 254 else ""
    return ""


class Outsider(NamedTuple):
    source: str
    subject: str
    via: str  # The source's name.
    name: str
    email: str

    @property
    def account(self) -> User | None:
        return User.objects.filter(identities__source=self.source, identities__subject=self.subject).first()


def welcome(
    request: HttpRequest,
    handshake: Handshake,
    outsider: Outsider,
    *,
    may_be_known: bool = False,
    warning: str = "",
    objection_to: Callable[[User | None], str] = lambda account: "",
) -> User | HttpResponse:
    """Their account, signed in, or else a page that asks them something first and posts back here.

    `objection_to` says why they may not be linked to an account or, given None, have a new one.
    """
    owner, guest, holder = outsider.account, guest_on(request), freshly_signed_in(request)
    linking = holder if "link" in request.POST else None
    if request.method != "POST":
        if not owner and outsider.email and User.objects.filter(email=outsider.email).exists():
            warning = warning or TAKEN
        is_in_doubt = not owner and (may_be_known or warning or signed_in(request))
        if is_in_doubt or (guest and not (owner and owner == signed_in(request))):
            not_new = objection_to(None)
            context = {
                "outsider": outsider,
                "owner": owner,
                "guest": guest,
                "holder": None if objection_to(holder) else holder,
                "may_be_new": not not_new,
                "warning": not_new or warning,
            }
            return render(request, "sso/welcome.html", context)
    elif not owner and "link" in request.POST and not (holder and request.POST["link"] == str(holder.pk)):
        raise Refused("Your sign-in is no longer fresh. Go back, and sign in again to link the account.", 403)
    if not owner and (objection := objection_to(linking)):
        raise Refused(objection, 403)
    with transaction.atomic():
        spend(handshake)
        user = owner or link(outsider, linking)
    enter(request, user)
    return user


def link(outsider: Outsider, user: User | None) -> User:
    """To their account, or to a new one."""
    called = ", ".join(filter(None, (outsider.name, outsider.email)))
    try:
        with transaction.atomic():
            return Identity.objects.create(
                user=user or new_account(outsider),
                source=outsider.source,
                subject=outsider.subject,
                description=f"{outsider.via} ({called})",
            ).user
    except IntegrityError:
        if owner := outsider.account:  # Another tab has just made it.
            return owner
        raise Refused(f"That account is linked to someone else in {outsider.via} already.") from None


def new_account(outsider: Outsider) -> User:
    """With no password and, if another account has their address, no email."""
    user = User(name=outsider.name)
    user.set_unusable_password()
    user.save()
    with suppress(IntegrityError), transaction.atomic():
        User.objects.filter(pk=user.pk).update(email=outsider.email or None)
        user.email = outsider.email or None
    return user
