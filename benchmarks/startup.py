"""How soon the command and the site are ready, and how much a lesson makes a browser fetch."""

import statistics
import subprocess
import time

from playwright.sync_api import Browser, Request, sync_playwright

from benchmarks.browser import require
from benchmarks.report import Report
from benchmarks.sites import Sites
from benchmarks.stage import Stage
from benchmarks.yardstick import cold_start, one_cold_start
from exercises.folder import BUILT_IN, Folder
from tests.browser.chromium import launch
from tests.hosts import FITMARK

HELP, SERVE, KILOBYTES = 2, 50, 150  # Targets.


def help_in_cold_starts() -> float:
    ours, colds = [], []
    for _ in range(9):
        start = time.perf_counter()
        shown = subprocess.run([*FITMARK, "--help"], capture_output=True, check=True).stdout
        ours.append(time.perf_counter() - start)
        colds.append(one_cold_start())
        require(b"serve" in shown, "--help names no commands")
    return statistics.median(ours) / statistics.median(colds)


def serve_in_cold_starts(sites: Sites, name: str) -> float:
    with sites.copy_of(name) as site:
        site.start()
        site.stop()
        start = time.perf_counter()
        site.start()
        seconds = time.perf_counter() - start
    return seconds / cold_start()


def kilobytes_before_the_editor(stage: Stage, paths: list[str]) -> list[float]:
    """All that Chromium fetches for each page, with nothing in its cache, as the site sends it."""
    url, cookies = stage.site.url, stage.student.cookies

    def weight_of(chromium: Browser, path: str) -> float:
        with chromium.new_context(base_url=url) as device:
            device.add_cookies([{"name": n, "value": c.value, "url": url} for n, c in cookies.items()])
            fetched: list[Request] = []
            device.on("requestfinished", lambda request: fetched.append(request))
            (page := device.new_page()).goto(path, wait_until="networkidle")
            require(page.locator(".verdict").count(), f"{path} shows no answers")
            sizes = [request.sizes() for request in fetched if not request.url.endswith("/editor.js")]
            return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) / 1000

    with (
        sync_playwright() as tool,
        launch(tool.chromium) as chromium,
    ):
        return [weight_of(chromium, path) for path in paths]


def run(sites: Sites, report: Report) -> None:
    report.table("Start-up", ["What"], ["Figure", "Target"])

    def row(what: str, value: float, target: float) -> None:
        report.row(what, report.at_most(value, target, what), target)

    row("`fitmark --help`, in cold starts", help_in_cold_starts(), HELP)
    for name in ("small", "large"):
        row(f"A second `fitmark serve` is healthy, {name} site", serve_in_cold_starts(sites, name), SERVE)
    with sites.copy_of("small") as site:
        site.start()
        stage = Stage("Small", sites, site, 0)
        paths = [stage.path(f"~/lessons/{slug}/") for slug in Folder(BUILT_IN).lesson_files]
        heaviest = max(kilobytes_before_the_editor(stage, paths))
    row("The heaviest lesson, all answered, with its files but not the editor, in KB", heaviest, KILOBYTES)
