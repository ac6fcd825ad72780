"""One course on a running site, with people to use it, and a meter for what they do."""

import os
import re
import resource
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPMessage
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.browser import Browser, require
from benchmarks.cluster import WEB, WORKER, Cluster
from benchmarks.sites import INSTRUCTOR, Sites
from tests.hosts import FITMARK
from tests.visitor import PASSWORD

PROBED = {"DJANGO_SETTINGS_MODULE": "benchmarks.probe"}
REGULARS = 30  # They take turns, so that none meets a limit on answers. The rest are each used once.


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    queries: int = 0
    megabytes: int = 0


def peak_megabytes(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024
    return 0


@contextmanager
def probed(sites: Sites, name: str) -> Iterator[Cluster]:
    with sites.copy_of(name) as site:
        site.env |= PROBED | {"WEB_CONCURRENCY": "1"}  # So that one process's peak is the peak.
        site.start()
        yield site


class Stage:
    def __init__(self, label: str, sites: Sites, site: Cluster, students: int, course: str = "demo") -> None:
        self.label, self.sites, self.site, self.students, self.course = label, sites, site, students, course
        self.facts, self.rng, self.cost = sites.facts, Random(sites.seed), Cost()
        self.meter, self.browsers = Cost(), dict[str, Browser]()
        self.keen, *others = self.facts["students"]  # The first has answered everything.
        self.regulars, self.newcomers = cycle(others[:REGULARS]), iter(others[REGULARS:])
        self.email: str = self.keen

    def path(self, address: str) -> str:
        """`~` is the course's address, and the site's facts fill the braces."""
        return address.replace("~", f"/courses/{self.course}").format_map(self.facts["names"])

    def visitor(self, token: str = "") -> Browser:
        return Browser(self.site.url, self.note, token)

    def browser(self, email: str) -> Browser:
        if email not in self.browsers:
            self.browsers[email] = browser = self.visitor()
            browser.get("/sign-in/")
            browser.post("/sign-in/", {"username": email, "password": PASSWORD}).shows("Sign out")
        return self.browsers[email]

    def api(self, email: str) -> Browser:
        token = self.facts["tokens"][email]
        return self.browsers.setdefault(token, self.visitor(token))

    @property
    def student(self) -> Browser:
        return self.browser(self.email)

    @property
    def staff(self) -> Browser:
        return self.browser(INSTRUCTOR)

    def next_feature(self) -> None:
        self.email = next(self.regulars)
        self.visitor().get("/shrink")

    def note(self, headers: HTTPMessage) -> None:
        queries, seconds = headers.get("Cost", "0 0").split()
        self.meter.queries += int(queries)
        self.meter.cpu_seconds += float(seconds)

    @cached_property
    def pids(self) -> dict[str, list[int]]:
        return {words: self.site.pids(words) for words in (WEB, WORKER)}

    @contextmanager
    def timing(self, *, is_task: bool = False) -> Iterator[None]:
        """For requests. A task's memory is the worker's, if that is more, but its queries are not seen."""
        pids = self.pids[WEB] + self.pids[WORKER] * is_task
        for pid in pids:
            Path(f"/proc/{pid}/clear_refs").write_text("5")  # Forgets the peak so far.
        self.meter, start = Cost(), time.perf_counter()
        yield
        self.cost, self.meter = self.meter, Cost()
        self.cost.seconds = time.perf_counter() - start
        self.cost.megabytes = max(map(peak_megabytes, pids))

    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.site.folder))

    def command(self, *arguments: object, site: Cluster | None = None) -> str:
        """Time `fitmark`, and give what it printed."""
        folder, cost = self.scratch(), Cost()
        env = (site or self.site).env | PROBED | {"BENCHMARK_TALLY": str(tally := folder / "tally")}
        with (folder / "out").open("w") as out, (folder / "errors").open("w") as errors:
            before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            with subprocess.Popen(
                [*FITMARK, *map(str, arguments)], env=env, stdout=out, stderr=errors
            ) as run:
                ended = os.pidfd_open(run.pid)
                # Watched, because the peak that `wait` reports starts from this process's own.
                while not select.select([ended], [], [], 0.005)[0]:
                    cost.megabytes = max(cost.megabytes, peak_megabytes(run.pid))
                cost.seconds = time.perf_counter() - start
                os.close(ended)
        require(
            run.returncode == 0, f"exit status {run.returncode}: {(folder / 'errors').read_text()[-300:]}"
        )
        cost.cpu_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        cost.queries, self.cost = int(tally.read_text()) if tally.exists() else 0, cost
        return (folder / "out").read_text(errors="replace")
