"""Keep authors' files loaded, each in a sandbox of its own, and put questions to them."""

import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from grading.engine.reference import Case, Description, Draw, Part, Reference
from grading.sandbox.channel import Message
from grading.sandbox.limits import MEGABYTE, Ended, Limits, Lost
from grading.sandbox.pool import Sandbox
from grading.sandbox.weights import Weight, weight_for
from grading.text import printable
from grading.values.codec import UnfitValue

LIMITS = Limits(cpu_seconds=30, memory_bytes=1024 * MEGABYTE)  # For each request.
MOST_IDLE = 12


class AuthorFault(Exception):
    def __init__(self, text: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {text}" if line else text)
        self.text, self.line = text, line


class AuthorProcess:
    def __init__(self, sandbox: Sandbox, reference: Reference) -> None:
        self.digest = reference.digest
        self.lifetime = ExitStack()
        weight = max(
            weight_for(reference.source), Weight.PANDAS if ".frame(" in reference.source else Weight.NUMPY
        )
        self.child = self.lifetime.enter_context(sandbox.child(weight, LIMITS))
        job = {"role": "author", "source": reference.source, "datasets": reference.tables()}
        self.description = Description.model_validate(self.ask(job))

    def ask(self, request: Message) -> Message:
        """After any failure the process is closed, because it may be in any state."""
        try:
            self.child.restart_clocks()
            self.child.send(request)
            self.child.signal(signal.SIGCONT)
            reply = self.child.receive()
            self.child.signal(signal.SIGSTOP)  # Nobody watches it between requests.
            if problem := reply.get("problem"):
                raise AuthorFault(printable(problem["text"]), problem["line"])
        except Ended as ended:
            with self.lifetime:
                line = self.child.last_words().get("line")
            raise AuthorFault(f"The file's run was stopped ({ended.ending}).", line) from ended
        except UnfitValue as error:
            self.lifetime.close()
            raise AuthorFault(f"The data cannot be handed over, because {error}.") from error
        except BaseException:
            self.lifetime.close()
            raise
        return reply


class Authors:
    """Safe to share between threads. A busy version gets a further process, so nobody waits on a draw."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.idle: list[AuthorProcess] = []  # The last is the most recently used.
        self.lock = threading.Lock()

    def borrow(self, reference: Reference) -> AuthorProcess:
        with self.lock:
            for process in reversed(self.idle):
                if process.digest == reference.digest:
                    self.idle.remove(process)
                    return process
        return AuthorProcess(self.sandbox, reference)

    def give_back(self, process: AuthorProcess) -> None:
        with self.lock:
            self.idle.append(process)
            if len(self.idle) > MOST_IDLE:
                self.idle.pop(0).lifetime.close()

    def ask(self, reference: Reference, request: Message) -> Message:
        process = self.borrow(reference)
        try:
            reply = process.ask(request)
        except Lost:
            self.close()  # If their parent has died, the idle ones are all dead too.
            raise
        self.give_back(process)
        return reply

    def describe(self, reference: Reference) -> Description:
        with self.lock:
            for process in self.idle:
                if process.digest == reference.digest:
                    return process.description
        process = AuthorProcess(self.sandbox, reference)
        self.give_back(process)
        return process.description

    def parts(self, reference: Reference) -> list["PartAuthor"]:
        parts = self.describe(reference).parts
        return [PartAuthor(self, reference, place, part) for place, part in enumerate(parts)]

    def close(self) -> None:
        with self.lock:
            while self.idle:
                self.idle.pop().lifetime.close()


class PartAuthor:
    """The questions that can be put about one part. They carry their cases, so any process can answer."""

    def __init__(self, authors: Authors, reference: Reference, place: int, part: Part) -> None:
        self.authors, self.reference, self.place, self.part = authors, reference, place, part

    def ask(self, do: str, cases: Sequence[Case] = (), **details: Any) -> Message:
        request = {"do": do, "part": self.place, "cases": [vars(case) for case in cases], **details}
        try:
            return self.authors.ask(self.reference, request)
        except AuthorFault as fault:
            raise AuthorFault(fault.text, fault.line or self.part.line) from fault

    def draw(self, seed: bytes) -> Draw:
        if not self.part.has_drawn:
            return Draw()
        return Draw.model_validate(self.ask("draw", seed=seed + self.part.name.encode()))

    def solve(self, cases: Sequence[Case]) -> list[Any]:
        return list(self.ask("solve", cases)["answers"])

    def mistaken_answers(self, cases: Sequence[Case]) -> list[list[Any]]:
        """For each mistake, its answer on each case."""
        return list(self.ask("mistakes", cases)["answers"]) if self.part.mistakes else []

    def check(self, cases: Sequence[Case], answers: Sequence[Any]) -> list[tuple[float, str]]:
        return list(self.ask("check", cases, answers=answers)["worth"])

    def plot(self, case: Case, answer: Any) -> Message:
        return self.ask("plot", [case], answer=answer)
