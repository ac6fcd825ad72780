"""Personal tokens, and the page on which they are made and revoked."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.accounts.guests import account_of
from courseapp.accounts.links import hashed, in_full
from courseapp.accounts.models import User
from courseapp.api.models import Token
from courseapp.forms import Line, form_page, posted
from courseapp.prepared import Prepared, PreparedUpdate, Update

MOST_TOKENS = 20
USE_NOTED_EVERY = timedelta(minutes=1)  # So that reading is not a write each time.
LIFETIMES = {1: "A day", 30: "30 days", 120: "120 days", 365: "A year"}


def tokens_of(user: User) -> QuerySet[Token]:
    return user.tokens.filter(password_stamp=user.get_session_auth_hash())


def make_token(user: User, name: str, days: int) -> str:
    secret = f"fitmark_{secrets.token_hex(24)}"  # One word, so that a double click selects all of it.
    user.tokens.create(
        name=name,
        token_hash=hashed(secret),
        password_stamp=user.get_session_auth_hash(),
        expires_at=timezone.now() + timedelta(days=days),
    )
    return secret


@Prepared
def token_with(token_hash: str) -> Iterable[Token]:
    return Token.objects.select_related("user").filter(token_hash=token_hash)


@PreparedUpdate
def note_use(token: int, now: datetime) -> Update:
    return Token.objects.filter(pk=token), {"used_at": now}


def use_token(secret: str) -> Token | None:
    token = token_with.first(hashed(secret))
    if not token or token.has_expired or token.password_stamp != token.user.get_session_auth_hash():
        return None
    if not token.used_at or token.used_at < timezone.now() - USE_NOTED_EVERY:
        note_use(token.pk, timezone.now())
    return token


class TokenForm(forms.Form):
    name = Line(max_length=60, help_text="Where you will use it, such as “Laptop” or “Colab”.")
    days = forms.TypedChoiceField(
        label="It works for", choices=list(LIFETIMES.items()), coerce=int, initial=120
    )


@login_required
def tokens_page(request: HttpRequest) -> HttpResponse:
    user, form = account_of(request), TokenForm(posted(request), label_suffix="")
    tokens = list(tokens_of(user).order_by("-id"))
    if form.is_valid() and len(tokens) >= MOST_TOKENS:
        form.add_error(None, f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    if form.is_valid():
        made = {"secret": make_token(user, **form.cleaned_data), "site": in_full(request, "/").rstrip("/")}
        return render(request, "api/token.html", form.cleaned_data | made)
    return form_page(request, form, "Your tokens", "Make a token", template="api/tokens.html", tokens=tokens)


@require_POST
@login_required
def revoke(request: HttpRequest, number: int) -> HttpResponse:
    token = get_object_or_404(account_of(request).tokens, pk=number)
    token.delete()
    messages.success(request, f"The token “{token}” is revoked.")
    return redirect("tokens")
