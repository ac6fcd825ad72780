"""One-time links, which stand in for a default password and for a mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import OneTimeLink, User

LIFETIME = timedelta(days=2)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_link(user: User | None = None) -> str:
    """The link's path. Any earlier link for the same purpose stops working."""
    token = secrets.token_urlsafe(24)
    OneTimeLink.objects.filter(user=user).delete()
    OneTimeLink.objects.create(token_hash=hashed(token), user=user, expires_at=timezone.now() + LIFETIME)
    return reverse("one-time-link", args=[token])


def live_links(token: str) -> QuerySet[OneTimeLink]:
    return OneTimeLink.objects.filter(token_hash=hashed(token), expires_at__gt=timezone.now())
