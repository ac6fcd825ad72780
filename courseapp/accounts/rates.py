"""Limits on how often things may be done. Each is set well above real use."""

import hashlib
import ipaddress
from datetime import UTC, datetime
from typing import NamedTuple

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpRequest
from django.utils import timezone

from courseapp.cursors import run
from courseapp.refusals import Refused
from grading.text import counted

# One statement, because most answers are the first in their window. It changes no row past the limit.
COUNT_ONE = """
    INSERT INTO accounts_tally ("key", "count", expires_at) VALUES (%s, 1, %s)
    ON CONFLICT ("key") DO UPDATE SET "count" = accounts_tally."count" + 1 WHERE accounts_tally."count" < %s
"""


class Rate(NamedTuple):
    what: str
    most: int
    minutes: int

    def spend(self, who: object) -> None:
        """Raises `Refused` past the limit."""
        now, seconds = timezone.now().timestamp(), self.minutes * 60
        end = (now // seconds + 1) * seconds
        key = hashlib.sha256(f"{self} {who} {end}".encode(errors="replace")).hexdigest()
        database = connections[DEFAULT_DB_ALIAS]
        expires_at = database.ops.adapt_datetimefield_value(datetime.fromtimestamp(end, UTC))
        if not run(database, COUNT_ONE, [key, expires_at, self.most], gives_rows=False).changed:
            wait = counted(int((end - now) // 60) + 1, "minute")
            raise Refused(f"That is too many {self.what} for now. Try again in {wait}.", 429)


ANSWERS = Rate("answers", 120, 1)
GUEST_RUNS = Rate("runs of code for a guest", 40, 10)
QUESTIONS = Rate("questions", 20, 60)
ACCESS_CODES = Rate("tries at an access code", 10, 5)
UPLOADS = Rate("uploads", 30, 10)
EXPORTS = Rate("downloads of your data", 10, 60)
SIGN_INS_TO_ACCOUNT = Rate("tries at signing in", 10, 5)
RESETS_OF_ACCOUNT = Rate("requests for this address", 3, 60)
# A lecture hall of 1,000 may share one address, and each may need several tries.
SIGN_INS_FROM_ADDRESS = Rate("tries at signing in from your network", 5000, 5)
RESETS_FROM_ADDRESS = Rate("requests for a new password from your network", 1000, 60)
NEW_USERS_FROM_ADDRESS = Rate("new visitors from your network", 5000, 60)
HANDSHAKES_FROM_ADDRESS = Rate("launches and single sign-ons from your network", 5000, 5)
GUEST_RUNS_FROM_ADDRESS = Rate("runs of code by guests on your network", 600, 10)


def address_of(request: HttpRequest) -> str:
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    try:
        address = ipaddress.ip_address(hops[-1 - settings.TRUSTED_PROXIES].strip())
    except (IndexError, ValueError):
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or address.packed[:8].hex())  # One subscriber holds a whole /64.
    return str(address)
