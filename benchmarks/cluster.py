"""A whole site in real processes, in either set-up, for the benchmarks and the drill."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import django

from tests.hosts import FITMARK, Postgres, Site, accepts, environment, eventually, free_port, postgres

WORKER, WEB, SANDBOX = "courseapp worker", "gunicorn", "grading.roles"  # Words of their commands.
PARTS = {"web": WEB, "worker": WORKER, "sandboxes": SANDBOX, "Redis": "redis-server"}


def children_of(pid: int) -> list[int]:
    found: list[int] = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


def command_of(pid: int) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    return ""


def cpu_seconds(pid: int) -> float:
    """With that of the children that it has waited for."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return 0


class Cluster:
    """Like Compose, it starts a service again when it ends."""

    def __init__(self, folder: Path, database: Postgres | None, workers: int, scratch: Path) -> None:
        self.folder, self.database, self.scratch = folder, database, scratch
        self.port, self.redis_port = free_port(), free_port()
        self.url, self.env = (
            f"http://127.0.0.1:{self.port}",
            environment(folder / "home", TMPDIR=str(scratch)),
        )
        self.commands = {"serve": [*FITMARK, "serve", "--port", str(self.port)]}
        if database:
            self.env |= {"DATABASE_URL": database.url, "REDIS_URL": f"redis://127.0.0.1:{self.redis_port}/0"}
            self.commands["serve"].append("--web-only")
            self.commands["redis"] = [
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                str(self.redis_port),
                "--save",
                "",
            ]
            self.commands["scheduler"] = [*FITMARK, "scheduler"]
            self.commands |= {f"worker-{number}": [*FITMARK, "worker"] for number in range(workers)}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.kept_down: set[str] = set()
        self.stopping = threading.Event()
        self.keeper: threading.Thread | None = None

    def launch(self, name: str) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                self.commands[name], env=self.env, cwd=self.folder, stdout=log, stderr=log
            )

    def start(self) -> None:
        log = self.folder / "serve.log"
        log.unlink(missing_ok=True)
        self.processes.clear()
        self.stopping.clear()
        self.launch("serve")
        eventually(lambda: "Fitmark is at" in log.read_text() and accepts(self.port), "the web server")
        for name in self.commands.keys() - {"serve"}:
            self.launch(name)
        self.keeper = threading.Thread(target=self.keep_running)
        self.keeper.start()
        eventually(Site(self.url, log, self.env, self.processes["serve"]).is_healthy, "a worker")

    def open_database(self) -> None:
        """From now on, this process can use it through Django."""
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ.update({name: value for name, value in self.env.items() if name != "TMPDIR"})
        os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"
        django.setup()

    def keep_running(self) -> None:
        while not self.stopping.wait(0.2):
            for name, process in self.processes.items():
                if process.poll() is not None and name not in self.kept_down:
                    self.launch(name)

    def stop(self) -> None:
        self.stopping.set()
        if self.keeper:
            self.keeper.join()
        for process in reversed(self.processes.values()):
            process.terminate()
        for process in self.processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
            process.wait()

    def pids(self, words: str, *, under: str = "") -> list[int]:
        """The cluster's own processes whose command holds `words`, and whose parent's holds `under`."""
        found, unread = [], [(os.getpid(), process.pid) for process in self.processes.values()]
        while unread:
            parent, pid = unread.pop()
            if words in command_of(pid) and under in command_of(parent):
                found.append(pid)
            unread += [(pid, child) for child in children_of(pid)]
        return found

    def cpu_by_part(self) -> dict[str, float]:
        parts = {name: self.pids(words) for name, words in PARTS.items()}
        if self.database:
            parts["PostgreSQL"] = [self.database.server.pid, *children_of(self.database.server.pid)]
        used = {name: sum(map(cpu_seconds, pids)) for name, pids in parts.items() if pids}
        return used | {"the students' side": time.process_time()}


def send_signal(pids: list[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def cluster(*, at_scale: bool, workers: int = 1, scratch: Path | None = None) -> Iterator[Cluster]:
    """While it runs, this process can use the site's database through Django."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fitmark-cluster-")))
        database = stack.enter_context(postgres()) if at_scale else None
        site = Cluster(folder, database, workers, scratch or folder)
        stack.callback(site.stop)
        site.start()
        site.open_database()
        yield site
