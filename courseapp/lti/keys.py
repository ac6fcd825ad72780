"""The site's own keys. A new one is published before it signs, and an old one for a while after."""

import time
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.utils import timezone

from courseapp.accounts.links import new_token
from courseapp.lti.models import Key
from courseapp.sso.tokens import ALGORITHM

NOTICE = timedelta(days=1)
GRACE = timedelta(days=7)
TOKEN_SECONDS = 300
SKEW_SECONDS = 30  # A token from the future is refused by an LMS whose clock is behind.


def make_key(notice: timedelta = timedelta()) -> Key:
    from cryptography.hazmat.primitives.asymmetric import rsa  # Slow to import.
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from jwt.algorithms import RSAAlgorithm

    pair, kid = rsa.generate_private_key(65537, 2048), new_token()
    numbers = RSAAlgorithm.to_jwk(pair.public_key(), as_dict=True)
    return Key.objects.create(
        kid=kid,
        private=pair.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        public={
            "kty": "RSA",
            "use": "sig",
            "alg": ALGORITHM,
            "kid": kid,
            "n": numbers["n"],
            "e": numbers["e"],
        },
        signs_from=timezone.now() + notice,
    )


def signing_key() -> Key:
    return (
        Key.objects.filter(signs_from__lte=timezone.now()).order_by("signs_from", "id").last() or make_key()
    )


def published() -> list[Key]:
    """Oldest first."""
    signing_key()
    keys, long_ago = list(Key.objects.order_by("signs_from", "id")), timezone.now() - GRACE
    return [
        key
        for key, heir in zip(keys, [*keys[1:], None], strict=True)
        if not heir or heir.signs_from > long_ago
    ]


@transaction.atomic
def rotate(*, at_once: bool) -> None:
    kept = [] if at_once else published()
    Key.objects.exclude(pk__in=[key.pk for key in kept]).delete()
    if at_once:
        make_key()
    elif kept[-1].signs_from <= timezone.now():
        make_key(NOTICE)


@lru_cache(maxsize=2)
def loaded(private: str) -> Any:
    """Reading a key also proves it sound, which takes a hundred times as long as a signature."""
    from jwt.algorithms import RSAAlgorithm

    return RSAAlgorithm(RSAAlgorithm.SHA256).prepare_key(private)


def signed(claims: dict[str, Any]) -> str:
    import jwt

    key, now = signing_key(), int(time.time())
    times = {"iat": now - SKEW_SECONDS, "exp": now - SKEW_SECONDS + TOKEN_SECONDS}
    return jwt.encode(claims | times, loaded(key.private), ALGORITHM, {"kid": key.kid})
