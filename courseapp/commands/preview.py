"""`fitmark preview`: serve a course folder on a site that is thrown away, and follow it as it is saved."""

import os
import signal
import subprocess
import tempfile
import time
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path

from courseapp.commands.course_files import require_folder
from courseapp.commands.serve import LAUNCHERS, listen, revive, stop
from courseapp.commands.site import open_site
from grading.engine.grader import Grader

DEFAULT_PORT = 8100  # So that it can run beside the real site.
LOOK_SECONDS = 0.25


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N")


def run(options: Namespace) -> int:
    require_folder(options.folder)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    processes: dict[str, subprocess.Popen[bytes]] = {}
    with (
        tempfile.TemporaryDirectory(prefix="fitmark-preview-") as home,
        listen("127.0.0.1", options.port) as ear,
    ):
        leave_the_real_site(home)
        try:
            open_site()
            from courseapp.preview.following import Follower
            from courseapp.queue.sweep import sweep

            with Grader() as grader:
                follower = Follower(options.folder.resolve(), grader)
                processes |= {name: launch(ear) for name, launch in LAUNCHERS.items()}
                print(
                    f"Fitmark is at http://127.0.0.1:{ear.getsockname()[1]}/ (Ctrl-C stops it).", flush=True
                )
                for round_number in count():
                    follower.step()
                    sweep(round_number)
                    revive(processes, ear)
                    time.sleep(LOOK_SECONDS)
        except KeyboardInterrupt:
            pass
        finally:
            stop(list(processes.values()))
    return 0


def leave_the_real_site(home: str) -> None:
    """Before the settings are read. The web server and the worker inherit this."""
    for name in list(os.environ):
        if name.startswith("FITMARK_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ.update(
        FITMARK_HOME=home, DJANGO_SETTINGS_MODULE="courseapp.preview.settings", WEB_CONCURRENCY="1"
    )
