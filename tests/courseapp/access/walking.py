"""Visit an address as someone, with a form that it accepts, and undo whatever that changes."""

import re
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urljoin, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from courseapp.accounts.guests import owner_mark
from courseapp.api.urls import api
from tests.courseapp.access.signing_in import LOGIN
from tests.courseapp.access.world import BANK, LMS_EXPORT, MARKS, RENTS, ROSTER
from tests.courseapp.addresses import LINES, WHO
from tests.courseapp.authoring.desk import PNG, fields_in
from tests.courseapp.people import COURSE, Person, soup
from tests.courseapp.small_course import RIGHT_CODE
from tests.visitor import PASSWORD

# What someone would type into a field that a page leaves empty.
TYPED = {
    "answer": RIGHT_CODE,
    "text": "Some words.",
    "reason": "A reason.",
    "title": "A title",
    "name": "A name",
    "note": "A note",
    "message": "A message.",
    "comment": "A comment.",
    "email": "someone@example.org",
    "username": "student@example.org",
    **dict.fromkeys(("password", "old_password", "new_password1", "new_password2"), PASSWORD),
    "points": "1",
    "possible": "10",
    "weight": "10",
    "minutes": "10",
    "extra_minutes": "10",
    "due_at": "2100-01-01T12:00",
}
# What they would choose, or a script would add.
CHOSEN = {
    "/lti/login?{login}": LOGIN,
    "~/lessons/first/ask": {"anchor": "{anchor}"},
    "~/assessments/{exam}/add/": {"exercise": "{exercise}"},
    "~/assessments/{homework}/extensions/section/": {"section": "Tuesday"},
}
# A script sends these the form that is meant for another address.
BORROWED = {
    "~/exercises/double/draft": "~/exercises/double/submit",
    "~/library/exercises/steps/fields": "~/library/exercises/steps/save",
    "~/library/exercises/steps/discard": "~/library/exercises/steps/delete",
}
JSON = {"/submissions": {"answer": [RIGHT_CODE]}, "/runs": {"source": RIGHT_CODE}}
# To an open page, these say that its row has gone, in place of a 404.
ANSWER_FOR_WHAT_HAS_GONE = ("~/due/{homework}/clock", "~/people/roster/{roster}/")
API = api.get_openapi_schema(path_prefix="/api/v1/")["paths"]
PERSONAL = ("attempt", "csrfmiddlewaretoken")
FILES = {
    "marks/upload": ("marks.csv", MARKS.encode()),
    "export/upload": ("grades.csv", LMS_EXPORT.encode()),
    "people/upload": ("class.csv", ROSTER.encode()),
    "roster/upload": ("class.csv", ROSTER.encode()),
    "bank/upload": ("bank.gift", BANK.encode()),
    "image/upload": ("plot.png", PNG),
    "dataset/upload": ("more.csv", RENTS.encode()),
    "rents/upload": ("rents.csv", RENTS.encode()),
    "/upload": ("answer.py", RIGHT_CODE.encode()),
}
WRITE = re.compile(r'\s*(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"')
# These note that a request was made, and nothing of what it asked for.
BOOKKEEPING = {"django_session", "accounts_tally"}
TOKEN_USED = 'UPDATE "api_token" SET "used_at"'


@dataclass
class Visit:
    reply: object
    changed: set[str]  # The tables in which a row was added, changed or deleted.

    @property
    def status(self):
        return self.reply.status_code

    @property
    def is_refused(self):
        return self.status in (401, 403, 404, 410) or self.reply.get("Location", "").startswith(
            "/sign-in/?next="
        )

    @property
    def text(self):
        return text_of(self.reply)


def forms_on(page, page_url):
    """Where each button of a page sends its form, with what it sends."""
    document = soup(page)
    for button in document.select("main button:not(template *)"):
        form = document.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        if form and (form.get("method") == "post" or form.get("hx-post") or button.get("hx-post")):
            targets = (
                button.get("hx-post"),
                button.get("formaction"),
                form.get("hx-post"),
                form.get("action"),
            )
            fields = {
                name: (any(texts) and texts) or TYPED.get(name, "") for name, texts in fields_in(form).items()
            }
            pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
            yield urlsplit(urljoin(page_url, next(filter(None, targets), ""))).path, fields | pressed


class Walker:
    def __init__(self, people, ids):
        self.people, self.ids, self.forms = people, ids, {}
        self.owners = {
            name: owner_mark(person.get("/sign-in/").wsgi_request) for name, person in people.items()
        }
        self.browser = Person(raise_request_exception=False)

    def url(self, line, course=COURSE, **ids):
        return line.address.replace("~", course).format(**self.ids | ids)

    def read_forms(self):
        for line in LINES:
            if line.method == "GET":
                page = self.visit(user_of(line), line).reply
                for path, fields in forms_on(page, self.url(line)) if "<main" in text_of(page) else ():
                    self.forms.setdefault(path, {}).setdefault(frozenset(fields), fields)
        for address, source in BORROWED.items():
            self.forms[address.replace("~", COURSE)] = self.forms[source.replace("~", COURSE)]

    def forms_for(self, name, line):
        """One for each button. Someone who is not offered the form sends it all the same, as their own."""
        path = urlsplit(self.url(line)).path
        chosen = {field: text.format(**self.ids) for field, text in CHOSEN.get(line.address, {}).items()}
        files = next(({"file": file} for ending, file in FILES.items() if path.endswith(ending)), {})
        if line.is_api:
            return [files or next((body for ending, body in JSON.items() if path.endswith(ending)), {})]
        forms = self.forms[path].values() if path in self.forms else [TYPED]
        return [
            {field: value for field, value in form.items() if field not in PERSONAL}
            | {"owner": self.owners[name], **chosen, **files}
            for form in forms
        ]

    def browser_of(self, name, line):
        """With a copy of their cookies, so that signing out, say, is undone too."""
        self.browser.cookies = SimpleCookie(
            {key: each.copy() for key, each in self.people[name].cookies.items()}
        )
        token = line.is_api and self.people[name].token
        self.browser.defaults = {"HTTP_AUTHORIZATION": f"Bearer {token}"} if token else {}
        return self.browser

    def visit(self, name, line, url=None, form=None, **options):
        url, browser = url or self.url(line), self.browser_of(name, line)
        if line.method == "GET":
            return undone(browser.get, url, **options)
        form = self.forms_for(name, line)[0] if form is None else form
        if line.is_api and not line.address.endswith("/upload"):
            return undone(browser.post, url, form, "application/json", **options)
        sent = {
            field: SimpleUploadedFile(*value) if type(value) is tuple else value
            for field, value in form.items()
        }
        return undone(browser.post, url, sent, **options)


def user_of(line):
    """Whoever would most often go there."""
    return next((name for name in ("student", "instructor") if name in WHO[line.who]), "administrator")


def text_of(reply):
    return reply.content.decode(errors="replace")


def undone(request, *arguments, **options):
    changed = set()

    def note(execute, sql, parameters, many, context):
        assert not any(isinstance(p, str) and "\0" in p for p in parameters or ()), "PostgreSQL refuses a NUL"
        result = execute(sql, parameters, many, context)
        # SQLite counts the rows of an INSERT … RETURNING only once they are fetched.
        write = not sql.startswith(TOKEN_USED) and WRITE.match(sql)
        if write and (context["cursor"].rowcount or "RETURNING" in sql):
            changed.add(write[1])
        return result

    with transaction.atomic(), connection.execute_wrapper(note):
        reply = request(*arguments, **options)
        transaction.set_rollback(True)
    return Visit(reply, changed - BOOKKEEPING)
