"""Run a few lines, confined or not, and watch the processes that a test has started."""

import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent, indent

from grading.engine.scripts import run_script
from grading.sandbox.limits import Limits
from grading.verdict import Status

PATIENCE_SECONDS = 120
MODULES = ("fcntl", "resource", "signal", "socket", "sqlite3", "subprocess")
# EXDEV is how Landlock refuses to move or link a file between folders.
ATTEMPT = """
import {modules}
try:
{attempt}
    outcome = "worked"
except Exception as error:
    denied = getattr(error, "errno", None) in (errno.EPERM, errno.EACCES, errno.EXDEV)
    outcome = "refused" if denied or "unable to open database" in str(error) else repr(error)
"""


def verdict_on(sandbox, source, **limits):
    return run_script(sandbox, dedent(source), {}, [], limits=Limits(**limits))[0]


def result_of(sandbox, source):
    """What the source leaves in `outcome`."""
    verdict, values = run_script(sandbox, dedent(source), {}, ["outcome"], limits=Limits(cpu_seconds=60))
    assert verdict.status == Status.CORRECT, verdict.feedback + verdict.output
    return values["outcome"]


def program_for(attempt):
    modules = ["errno", "os", *(name for name in MODULES if f"{name}." in attempt)]
    return ATTEMPT.format(modules=", ".join(modules), attempt=indent(attempt, "    "))


def confined(sandbox, attempt):
    return result_of(sandbox, program_for(attempt))


def unconfined(attempt, folder):
    command = [sys.executable, "-S", "-c", program_for(attempt) + "print(outcome)"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()


def status_of(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def is_alive(pid):
    try:
        return not status_of(pid)["State"].startswith(("Z", "X"))
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
