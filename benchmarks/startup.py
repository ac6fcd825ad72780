"""How soon the command and the site are ready, and how much a lesson makes a browser fetch."""

import gzip
import re
import statistics
import subprocess
import time
from urllib.parse import urljoin

from benchmarks.browser import Browser, require
from benchmarks.report import Report, figure
from benchmarks.sites import Sites
from benchmarks.stage import Stage
from benchmarks.yardstick import cold_start, one_cold_start
from exercises.folder import BUILT_IN, Folder
from tests.hosts import FITMARK

HELP, SERVE, KILOBYTES = 2, 50, 150  # Targets.
# What each kind of file makes a browser fetch at once. The editor is fetched later, by a script.
NEEDS = {
    "html": r'<(?:link|script|img)\b[^>]*?\b(?:href|src)="(/[^"]+)"',
    "css": r'url\("?(?!data:)([^")]+)',
    "javascript": r'(?m)^import (?:[^";]* from )?"([^"]+)"',
}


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


def weights_of(browser: Browser, page: str) -> dict[str, tuple[int, int]]:
    """Each file's bytes when compressed, and as the site sent it."""
    weights, unread = {}, [page]
    while unread:
        if (path := unread.pop()) not in weights:
            reply = browser.get(path)
            weights[path] = min(len(gzip.compress(reply.body, 6)), reply.size), reply.size
            if needs := NEEDS.get(reply.headers.get_content_subtype()):
                unread += [urljoin(path, found) for found in re.findall(needs, reply.text)]
    return weights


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
        pages = (stage.path(f"~/lessons/{slug}/") for slug in Folder(BUILT_IN).lesson_files)
        heaviest = max(
            (weights_of(stage.student, page) for page in pages), key=lambda w: sum(map(min, w.values()))
        )
    compressed, sent = (sum(sizes) / 1000 for sizes in zip(*heaviest.values(), strict=True))
    row(
        f"The heaviest lesson, all answered, and its {len(heaviest) - 1} files: KB compressed",
        compressed,
        KILOBYTES,
    )
    row("The same, as the site sends them", sent, KILOBYTES)
    largest = max(heaviest, key=lambda path: heaviest[path])
    report.row(f"The largest of them, `{largest}`: KB compressed", figure(heaviest[largest][0] / 1000), "")
