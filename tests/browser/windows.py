"""Windows that pass from test to test, wiped, since a new one must fetch and compile everything again."""

from playwright.sync_api import Page

SCREEN = {"width": 1280, "height": 720}
# Opening the document drops its listeners, so that the page neither saves a draft nor objects as it is left.
SILENCE = "document.open(), document.close()"
FORGET = "localStorage.clear(), sessionStorage.clear()"


class Window:
    def __init__(self, page: Page):
        self.page, self.device, self.unanswered = page, page.context, set()
        self.device.on("request", lambda request: request.method == "GET" or self.unanswered.add(request))
        self.device.on("response", lambda response: self.unanswered.discard(response.request))

    def wipe(self):
        """Says whether it is as good as new. It is not if a late reply could still set a cookie."""
        page = self.page
        if self.device.pages != [page]:
            return False
        page.unroute_all()
        self.device.set_offline(False)
        page.evaluate(SILENCE)
        page.goto("/healthz")
        page.evaluate(FORGET)
        self.device.clear_cookies()
        page.set_viewport_size(SCREEN)
        page.emulate_media(color_scheme="light")
        page.mouse.move(0, 0)
        return not self.unanswered
