"""Someone using a running site over HTTP, as a page's script does."""

import re
import time
from html import unescape
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

COURSE = "/courses/ml-foundations"
PASSWORD = "a long enough password"


class Failed(RuntimeError):
    def __init__(self, path: str, status: int, text: str) -> None:
        super().__init__(f"{path} gave {status}: {text[-600:]}")
        self.status = status


class Visitor:
    def __init__(self, url: str) -> None:
        self.address = urlsplit(url).netloc
        self.connection = HTTPConnection(self.address, timeout=60)
        self.cookies = SimpleCookie()
        self.forms: dict[str, dict[str, str]] = {}
        self.last_used = 0.0

    def request(self, path: str, form: dict[str, str] | None = None) -> str:
        headers = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
        if form is not None:
            headers |= {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        if time.monotonic() - self.last_used > 1:
            self.connection.close()  # The server hangs up on an idle connection.
        method, body = ("GET", None) if form is None else ("POST", urlencode(form))
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        text, self.last_used = response.read().decode(), time.monotonic()
        for cookie in response.headers.get_all("Set-Cookie") or []:
            self.cookies.load(cookie)
        if response.status >= 400:
            raise Failed(path, response.status, text)
        return text

    def register(self, name: str, email: str, link: str = "/register/") -> "Visitor":
        self.request(urlsplit(link).path)
        self.request(urlsplit(link).path, {"name": name, "email": email, "password": PASSWORD})
        if joining := re.search(r'/join".*name="owner" value="([^"]*)"', self.request(f"{COURSE}/")):
            self.request(f"{COURSE}/join", {"owner": joining[1]})
        return self

    def form_of(self, exercise: str) -> dict[str, str]:
        if exercise not in self.forms:
            page = self.request(f"{COURSE}/exercises/{exercise}/")
            self.forms[exercise] = dict(re.findall(r'name="(owner|version)" value="([^"]*)"', page))
        return self.forms[exercise]

    def send(self, exercise: str, answer: str) -> str:
        """The first reply, which acknowledges the submission."""
        return self.request(
            f"{COURSE}/exercises/{exercise}/submit", self.form_of(exercise) | {"answer": answer}
        )

    def wait(self, reply: str, patience: float = 180) -> str:
        """The verdict's status, asked for at the pace that the server sets."""
        deadline = time.monotonic() + patience
        while poll := re.search(r'class="waiting" hx-get="([^"]+)" hx-trigger="load delay:(\d+)ms', reply):
            if time.monotonic() > deadline:
                raise TimeoutError("No verdict came.")
            time.sleep(int(poll[2]) / 1000)
            reply = self.request(unescape(poll[1]))
        status = re.search(r'class="verdict (\w+)"', reply)
        return status[1] if status else "pending"

    def submit(self, exercise: str, answer: str) -> str:
        return self.wait(self.send(exercise, answer))
