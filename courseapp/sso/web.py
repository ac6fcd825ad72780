"""Every request that the site makes to an LMS or a sign-on provider."""

import re
import time
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from courseapp.refusals import Refused
from grading.text import printable, shortened

Shape = TypeVar("Shape", bound=BaseModel)

TIMEOUT_SECONDS = 15
LARGEST_REPLY_BYTES = 10_000_000
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Narrow, so that no browser or library can read another host into it, and so that it is safe in a header.
URL = re.compile(
    r"(https?)://([a-z0-9.-]+|\[::1\])(?::([0-9]{1,5}))?(?:[/?][!-~]*)?", re.IGNORECASE | re.ASCII
)
# The part of an error that is for people, at whatever depth. Canvas and OAuth have these.
MESSAGE = re.compile(r'"(?:message|error_description)": ?"([^"\\]+)"')


class Unreachable(Refused):
    """There was no reply that could be read. A later try may do better."""

    def __init__(self, message: str) -> None:
        super().__init__(message, 502)


def as_line(value: Any) -> str:
    return " ".join(printable(str(value)).split())[:200] if isinstance(value, str | int) else ""


Words = Annotated[str, BeforeValidator(as_line)]  # A name or a title, which is never a reason to refuse.
Id = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{1,255}$")]
Url = Annotated[str, StringConstraints(pattern=r"^[!-~]{0,2000}$")]


class Received(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, validate_by_name=True)


def origin_of(url: str) -> str:
    """Empty unless it is https, or http on the loopback."""
    if not (found := URL.fullmatch(url)):
        return ""
    scheme, host, port = found[1].lower(), found[2].lower(), found[3]
    if scheme == "http" and host not in LOOPBACK:
        return ""
    return f"{scheme}://{host}" + (
        "" if port in (None, {"http": "80", "https": "443"}[scheme]) else f":{port}"
    )


def with_query(url: str, query: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{query}"


class Reply(NamedTuple):
    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes

    @property
    def is_ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def complaint(self) -> str:
        whole = self.content[:1000].decode(errors="replace")
        text = shortened(as_line(found[1] if (found := MESSAGE.search(whole)) else whole), 199)
        return f"{origin_of(self.url)} answered {self.status}" + (f": {text}" if text else ".")

    def read(self, shape: type[Shape]) -> Shape:
        if not self.is_ok:
            raise Unreachable(self.complaint)
        try:
            return shape.model_validate_json(self.content)
        except ValidationError as error:
            raise Unreachable(f"The reply from {origin_of(self.url)} could not be read.") from error


def without_location(response: Any, **unused: Any) -> None:
    """Or requests would read the whole of a redirect's body, however long, even though it follows none."""
    response.headers.pop("Location", None)


def call(method: str, url: str, headers: Mapping[str, str], body: Any = None) -> Reply:
    """A redirect is a reply like any other, and is not followed."""
    import requests  # Slow to import, and most sites never call anyone.
    import urllib3

    if not (origin := origin_of(url)):
        raise Refused(f"Fitmark calls only https addresses, and not {as_line(url)}.", 502)
    deadline, content = time.monotonic() + TIMEOUT_SECONDS, bytearray()
    try:
        with requests.request(
            method,
            url,
            data=body,
            headers={"User-Agent": "Fitmark", "Accept": "application/json", **headers},
            auth=lambda request: request,  # Or a .netrc file would put in its own.
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
            hooks={"response": without_location},
        ) as response:
            while piece := response.raw.read1(65_536, decode_content=True):
                content += piece
                if len(content) > LARGEST_REPLY_BYTES or time.monotonic() > deadline:
                    raise Unreachable(f"The reply from {origin} was too long or too slow.")
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise Unreachable(f"{origin} could not be reached ({type(error).__name__}).") from error
    return Reply(url, response.status_code, response.headers, bytes(content))
