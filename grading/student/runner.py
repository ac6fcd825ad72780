"""Load a student's source, then call it on each case that the supervisor sends."""

import errno
import inspect
import io
import linecache
import mmap
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType, ModuleType
from typing import Any

from grading.calling import Inputs, call, seed_chance
from grading.sandbox.channel import Message, next_request, reply
from grading.student import rules
from grading.student.figures import Gallery
from grading.student.statements import FILENAME, Statement, names_bound, parse
from grading.text import shortened
from grading.values.codec import UnfitValue, decode, encode

MOST_FAILURES = 5
MOST_FRAMES = 6
# Given back when memory runs out, so that there is room to say so.
reserve = mmap.mmap(-1, 16 * 2**20, flags=mmap.MAP_PRIVATE)


def serve(job: Message) -> None:
    # Line by line, so that what was printed before a crash or a timeout is not lost in a buffer.
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.BufferedWriter(io.FileIO(1, "w", closefd=False)), errors="replace", line_buffering=True
    )
    signal.signal(signal.SIGXCPU, say_where)
    scratch, gallery = os.getcwd(), Gallery(job["figures"])
    program = Program(job)
    message = program.load()
    while True:
        message["figures"] = gallery.take()
        if not sys.stdout.closed:
            sys.stdout.flush()
        reply(message)
        request = next_request()
        os.chdir(scratch)
        message = program.answer(request)


def practise() -> None:
    """Take a run's usual path once. In an idle child, this copies the pages that the run would write to."""
    source = "import numpy as np\ndef f(x):\n    return np.ones(2) * x"
    program = Program(
        {"source": source, "name": "f", "arity": 1, "script": None, "forbidden": [], "skip": []}
    )
    program.load()
    encode(program.answer(decode(encode({"inputs": encode(((1.0,), (), {})), "seed": 0}))))


def say_where(number: int, frame: FrameType | None) -> None:
    reply({"stuck": own_frames(reversed(list(traceback.walk_stack(frame))))})
    os._exit(1)


def own_frames(stack: Iterable[tuple[FrameType, int]]) -> list[tuple[int, str]]:
    own = [(line or 0, frame.f_code.co_name) for frame, line in stack if frame.f_code.co_filename == FILENAME]
    return own if len(own) <= MOST_FRAMES else [own[0], *own[1 - MOST_FRAMES :]]


def failure(error: BaseException) -> Message:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        reserve.close()
        return {"type": "MemoryError", "frames": own_frames(traceback.walk_tb(error.__traceback__))}
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return {"type": type(error).__name__, "text": error.msg, "frames": [(error.lineno or 1, "<module>")]}
    try:
        text = shortened(str(error), 600)
    except Exception:
        text = ""
    frames = own_frames(traceback.walk_tb(error.__traceback__))
    return {"type": type(error).__name__, "text": text, "frames": frames}


class Program:
    """One part of a submission: a function or class called `name`, or a script that sets variables."""

    def __init__(self, job: Message) -> None:
        self.job, self.script = job, job["script"]
        self.wanted: list[str] = self.script["results"] if self.script else [job["name"]]
        self.statements: list[Statement] = []
        self.passed_over: list[Message] = []
        self.fatal: Message | None = None
        self.function: Callable[..., Any] = self.run_as_script

    def load(self) -> Message:
        source, forbidden = self.job["source"], self.job["forbidden"]
        linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
        try:
            self.statements, broken_cells = parse(source, self.wanted)
        except SyntaxError as error:
            return {"refused": "syntax", "raised": failure(error)}
        self.passed_over = [failure(error) for error in broken_cells[:MOST_FAILURES]]
        if forbidden and (use := rules.first_use(self.statements, self.wanted, forbidden)):
            raised = {"type": rules.Forbidden.__name__, "text": use[0], "frames": [(use[1], "<module>")]}
            return {"refused": "forbidden", "raised": raised}
        rules.guard(forbidden)
        outcome = self.check_script() if self.script else self.find_function()
        return outcome | {"passed_over": self.passed_over}

    def check_script(self) -> Message:
        bound = {name for statement in self.statements for name in names_bound(statement.node)}
        missing = [name for name in self.wanted if name not in bound]
        return {"refused": "missing", "name": missing[0], "names": sorted(bound)[:200]} if missing else {}

    def find_function(self) -> Message:
        name = self.job["name"]
        seed_chance(0)
        namespace = self.run_statements("submission", {})
        if self.fatal:
            return {"raised": self.fatal}
        if name not in namespace:
            names = [
                key for key, value in namespace.items() if getattr(value, "__module__", "") == "submission"
            ]
            return {"refused": "missing", "name": name, "names": names[:200]}
        self.function = namespace[name]
        if not callable(self.function):
            return {"refused": "not callable"}
        try:
            inspect.signature(self.function).bind(*range(self.job["arity"]))
        except TypeError:
            return {"refused": "parameters"}
        except ValueError:
            pass  # Written in C, so only calling it can tell.
        lines = [node.lineno for node, _ in self.statements if getattr(node, "name", "") == name]
        return {"defined_on": lines[-200:]}

    def run_statements(self, module_name: str, given: dict[str, Any]) -> dict[str, Any]:
        module = sys.modules[module_name] = ModuleType(module_name)
        namespace = vars(module)
        namespace.update(given, display=print)
        self.fatal = lost_result = None
        for node, code in self.statements:
            if node.lineno in self.job["skip"]:
                continue
            try:
                exec(code, namespace)
            except BaseException as error:
                raised = failure(error)
                if raised["type"] == "MemoryError":
                    self.fatal = raised
                    break
                if not lost_result and set(names_bound(node)) & set(self.wanted):
                    lost_result = raised
                if len(self.passed_over) < MOST_FAILURES and "'get_ipython'" not in raised["text"]:
                    self.passed_over.append(raised)
        if not self.fatal and not all(name in namespace for name in self.wanted):
            self.fatal = lost_result
        return namespace

    def run_as_script(self, *arguments: Any) -> Any:
        self.passed_over = []
        namespace = self.run_statements("__main__", dict(zip(self.script["given"], arguments, strict=True)))
        results = tuple(namespace.get(name) for name in self.wanted)
        return results[0] if len(results) == 1 else results

    def answer(self, request: Message) -> Message:
        try:
            result = call(self.function, Inputs(*decode(request["inputs"], as_pandas=True)), request["seed"])
            message = {"raised": self.fatal} if self.fatal else {"value": encode(result)}
        except UnfitValue as error:
            message = {"unfit": str(error)}
        except BaseException as error:
            message = {"raised": failure(error)}
        return message | {"passed_over": self.passed_over} if self.script else message
