"""`fitmark` in a real process that is forked with the libraries imported, which is most of a short command.

Nothing of `courseapp` is loaded beforehand, so each command still reads its settings and makes its imports.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARIES = """
    celery.app.base django.contrib.auth.hashers django.core.management.commands.migrate django.db.models
    django.db.backends.sqlite3.base django.db.backends.postgresql.base django.forms
    django.template.defaulttags django.test django.views.generic environ jwt numpy.random psycopg requests
    exercises.checking exercises.folder grading.engine.grader
"""
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, *LIBRARIES.split()])


def run_fitmark(*arguments, env, cwd=".", typed=""):
    """As `subprocess.run` with text captured. Python's own variables, read as it starts, have no effect."""
    words = list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("input", "output", "errors")]
        streams[0].write_text(typed, "utf-8")
        process = PROCESSES.Process(target=become_fitmark, args=(words, env, os.path.abspath(cwd), streams))
        process.start()
        process.join()
        said = (path.read_text("utf-8") for path in streams[1:])
        return subprocess.CompletedProcess(words, process.exitcode, *said)


def become_fitmark(words, env, cwd, streams):
    gc.freeze()
    gc.set_threshold(50_000)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, (name, path) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        mode = "w" if number else "r"
        with path.open(mode) as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, open(number, mode, encoding="utf-8", closefd=False))  # noqa: SIM115
    from courseapp.cli import main

    sys.exit(main(words))
