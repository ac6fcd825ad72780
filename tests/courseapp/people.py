"""People at their browsers, and a few ways to look at what they get."""

import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

from bs4 import BeautifulSoup, SoupStrainer
from django.db import connection, transaction
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.utils.http import urlencode

from courseapp.accounts.models import User
from courseapp.assessments.models import When
from courseapp.assessments.scheduling import apply_changes
from courseapp.attempts.models import Attempt, Submission
from courseapp.courses.contents import variant_in
from courseapp.decoding import in_plain_text
from courseapp.gradebook.models import Mark, Score
from courseapp.gradebook.points import UNITS_PER_POINT
from courseapp.gradebook.reading import raw_rows
from courseapp.inserting import insert_sql
from tests.visitor import PASSWORD

COURSE = "/courses/small"
SCRIPT = {"HX-Request": "true"}


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def words(response):
    return " ".join(soup(response).get_text(" ").split())


def hidden_fields(response):
    """What a page's forms send back unasked."""
    wanted = SoupStrainer("input", attrs={"name": ["owner", "version", "attempt"]})
    return {
        field["name"]: field["value"]
        for field in BeautifulSoup(response.text, "html.parser", parse_only=wanted)
    }


def typed_in(response):
    field = soup(response).select_one("[name=answer]")
    return field.text.removeprefix("\n") if field.name == "textarea" else field["value"]


def key_of(form):
    """The right answer to the numbers that a form shows."""
    return str(variant_in(Attempt.objects.get(pk=form["attempt"]).variant).key["answer"])


def newest():
    return Submission.objects.latest("id")


def rows_of(models):
    """As the database holds them, since hundreds of tests copy them."""
    return {model: list(raw_rows(model.objects.values_list())) for model in models}


@transaction.atomic
def copy_rows(rows):
    with connection.cursor() as cursor:
        for model, own in rows.items():
            cursor.executemany(insert_sql(model, model._meta.concrete_fields), own)


def set_assessment(course, *questions, points=1, title="Homework 1", shown=When.AT_ONCE, **settings):
    """A question is an exercise's id, or a list for a pool."""
    whens = dict.fromkeys(("marks_when", "reasons_when", "solutions_when"), shown)
    assessment = course.assessments.create(title=title, **{"is_published": True, **whens, **settings})
    for position, pool in enumerate(questions):
        slot = assessment.slots.create(position=position, points=points)
        slot.exercises.set(course.exercises.filter(slug__in=[pool] if isinstance(pool, str) else pool))
    apply_changes(assessment)
    return assessment


def at_once(*actions):
    """Their results, each from a thread with a connection of its own."""
    start = threading.Barrier(len(actions))

    def act(action):
        try:
            start.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(act, actions))


class Person(Client):
    """A guest, unless made by `with_account`."""

    user = None

    def _base_environ(self, **request):
        return in_plain_text(super()._base_environ(**request))  # As the site's WSGI application does.

    def post(self, path, data=None, content_type=None, **options):
        """As in a browser, only a form with a file is sent in parts."""
        if content_type is None and not any(hasattr(value, "read") for value in (data or {}).values()):
            data, content_type = urlencode(data or {}, doseq=True), "application/x-www-form-urlencoded"
        return super().post(path, data, content_type or MULTIPART_CONTENT, **options)

    @classmethod
    def with_account(cls, name, email, **fields):
        person = cls()
        person.user = User(name=name, email=email, **fields)
        person.user.set_password(PASSWORD)
        person.user.save()
        person.force_login(person.user)
        return person

    def in_another_tab(self):
        tab = Person()
        tab.cookies, tab.user = self.cookies, self.user
        return tab

    def lose_sign_in(self):
        del self.cookies["sessionid"]

    def sign_in(self, email, **fields):
        return self.post("/sign-in/", {"username": email, "password": PASSWORD, **fields})

    def register(self, name="Student Three", email="three@example.org", url="/register/", **fields):
        return self.post(url, {"name": name, "email": email, "password": PASSWORD, **fields})

    def open(self, slug):
        return self.get(f"{COURSE}/exercises/{slug}/")

    def form(self, slug):
        return hidden_fields(self.open(slug))

    def act(self, slug, action, form=None, **fields):
        """Press a button of an exercise's form, as it is now or as it was when `form` was read."""
        fields = (form or self.form(slug)) | fields
        return self.post(f"{COURSE}/exercises/{slug}/{action}", fields, headers=SCRIPT)

    def submit(self, slug, *answers, form=None, **fields):
        return self.act(slug, "submit", form, answer=answers, **fields)

    def send(self, url, **fields):
        """Post any other form."""
        owner = f"user-{self.user.pk}" if self.user else self.form("seven")["owner"]
        return self.post(url, {"owner": owner} | fields)

    def poll(self, reply):
        return self.get(soup(reply).select_one(".waiting")["hx-get"], headers=SCRIPT)

    def ask(self, text):
        anchor = soup(self.get(f"{COURSE}/lessons/first/")).select_one(".prose")["id"]
        return self.send(f"{COURSE}/lessons/first/ask", anchor=anchor, text=text)

    def mark(self, submission, percent, text="A reason."):
        return self.send(f"{COURSE}/inbox/submissions/{submission.pk}", percent=percent, text=text)

    def start(self, assessment, **fields):
        return self.send(f"{assessment.get_absolute_url()}start", **fields)

    def form_in(self, assessment, slug):
        """The hidden fields of a question's form, in an assessment that is open."""
        fields = soup(self.get(assessment.get_absolute_url())).select(f"#exercise-{slug} input[type=hidden]")
        return {field["name"]: field["value"] for field in fields if field["name"] != "answer"}

    def answer(self, assessment, slug, *answers):
        return self.submit(slug, *answers, form=self.form_in(assessment, slug))

    def hand_in(self, assessment):
        return self.send(f"{assessment.get_absolute_url()}hand-in")

    def place(self, course="small"):
        return self.user.enrolments.get(course__slug=course)

    def points(self, assessment):
        """What the gradebook has from their submissions, whether or not they may see it."""
        mark = Mark.objects.filter(column__assessment=assessment, enrolment__user=self.user).first()
        return None if mark is None or mark.earned is None else Fraction(mark.earned, UNITS_PER_POINT)

    def score(self, slug):
        return Score.objects.filter(student=self.user, exercise__slug=slug).first()
