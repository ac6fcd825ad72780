"""Someone who uses the pages or the API over HTTP. Any reply but a success raises `Wrong`."""

import json
import re
import time
from collections.abc import Callable
from html import unescape
from http.client import HTTPConnection, HTTPMessage
from http.cookies import SimpleCookie
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup
from urllib3 import HTTPResponse, encode_multipart_formdata

POLL = re.compile(rb'class="waiting" hx-get="([^"]+)" hx-trigger="load delay:(\d+)ms')
PATIENCE_SECONDS = 900


class Wrong(Exception):
    """What was timed did not do its job."""


def require(condition: object, problem: object) -> None:
    if not condition:
        raise Wrong(problem)


class Reply(NamedTuple):
    path: str  # After any redirects.
    headers: HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    def shows(self, pattern: str) -> "Reply":
        if not re.search(pattern.encode(), self.body):
            notes = BeautifulSoup(self.text, "html.parser").select(".banner, .errorlist, .verdict .reason")
            raise Wrong(f"{self.path} does not show {pattern}. " + " ".join(note.text for note in notes[:2]))
        return self

    def form(self, selector: str = "main form[method=post]") -> dict[str, Any]:
        """What a form would send if nothing in it were changed."""
        fields: dict[str, Any] = {}
        form = BeautifulSoup(self.body, "html.parser").select_one(selector)
        if form is None:
            raise Wrong(f"{self.path} has no {selector}")
        for box in form.select("input[name], textarea[name], select[name]"):
            if box.name == "textarea":
                value: Any = box.text.removeprefix("\n")
            elif box.name == "select":
                value = (box.select_one("[selected]") or box.select("option")[0]).get("value", "")
            elif box.get("type") in ("checkbox", "radio"):
                value = box.get("value", "on") if box.has_attr("checked") else None
            else:
                value = box.get("value", "")
            if value is not None:
                fields.setdefault(str(box["name"]), []).append(value)
        return fields


class Browser:
    """With a token, it is a client of the API."""

    def __init__(self, url: str, on_reply: Callable[[HTTPMessage], None], token: str = "") -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_SECONDS)
        self.on_reply, self.token, self.cookies, self.last_used = on_reply, token, SimpleCookie(), 0.0

    def get(self, path: str, *, by_script: bool = False) -> Reply:
        return self.request(path, None, {"HX-Request": "true"} if by_script else {})

    def post(self, path: str, fields: dict[str, Any], *, by_script: bool = False) -> Reply:
        if self.token:
            return self.request(path, json.dumps(fields).encode(), {"Content-Type": "application/json"})
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if by_script:
            headers["HX-Request"] = "true"
        return self.request(path, urlencode(fields, doseq=True).encode(), headers)

    def upload(self, path: str, name: str, content: bytes) -> Reply:
        form = {} if self.token else self.get(path).form()
        fields: dict[str, Any] = {field: values[0] for field, values in form.items()}
        body, kind = encode_multipart_formdata(fields | {"file": (name, content)})
        return self.request(path, body, {"Content-Type": kind})

    def request(self, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        headers["Accept-Encoding"] = "gzip, deflate, br, zstd"  # As a browser asks.
        headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        elif body is not None:
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        if time.monotonic() - self.last_used > 1:
            self.connection.close()  # The server hangs up on an idle connection.
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        response = self.connection.getresponse()
        sent, self.last_used = response.read(), time.monotonic()
        self.on_reply(response.headers)
        for cookie in response.headers.get_all("Set-Cookie") or []:
            self.cookies.load(cookie)
        if onward := response.headers["Location"] or response.headers["HX-Redirect"]:
            require(not onward.startswith("/sign-in/"), f"{path} asked for a sign-in")
            return self.get(urljoin(path, onward))
        require(response.status < 300, f"{path} gave {response.status}")
        return Reply(path, response.headers, HTTPResponse(BytesIO(sent), dict(response.headers)).data)

    def wait(self, reply: Reply) -> Reply:
        """For a verdict or a task, at the pace that the page sets."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (poll := POLL.search(reply.body)) or reply.headers["Refresh"]:
            require(time.monotonic() < deadline, f"{reply.path} never finished")
            time.sleep(int(poll[2]) / 1000 if poll else int(reply.headers["Refresh"]))
            reply = self.get(unescape(poll[1].decode()) if poll else reply.path, by_script=bool(poll))
        return reply
