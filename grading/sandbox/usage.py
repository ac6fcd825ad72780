"""What a child has used, as the kernel reports it. The child has no say in any of this."""

import os
import signal
import time
from typing import NamedTuple

from grading.sandbox import scratch
from grading.sandbox.limits import Ended, Ending, Limits, Lost

TICKS_BETWEEN_MAP_SCANS = 5
GONE = "The child was reaped, because its parent died."


class Status(NamedTuple):
    state: bytes
    threads: int
    address_space: int
    exit_status: int


def read_status(path: str) -> Status:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fields = os.read(descriptor, 4096).rpartition(b")")[2].split()
    finally:
        os.close(descriptor)
    # proc(5) numbers these 3, 20, 23 and 52.
    return Status(fields[0], int(fields[17]), int(fields[20]), int(fields[49]))


class Usage:
    def __init__(self, pid: int, folder: str) -> None:
        self.pid, self.folder = pid, folder
        self.cpu_clock = (~pid << 3) | 2  # What clock_getcpuclockid(3) computes.
        self.cpu_at_start = self.asleep = 0.0
        self.started = self.last_tick = time.monotonic()
        self.ticks = 0

    def restart(self) -> None:
        self.cpu_at_start += self.cpu_seconds()
        self.started = self.last_tick = time.monotonic()
        self.asleep, self.ticks = 0.0, 0

    def cpu_seconds(self) -> float:
        try:
            return time.clock_gettime(self.cpu_clock) - self.cpu_at_start
        except OSError as error:
            raise Lost(GONE) from error

    def status(self) -> Status:
        try:
            return read_status(f"/proc/{self.pid}/stat")
        except (FileNotFoundError, ProcessLookupError) as error:
            raise Lost(GONE) from error

    def threads(self) -> list[int]:
        try:
            return [int(name) for name in os.listdir(f"/proc/{self.pid}/task")]
        except (FileNotFoundError, ProcessLookupError):
            return []

    def tick(self, interval: float) -> bool:
        """Whether the interval has passed again. If so, and no thread wants a CPU, it counts as sleep."""
        now = time.monotonic()
        if now - self.last_tick < interval:
            return False
        if not any(map(self.is_working, self.threads())):
            # A long gap means that the supervisor stalled, and the child may have been waiting for it.
            self.asleep += min(now - self.last_tick, 2 * interval)
        self.last_tick = now
        self.ticks += 1
        return True

    def is_working(self, thread: int) -> bool:
        try:
            return read_status(f"/proc/{self.pid}/task/{thread}/stat").state in b"RD"
        except (FileNotFoundError, ProcessLookupError):
            return False

    def enforce(self, limits: Limits) -> None:
        status = self.status()
        if self.cpu_seconds() > limits.cpu_seconds:
            raise Ended(Ending.CPU)
        if self.asleep > limits.sleep_seconds:
            raise Ended(Ending.WALL)
        if status.threads > limits.threads:
            raise Ended(Ending.THREADS)
        if status.state == b"Z" and status.threads > 1 and status.exit_status != signal.SIGKILL:
            # Without its first thread, a process no longer shows which files it holds.
            raise self.cause_of_death()
        if self.disk_bytes(limits) > limits.disk_bytes:
            raise Ended(Ending.DISK)
        if time.monotonic() - self.started > limits.starved_seconds:
            raise Lost("The machine was too busy to give the run its CPU time.")

    def disk_bytes(self, limits: Limits) -> int:
        try:
            held = scratch.bytes_held(self.pid, self.folder, limits.files)
            if self.ticks % TICKS_BETWEEN_MAP_SCANS == TICKS_BETWEEN_MAP_SCANS - 1:
                held += scratch.mapped_deleted_files(self.pid, self.folder) * limits.disk_bytes // 2
        except (FileNotFoundError, ProcessLookupError, PermissionError):
            return 0  # The process is on its way out, which the next tick will see.
        return held

    def cause_of_death(self) -> Ended | Lost:
        status = self.status().exit_status
        if not os.WIFSIGNALED(status):
            return Ended(Ending.EXITED)
        if os.WTERMSIG(status) in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            return Lost("The child was killed from outside.")  # It cannot send these, even to itself.
        return Ended(Ending.CRASHED)
