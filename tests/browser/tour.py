"""Someone who gets about a site by its links and buttons alone, on a phone.

Every page must fit. test_every_page.py audits what an address shows in a course that is under way, so axe
runs here on the rest: a form's own reply, a running clock, and the pages of an empty course.
"""

import re

from playwright.sync_api import expect

from tests.browser import audit
from tests.browser.actions import press


class Tour:
    def __init__(self):
        self.flaws = {}

    def look_at(self, page, *, closely=False):
        page.wait_for_url(lambda url: "/tasks/" not in url)
        is_audited = closely or page.locator("[role=timer]").count()
        flaws = audit.flaws_on_a_phone(page) if is_audited else audit.overflow(page)
        self.flaws.setdefault(page.url, []).extend(flaws)


class Tourist:
    def __init__(self, tour, page):
        self.tour, self.page, self.main = tour, page, page.locator("main")
        page.set_viewport_size(audit.PHONE)

    def open(self, url):
        """Only for a link that someone was sent, and for the front page."""
        self.page.goto(url)
        self.tour.look_at(self.page)

    def follow(self, *links):
        """A link in the page itself is taken before one of the same name in the bars above it."""
        for name in links:
            in_page, anywhere = (s.get_by_role("link", name=name, exact=True) for s in (self.main, self.page))
            self.leave((in_page if in_page.count() else anywhere).first.click)

    def press(self, button):
        self.leave(press, self.page, button)

    def key(self, key):
        self.leave(self.page.keyboard.press, key)

    def leave(self, action, *arguments):
        with self.page.expect_navigation() as arrival:
            action(*arguments)
        reply = arrival.value
        self.tour.look_at(self.page, closely=bool(reply) and reply.request.method == "POST")

    def looks_closely(self):
        self.tour.look_at(self.page, closely=True)

    def field(self, label):
        return self.main.get_by_label(re.compile(f"^\\s*{re.escape(label)}")).first

    def fill(self, values):
        for label, value in values.items():
            self.field(label).fill(value)

    def tick(self, *labels):
        for label in labels:
            self.field(label).check()

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)

    def rows(self, table=0):
        rows = self.main.locator("table").nth(table).locator("tbody tr").all()
        return [[" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in rows]
