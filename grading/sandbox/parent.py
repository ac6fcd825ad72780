"""A warm parent: import the libraries once, then fork a child whenever the supervisor asks.

The supervisor sends two things over the control socket: `FORK`, and the id of a child that it has finished
with. A child is not reaped before then, so its id and its exit status stay the supervisor's to read.
"""

import gc
import os
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import NoReturn

from grading.sandbox import channel, kernel
from grading.sandbox.confine import Confinement
from grading.sandbox.limits import SandboxUnavailable
from grading.sandbox.warmup import rehearse, warm_up
from grading.sandbox.weights import Weight

FORK = b"fork"
STARTED = b"started"
LONGEST_MESSAGE = 8192

Role = Callable[[channel.Message], None]


def main(roles: dict[str, Role], practise: Callable[[], None]) -> None:
    """`roles` are the programs that a child can run, by name. `practise` walks their usual path."""
    descriptor, weight, highest_abi = map(int, sys.argv[1:4])
    control = socket.socket(fileno=descriptor)
    try:
        parent = Parent(control, Weight(weight), Confinement(highest_abi), roles, practise)
    except SandboxUnavailable as problem:
        control.send(str(problem).encode())
    except Exception:
        control.send(f"The sandbox failed to start:\n{traceback.format_exc()[-4000:]}".encode())
    else:
        parent.serve()


class Parent:
    def __init__(
        self,
        control: socket.socket,
        weight: Weight,
        confinement: Confinement,
        roles: dict[str, Role],
        practise: Callable[[], None],
    ) -> None:
        self.control, self.weight, self.confinement = control, weight, confinement
        self.roles = roles
        self.root = os.getcwd()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # For the children, and it would cost each of them more.
        # Confined first, so that Matplotlib's font cache lists only fonts that a child can open.
        confinement.confine_parent(self.root)
        gc.disable()  # Nearly all that the libraries load is kept, so collecting would only slow them.
        warm_up(weight)
        for _ in range(20):
            practise()
        gc.collect()
        gc.freeze()  # A collection in a child would otherwise write to, and so copy, every page.
        gc.enable()

    def serve(self) -> None:
        self.control.send(STARTED)
        try:
            while request := self.control.recv(LONGEST_MESSAGE):
                if request == FORK:
                    self.fork()
                else:
                    os.waitpid(int(request), 0)
        except ConnectionError:
            pass
        os._exit(0)  # The supervisor has gone, and the children die with this process.

    def fork(self) -> None:
        scratch = os.path.join(self.root, os.urandom(12).hex())
        os.mkdir(scratch, 0o700)
        (requests, to_requests), (from_replies, replies), (from_output, output) = (
            os.pipe() for _ in range(3)
        )
        parent = os.getpid()
        pid = os.fork()
        if pid == 0:
            self.become_child(parent, scratch, {1: output, 2: output, 3: requests, 4: replies})
        handed_over = [kernel.open_process(pid), to_requests, from_replies, from_output]
        socket.send_fds(self.control, [f"{pid} {scratch}".encode()], handed_over)
        for descriptor in (*handed_over, requests, replies, output):
            os.close(descriptor)

    def become_child(self, parent: int, scratch: str, descriptors: dict[int, int]) -> NoReturn:
        try:
            kernel.die_with_parent()
            if os.getppid() != parent:
                os._exit(1)
            self.control.detach()
            # Copies first, in case a pipe sits on a number that another is about to take.
            copies = {number: os.dup(pipe) for number, pipe in descriptors.items()}
            for number, copy in copies.items():
                os.dup2(copy, number)
            os.closerange(max(descriptors) + 1, 1024)
            os.chdir(scratch)
            os.environ["HOME"] = os.environ["TMPDIR"] = os.environ["MPLCONFIGDIR"] = tempfile.tempdir = (
                scratch
            )
            self.confinement.confine_child(scratch)
            if self.weight is not Weight.FULL:  # There it would copy more pages than it saves.
                rehearse(self.weight)
            channel.reply({"ready": True})
            job = channel.next_request()
            self.roles[job["role"]](job)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
