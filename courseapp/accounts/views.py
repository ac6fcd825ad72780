from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from courseapp.accounts import rates
from courseapp.accounts.forms import TAKEN, AddressForm, PasswordForm, RegisterForm, SignInForm
from courseapp.accounts.guests import guest_on, signed_in
from courseapp.accounts.links import live_links
from courseapp.accounts.merging import merge_guest
from courseapp.accounts.models import Identity, User, plain_email
from courseapp.accounts.passwords import mail_reset_link, may_reset, recover, why_no_link
from courseapp.courses.access import not_yours
from courseapp.forms import form_page, posted
from courseapp.people.enrolling import adopt_orphans
from courseapp.refusals import Refused

SPENT_LINK = "This link has been used, or has expired. Whoever gave it to you can make another."
FRESH = timedelta(minutes=10)


def next_in(request: HttpRequest) -> str:
    target = request.GET.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if is_ours and target.isprintable() else reverse("home")


def onward(request: HttpRequest) -> HttpResponse:
    return redirect(next_in(request))


def account_page(request: HttpRequest, form: BaseForm, title: str, button: str, **more: Any) -> HttpResponse:
    sso = settings.SSO_ISSUER and settings.SSO_NAME
    return form_page(request, form, title, button, template="accounts/form.html", sso=sso, **more)


def enter(request: HttpRequest, user: User) -> None:
    if signed_in(request) != user or request.method == "POST":
        login(
            request, user
        )  # Not at each launch from an LMS: it spoils the forms that are open in other tabs.
    request.session["signed_in_at"] = timezone.now().timestamp()
    if "keep_guest_work" in request.POST and (guest := guest_on(request)):
        merge_guest(guest, user)


def freshly_signed_in(request: HttpRequest) -> User | None:
    """An older sign-in may have been left behind on a shared computer."""
    is_fresh = request.session.get("signed_in_at", 0) > (timezone.now() - FRESH).timestamp()
    return signed_in(request) if is_fresh else None


def set_lost_password(request: HttpRequest, user: User, password: str) -> None:
    for way in recover(user, password):
        messages.warning(
            request, f"For safety, this no longer opens your account until you link it again: {way}."
        )


def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, posted(request))
    if form.is_bound:
        address = rates.address_of(request)
        rates.SIGN_INS_FROM_ADDRESS.spend(address)
        # Counted by address too, so that nobody can lock a classmate out from elsewhere.
        rates.SIGN_INS_TO_ACCOUNT.spend((address, plain_email(form.data.get("username"))))
    if not form.is_valid():
        return account_page(request, form, "Sign in", "Sign in", guest=guest_on(request), offer="register")
    enter(request, form.get_user())
    return onward(request)


def new_user(form: RegisterForm, *, is_instructor: bool) -> User | None:
    user = User(name=form.cleaned_data["name"], email=form.cleaned_data["email"], is_instructor=is_instructor)
    user.is_admin = is_instructor and not User.objects.filter(is_admin=True).exists()
    user.set_password(form.cleaned_data["password"])
    try:
        with transaction.atomic():
            user.save()
            if user.is_admin:
                adopt_orphans()
    except IntegrityError:
        form.add_error("email", TAKEN)
        return None
    return user


def register(request: HttpRequest) -> HttpResponse:
    if not settings.REGISTRATION:
        return redirect(reverse("sign-in", query={"next": next_in(request)}))
    form = RegisterForm(posted(request))
    if form.is_bound:
        rates.NEW_USERS_FROM_ADDRESS.spend(rates.address_of(request))
    if form.is_valid() and (user := new_user(form, is_instructor=False)):
        enter(request, user)
        return onward(request)
    return account_page(request, form, "Register", "Register", guest=guest_on(request), offer="sign-in")


def one_time_link(request: HttpRequest, token: str) -> HttpResponse:
    link = live_links(token).first()
    # Whom staff may help can change between the making of a link and its use.
    if link is None or (link.user and link.issuer and why_no_link(link.issuer, link.user)):
        raise Refused(SPENT_LINK, 410)
    form = PasswordForm(posted(request)) if link.user else RegisterForm(posted(request))
    if form.is_valid():
        with transaction.atomic():
            user = new_user(form, is_instructor=True) if isinstance(form, RegisterForm) else link.user
            if user and not live_links(token).delete()[0]:
                raise Refused(SPENT_LINK, 410)
            if link.user:
                set_lost_password(request, link.user, form.cleaned_data["password"])
        if user:
            enter(request, user)
            return redirect("home")
    guest = guest_on(request)
    if link.user:
        return account_page(
            request, form, f"Set a password for {link.user.email}", "Set password", guest=guest
        )
    return account_page(request, form, "Make an instructor's account", "Make account", guest=guest)


@require_POST
def unlink(request: HttpRequest, number: int) -> HttpResponse:
    """By the account's owner, or by the administrator."""
    user, identity = signed_in(request), Identity.objects.filter(pk=number).first()
    if not (user and identity and (user.is_admin or user == identity.user)):
        return not_yours(request)
    if user == identity.user and not user.has_usable_password():
        raise Refused("Your account has no password, so only the site's administrator can unlink this.")
    identity.delete()
    messages.success(request, f"This no longer opens the account: {identity}.")
    return redirect("own-account" if user == identity.user else f"/accounts/{identity.user_id}/")


def lost_password(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address has an account."""
    form = AddressForm(posted(request))
    if not settings.SENDS_MAIL:
        return render(request, "accounts/lost.html")
    if not form.is_valid():
        introduction = "Give the address that you sign in with, and a link that sets a new one is sent to it."
        return account_page(request, form, "Lost your password?", "Send a link", introduction=introduction)
    rates.RESETS_FROM_ADDRESS.spend(rates.address_of(request))
    rates.RESETS_OF_ACCOUNT.spend(form.cleaned_data["email"])
    mail_reset_link(form.cleaned_data["email"])
    messages.success(request, "If that address has an account, a link is on its way. It works for an hour.")
    return redirect("sign-in")


def reset_password(request: HttpRequest, number: int, token: str) -> HttpResponse:
    user = may_reset(number, token)
    if user is None:
        raise Refused("This link has been used, or has expired. Ask for another on the sign-in page.", 410)
    form = PasswordForm(posted(request))
    if not form.is_valid():
        title = f"Set a password for {user.email}"
        return account_page(request, form, title, "Set password", guest=guest_on(request))
    set_lost_password(request, user, form.cleaned_data["password"])
    enter(request, user)
    return redirect("home")
