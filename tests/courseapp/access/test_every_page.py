"""Every page of the site passes axe and fits a phone, in light and in dark.

The pages are fetched first, and Chromium is then handed them, because Django's ORM refuses to run beside it.
"""

import copy
import threading
from contextlib import contextmanager
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.test import override_settings
from django.test.signals import template_rendered
from django.test.utils import instrumented_test_render
from playwright.sync_api import sync_playwright
from whitenoise import WhiteNoise

from courseapp.authoring.models import Upload
from courseapp.lti.models import LmsCourse
from courseapp.queue.models import Task
from courseapp.sso.models import Handshake
from exercises.archives import zipped
from tests.browser.audit import PHONE, flaws_on_a_phone
from tests.browser.chromium import launch
from tests.courseapp.access.walking import text_of, user_of
from tests.courseapp.addresses import LINES
from tests.courseapp.authoring.desk import Desk
from tests.courseapp.people import COURSE, copy_rows, rows_of, soup
from tests.courseapp.small_course import FILES

TEMPLATES = Path(settings.TEMPLATES[0]["DIRS"][0])
ELSEWHERE = {"preview/contents.html"}  # Only `fitmark preview` serves it, and that command's test audits it.
# Faults to plant, which show that a page written over another is still audited.
BLACK = '<p style="color: black">Lost in the dark</p>'
NAMELESS = "<button></button>"


class Gallery:
    def __init__(self):
        self.pages, self.drawn, self.just_drawn = {}, set(), set()

    def note_template(self, template, **details):
        self.just_drawn.add(template.name)

    def add(self, name, text, *, only_if_new=True):
        drawn, self.just_drawn = self.just_drawn, set()
        if "<main" in text and not (only_if_new and drawn <= self.drawn):
            self.pages[name] = text
            self.drawn |= drawn


@pytest.fixture
def gallery(walker, monkeypatch):
    # The walker turns off the signal that names each template.
    monkeypatch.setattr("django.template.base.Template._render", instrumented_test_render)
    gallery = Gallery()
    template_rendered.connect(gallery.note_template)
    yield gallery
    template_rendered.disconnect(gallery.note_template)


def add_every_address(gallery, walker):
    """As whoever would most often go there. What others see, or a form's reply, is added if it is new."""
    for line in sorted((line for line in LINES if not line.is_api), key=lambda line: line.method):
        is_get = line.method == "GET"
        gallery.add(str(line), walker.visit(user_of(line), line).text, only_if_new=not is_get)
        for name in ("guest", "instructor", "outsider") if is_get else ():
            gallery.add(f"{line} as {name}", walker.visit(name, line).text)


def add_rare_pages(gallery, people, ids, worker):
    """Those that an address shows only in some states."""

    def add(name, reply):
        # The one script that would leave the page before it was audited.
        gallery.add(name, text_of(reply).replace("/static/js/lti.js", "/nothing"))

    for status in (400, 500, 503):
        gallery.add(status, render_to_string(f"{status}.html"))
    add("A cover", people["assistant"].get(f"{COURSE}/due/{ids['quiz']}/"))
    with override_settings(SENDS_MAIL=False):
        add("A lost password, with no mail", people["guest"].get("/password/lost/"))
    Task.objects.all().delete()
    add("A notebook being made", people["student"].get(f"{COURSE}/exercises/double/notebook"))

    desk = Desk(instructor := people["instructor"], worker)
    desk.edit("exercises/seven", "answer: 8", "anwser: 8")
    add("A refused publication", desk.publish("exercises/seven"))
    files = {path: text.encode() for path, text in FILES.items()}
    add("A zip file's report", desk.upload("transfer/zip/upload", "small.zip", zipped(files)))
    Upload.objects.update(report=None)
    add("An upload with no report", desk.get(f"uploads/{ids['bank']}/"))

    picker, rows = f"/lti/pick/{ids['picking']}/", rows_of([Handshake])
    item = soup(instructor.get(picker)).select_one("[name=item]")["value"]
    add("A link that was picked", instructor.post(picker, {"item": item}))
    Handshake.objects.all().delete()
    copy_rows(rows)
    LmsCourse.objects.update(context_id="another")
    add("A picker in a course that is not linked", instructor.get(picker))
    linking = f"/lti/link/{ids['setting_up']}/"
    add("Linking a course", instructor.get(linking))
    gallery.add("Linked", render_to_string("lti/linked.html", {"lms_course": LmsCourse.objects.first()}))


def whole_pages():
    texts = {str(path.relative_to(TEMPLATES)): path.read_text() for path in TEMPLATES.rglob("*.html")}
    return {name for name, text in texts.items() if "{% extends" in text or "<!doctype" in text}


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *unused):
        pass


@contextmanager
def showing(texts):
    """Each at its number, with the site's own styles and scripts. A page that asks again is told nothing."""

    def pages(environ, start_response):
        number = environ["PATH_INFO"].strip("/")
        status, text = ("200 OK", texts[int(number)]) if number.isdecimal() else ("204 No Content", "")
        start_response(status, [("Content-Type", "text/html; charset=utf-8")])
        return [text.encode()]

    site = WhiteNoise(pages, max_age=3600)
    for folder in ("site.css", "django_htmx"):
        site.add_files(Path(finders.find(folder)).parent, "static/")
    with make_server("127.0.0.1", 0, site, Server, Quiet) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def flaws_of(pages):
    """Those with scripts come last, so that no script outlives its own page."""
    pages = dict(sorted(pages.items(), key=lambda page: "<script" in page[1]))
    with showing(list(pages.values())) as url, sync_playwright() as tool, launch(tool.chromium) as browser:
        page = browser.new_page(viewport=PHONE)
        page.set_default_timeout(180_000)
        page.goto(f"{url}/0")
        for number, name in enumerate(pages):
            if "<script" in pages[name]:
                page.goto(f"{url}/{number}")
            else:
                page.set_content(pages[name])  # The window stays, and axe need not be loaded again.
            yield from (f"{name}: {flaw}" for flaw in flaws_on_a_phone(page))


def test_every_page_passes_axe_and_fits_a_phone(walker, gallery, worker):
    add_every_address(gallery, walker)
    add_rare_pages(gallery, copy.deepcopy(walker.people), walker.ids, worker)
    assert whole_pages() - gallery.drawn == ELSEWHERE
    planted = render_to_string("500.html").replace("</main>", f"{BLACK}{NAMELESS}</main>")
    assert list(flaws_of(gallery.pages | {"Planted": planted})) == [
        f"Planted: dark: color-contrast: {BLACK}",
        f"Planted: light: button-name: {NAMELESS}",
    ]
