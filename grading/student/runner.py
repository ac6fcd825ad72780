"""Load a student's source, then call it on each case that the supervisor sends."""

import ast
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
from contextlib import suppress
from functools import cached_property
from types import FrameType, ModuleType
from typing import Any

from grading.calling import Inputs, call, seed_chance
from grading.sandbox.channel import Message, next_request, reply
from grading.student import rules
from grading.student.figures import Gallery
from grading.student.statements import FILENAME, Statement, names_bound, needed_for, parse
from grading.text import shortened
from grading.values.codec import UnfitValue, decode, encode

MOST_FAILURES = 5
MOST_FRAMES = 6
# Given back when memory runs out, so that there is room to say so.
reserve = mmap.mmap(-1, 16 * 2**20, flags=mmap.MAP_PRIVATE)


def serve(job: Message) -> None:
    # Line by line, so that what was printed before a crash or a timeout is not lost in a buffer.
    output = sys.stdout = sys.stderr = io.TextIOWrapper(
        io.BufferedWriter(io.FileIO(1, "w", closefd=False)), errors="replace", line_buffering=True
    )
    scratch, gallery = os.getcwd(), Gallery(job["figures"])
    program = Program(job)
    signal.signal(signal.SIGXCPU, program.say_where)
    message = program.load()
    while True:
        message["figures"] = gallery.take()
        with suppress(ValueError, OSError):  # The code may have closed it.
            output.flush()
        reply(message)
        request = next_request()
        os.chdir(scratch)
        message = program.answer(request)


def practise() -> None:
    """Take a run's usual path in the warm parent, so that Python has optimised it before any fork."""
    source = "import numpy as np\ndef f(x):\n    return np.ones(2) * x"
    program = Program(
        {"source": source, "name": "f", "arity": 1, "script": None, "forbidden": [], "skip": []}
    )
    program.load()
    encode(program.answer(decode(encode({"inputs": encode(((1.0,), (), {})), "seed": 0}))))


def own_frames(stack: Iterable[tuple[FrameType, int]]) -> list[tuple[int, str]]:
    own = [(line or 0, frame.f_code.co_name) for frame, line in stack if frame.f_code.co_filename == FILENAME]
    return own if len(own) <= MOST_FRAMES else [own[0], *own[1 - MOST_FRAMES :]]


def text_of(error: BaseException) -> str:
    if isinstance(error, ImportError):  # Where a library is installed means nothing to a student.
        return str(error).removesuffix(f" ({error.path})")
    return "" if isinstance(error, SystemExit) and error.code is None else str(error).strip()


def failure(error: BaseException) -> Message:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        reserve.close()
        return {"type": "MemoryError", "frames": own_frames(traceback.walk_tb(error.__traceback__))}
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return {"type": type(error).__name__, "text": error.msg, "frames": [(error.lineno or 1, "<module>")]}
    try:
        text = shortened(text_of(error), 600)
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
        self.unset: dict[str, Message] = {}  # By name, why the statement that would have set it failed.
        self.running: ast.stmt | None = None
        self.function: Callable[..., Any] = self.run_as_script

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return [statement.node for statement in self.statements]

    @cached_property
    def needed(self) -> list[ast.stmt]:
        return needed_for(self.wanted, self.nodes, script=bool(self.script))

    def spare_line(self) -> int:
        """Where the statement that is running starts, if this part can do without it."""
        return self.running.lineno if self.running and self.running not in self.needed else 0

    def say_where(self, number: int, frame: FrameType | None) -> None:
        stack = reversed(list(traceback.walk_stack(frame)))
        reply({"stuck": own_frames(stack), "spare_line": self.spare_line()})
        os._exit(1)

    def cause_of(self, error: BaseException) -> Message:
        """A name that is missing because an earlier line failed is that line's fault."""
        return (isinstance(error, NameError) and self.unset.get(error.name or "")) or failure(error)

    def gave_up(self) -> Message:
        return {"raised": self.fatal, "spare_line": self.spare_line()}

    def load(self) -> Message:
        source, forbidden = self.job["source"], self.job["forbidden"]
        linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
        try:
            self.statements, broken_cells = parse(source, self.wanted)
        except SyntaxError as error:
            return {"refused": "syntax", "raised": failure(error)}
        self.passed_over = [failure(error) for error in broken_cells[:MOST_FAILURES]]
        if forbidden and (use := rules.first_use(self.nodes, self.needed, self.wanted, forbidden)):
            raised = {"type": rules.Forbidden.__name__, "text": use[0], "frames": [(use[1], "<module>")]}
            return {"refused": "forbidden", "raised": raised}
        if forbidden:
            rules.guard(forbidden)
        outcome = self.check_script() if self.script else self.find_function()
        return outcome | {"passed_over": self.passed_over}

    def check_script(self) -> Message:
        bound = {name for node in self.nodes for name in names_bound(node)}
        missing = [name for name in self.wanted if name not in bound and name not in self.script["given"]]
        return {"refused": "missing", "name": missing[0], "names": sorted(bound)[:200]} if missing else {}

    def find_function(self) -> Message:
        name = self.job["name"]
        seed_chance(0)
        namespace = self.run_statements("submission", {})
        if self.fatal:
            return self.gave_up()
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
        self.fatal, self.unset = None, {}
        for node, code in self.statements:
            if node.lineno in self.job["skip"] and node not in self.needed:
                continue
            self.running = node
            try:
                exec(code, namespace)
            except BaseException as error:
                if self.script and isinstance(error, SystemExit) and not error.code:
                    break
                raised = self.cause_of(error)
                # Code that is run for its own sake has no result to save.
                if raised["type"] == "MemoryError" or not self.wanted:
                    self.fatal = raised
                    return namespace
                self.pass_over(node, raised)
        self.running = None
        for name in self.wanted:
            if name not in namespace:
                self.fatal = self.fatal or self.unset.get(name)
        return namespace

    def pass_over(self, node: ast.stmt, raised: Message) -> None:
        self.unset = dict.fromkeys(names_bound(node), raised) | self.unset
        worth_a_note = raised not in self.passed_over and "'get_ipython'" not in raised["text"]
        if worth_a_note and len(self.passed_over) < MOST_FAILURES:
            self.passed_over.append(raised)

    def run_as_script(self, *arguments: Any) -> Any:
        self.passed_over = []
        namespace = self.run_statements("__main__", dict(zip(self.script["given"], arguments, strict=True)))
        results = tuple(namespace.get(name) for name in self.wanted)
        return results[0] if len(results) == 1 else results

    def answer(self, request: Message) -> Message:
        try:
            result = call(self.function, Inputs(*decode(request["inputs"], as_pandas=True)), request["seed"])
            message = self.gave_up() if self.fatal else {"value": encode(result)}
        except UnfitValue as error:
            message = {"unfit": str(error)}
        except BaseException as error:
            message = {"raised": self.cause_of(error)}
        return message | {"passed_over": self.passed_over} if self.script else message
