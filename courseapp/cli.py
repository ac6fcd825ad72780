"""The `fitmark` command. Each subcommand is imported only when it is used, so `grade` never loads Django."""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from grading.deep_stack import with_deep_stack

COMMANDS = {
    "serve": "run the site and its worker until stopped",
    "grade": "grade files or typed answers, with no server",
    "submit": "send a file to a site, and print its verdict",
    "check": "prove a course folder sound",
    "convert": "turn a question bank into a course folder",
    "new": "start a course folder, or add a lesson or an exercise to one",
    "preview": "serve a course folder on a throw-away site, and reload it on save",
    "sync": "show what a course folder would change on the site, and publish it",
    "export": "write a course's files to a folder or a zip file",
    "demo": "make a course with a simulated class, to try the site out",
    "roster": "add or update a course's students from a class list",
    "gradebook": "write a course's marks for a spreadsheet or an LMS",
    "link": "print a one-time link that makes an instructor, or sets a password",
    "backup": "save the whole site in one file, even while it runs",
    "restore": "make this site the one in a backup",
    "erase": "erase one person, and all that the site holds about them",
    "health": "say whether this host's worker, or the scheduler, is doing its work",
    "doctor": "say what this host can and cannot do",
    "worker": "run a Celery worker alone",
    "scheduler": "run the sweep that frees stalled submissions alone",
}
EPILOGUE = "Any other command is Django's, such as `migrate` or `shell`. Data is kept under FITMARK_HOME."


class Refusal(Exception):
    """The command cannot be carried out as given. The message says why."""


def collect_less_often() -> None:
    """At Python's own pace, looking for garbage takes a fifth of starting up, and of a large page."""
    gc.set_threshold(20_000)


@with_deep_stack
def main(argv: list[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")
    # Our own arithmetic is small, and a pool of threads would only compete with students' code.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_less_often()
    atexit.register(gc.freeze)  # A last look for garbage would take a quarter of a short command.
    # Feedback holds ✓ and ₦, and a terminal that lacks them must not end the run.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if name.startswith("-") or (name == "help" and not rest):
        return overview(name)
    try:
        return run(name, rest)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the last flush would fail too.
        return 1
    except (Refusal, OSError) as refusal:
        print(f"fitmark {name}: {refusal}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def run(name: str, rest: list[str]) -> int:
    if name not in COMMANDS or (name == "check" and "--deploy" in rest):
        from django.core.management import execute_from_command_line

        execute_from_command_line(["fitmark", name, *rest])
        return 0
    command, purpose = import_module(f"courseapp.commands.{name}"), COMMANDS[name]
    parser = argparse.ArgumentParser(f"fitmark {name}", description=f"{purpose[0].upper()}{purpose[1:]}.")
    command.add_arguments(parser)
    return int(command.run(parser.parse_intermixed_args(rest)))


def overview(option: str) -> int:
    parser = argparse.ArgumentParser("fitmark", epilog=EPILOGUE)
    parser.add_argument("--version", action="version", version=f"fitmark {version('fitmark')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    parser.parse_args([option.replace("help", "--help") if option == "help" else option])
    return 0
