"""Prove that the sandbox holds on this host, before it is trusted with anybody's code."""

import os
import socket
import tempfile
from pathlib import Path

from grading.engine.scripts import run_script
from grading.sandbox.limits import Lost, SandboxUnavailable
from grading.sandbox.pool import Sandbox

# Each attempt aims at something that the test has made itself.
PROGRAM = """
import os, socket
import numpy as np

def refused(attempt):
    try:
        attempt()
    except PermissionError:
        return True
    return False

def fork():
    if os.fork() == 0:
        os._exit(0)

held = {{
    "compute with NumPy": float(np.polyfit([0, 1], [1, 3], 1)[0].round(9)) == 2,
    "use its own scratch folder": not refused(lambda: open("scratch", "w").close()),
    "be refused other files": refused(lambda: open({file!r}).read()),
    "be refused writing elsewhere": refused(lambda: open({file!r} + ".new", "w")),
    "be refused the network": refused(lambda: socket.socket().connect(("127.0.0.1", {port}))),
    "be refused new processes": refused(fork),
    "be refused signals": refused(lambda: os.kill({pid}, 0)),
}}
"""


def self_test(sandbox: Sandbox) -> list[str]:
    """What was shown to hold. Raises `SandboxUnavailable` if anything does not."""
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        private = Path(folder, "private")
        private.write_text("private")
        source = PROGRAM.format(file=str(private), port=listener.getsockname()[1], pid=os.getpid())
        try:
            verdict, values = run_script(sandbox, source, {}, ["held"])
        except Lost as lost:
            raise SandboxUnavailable(f"The sandbox could not start a run. {lost}") from lost
    if not values:
        raise SandboxUnavailable(f"The sandbox could not run its self-test. {verdict.feedback}")
    if broken := [promise for promise, held in values["held"].items() if not held]:
        raise SandboxUnavailable(f"Confined code must {' and '.join(broken)}, and on this host that fails.")
    return list(values["held"])
