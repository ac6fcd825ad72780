"""The supervisor's warm parents: start them, take children from them, and clear up afterwards."""

import os
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from grading.sandbox import scratch
from grading.sandbox.child import Child, Pace
from grading.sandbox.limits import Limits, Lost, SandboxUnavailable
from grading.sandbox.parent import FORK, LONGEST_MESSAGE, STARTED
from grading.sandbox.weights import Weight

SPARE_CHILDREN = 2
PARENT_PATIENCE_SECONDS = 120
NEWEST_ABI = 6
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "TZ": "UTC",
    "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of the memory limit.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then runs in the calling thread.
    "MPLBACKEND": "agg",
}
# Without these, some hosts' Python or BLAS does not work at all.
PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# The parent cannot clear up after a supervisor that was killed: it may not start a program, and its children
# are still alive. So a shell waits for it.
WATCHMAN = 'root=$1; shift; "$@"; chmod -R u+rwx -- "$root"; rm -rf -- "$root"'
BOOT = "import sys; sys.path.append(sys.argv.pop()); import grading.roles; grading.roles.main()"


class WarmParent:
    def __init__(self, weight: Weight, highest_abi: int) -> None:
        self.lock = threading.Lock()
        self.started = False
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="fitmark-"))
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(PARENT_PATIENCE_SECONDS)
        arguments = [theirs.fileno(), weight.value, highest_abi, Path(__file__).parents[2]]
        inherited = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        with theirs:
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", WATCHMAN, "sh", self.root, sys.executable, "-P", "-c", BOOT]
                + [str(argument) for argument in arguments],
                env=ENVIRONMENT | inherited | user_packages() | {"MPLCONFIGDIR": self.root},
                cwd=self.root,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the supervisor to act on.
            )

    def take(self) -> Child:
        with self.lock:
            if not self.started:
                self.await_start()
            self.control.send(FORK)
            message, descriptors, _, _ = socket.recv_fds(self.control, LONGEST_MESSAGE, 4)
        if not message:
            raise ConnectionResetError("The warm parent has died.")
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        pid, folder = message.decode().split(" ", 1)
        return Child(int(pid), folder, descriptors)

    def await_start(self) -> None:
        greeting = self.control.recv(LONGEST_MESSAGE)
        if not greeting:
            raise ConnectionResetError("The warm parent died while it started.")
        if greeting != STARTED:
            raise SandboxUnavailable(greeting.decode())
        self.started = True
        for _ in range(SPARE_CHILDREN):
            self.control.send(FORK)

    def clear_away(self, child: Child) -> None:
        child.wait_until_dead()
        # Here and not in the parent, whose memory would carry the names of the files into later runs.
        scratch.remove(child.scratch)
        with suppress(OSError):
            self.control.send(str(child.pid).encode())

    def close(self) -> None:
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        if self.started:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(5)
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        scratch.remove(self.root)


def user_packages() -> dict[str, str]:
    """Lets the parent find libraries installed with `pip install --user`."""
    return {"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}


class Sandbox:
    """Hands out confined children. Safe to share between threads."""

    def __init__(self, highest_abi: int = NEWEST_ABI) -> None:
        self.highest_abi = highest_abi
        self.parents: dict[Weight, WarmParent] = {}
        self.lock = threading.Lock()
        self.janitor = ThreadPoolExecutor(1, "sandbox-janitor")

    def parent(self, weight: Weight) -> WarmParent:
        """The parent of this weight. A new one warms up in the background."""
        with self.lock:
            if weight not in self.parents:
                self.parents[weight] = WarmParent(weight, self.highest_abi)
            return self.parents[weight]

    @contextmanager
    def child(self, weight: Weight, limits: Limits, pace: Pace | None = None) -> Iterator[Child]:
        scratch.require_room(2 * limits.disk_bytes)
        parent, child = self.living_child(weight, limits, pace)
        try:
            yield child
            scratch.require_room(scratch.LEAST_ROOM)  # It may have filled up meanwhile.
        finally:
            self.dismiss(parent, child)

    def warm_up(self, weights: Iterable[Weight]) -> None:
        """Waits until these parents are warm, so that no student has to."""
        for weight in weights:
            with self.child(weight, Limits()):
                pass

    def living_child(self, weight: Weight, limits: Limits, pace: Pace | None) -> tuple[WarmParent, Child]:
        """A parent's spare children die with it, and are handed over before its own death shows."""
        for _ in range(SPARE_CHILDREN + 2):
            parent = self.parent(weight)
            try:
                child = parent.take()
            except SandboxUnavailable:
                self.retire(weight, parent)
                raise
            except OSError as error:
                self.retire(weight, parent)
                lost = Lost(str(error))
                if parent.started:
                    continue
                break
            try:
                child.begin(limits, pace)
            except Lost as error:
                self.dismiss(parent, child)
                lost = error
            else:
                return parent, child
        raise lost

    def dismiss(self, parent: WarmParent, child: Child) -> None:
        child.signal(signal.SIGKILL)
        self.janitor.submit(parent.clear_away, child)

    def retire(self, weight: Weight, parent: WarmParent) -> None:
        with self.lock:
            if self.parents.get(weight) is not parent:
                return
            del self.parents[weight]
        parent.close()

    def close(self) -> None:
        self.janitor.shutdown()
        for weight, parent in list(self.parents.items()):
            self.retire(weight, parent)
