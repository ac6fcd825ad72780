"""Keep endless loops from holding the workers: a long run goes on in a bounded, low-priority lane."""

import threading
import time
from collections.abc import Callable
from types import TracebackType

from grading.engine.grader import Abandoned

FAST_CPU_SECONDS = 0.25
FAST_SECONDS = 2.0  # Code that only sleeps uses no CPU time.


class Lanes:
    def __init__(self, fast: int, slow: int, on_vacancy: Callable[[], None]) -> None:
        self.fast, self.slow = threading.Semaphore(fast), threading.Semaphore(slow)
        self.on_vacancy = on_vacancy

    def slow_has_room(self) -> bool:
        if has_room := self.slow.acquire(blocking=False):
            self.slow.release()
        return has_room


class Place:
    """One run's place. Entering it waits for room in the fast lane."""

    def __init__(self, lanes: Lanes) -> None:
        self.lanes, self.is_slow, self.is_over = lanes, False, False
        self.lock = threading.Lock()  # A run may have two children, each watched by a thread.

    def __enter__(self) -> "Place":
        self.lanes.fast.acquire()
        self.started = time.monotonic()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        with self.lock:
            self.is_over = True
            (self.lanes.slow if self.is_slow else self.lanes.fast).release()

    def go_slow(self) -> None:
        """Raises `Abandoned` if the slow lane is full."""
        with self.lock:
            if self.is_slow:
                return
            if self.is_over or not self.lanes.slow.acquire(blocking=False):
                raise Abandoned
            self.is_slow = True
            self.lanes.fast.release()
        self.lanes.on_vacancy()

    def pace(self, cpu_seconds: float) -> bool:
        if cpu_seconds > FAST_CPU_SECONDS or time.monotonic() - self.started > FAST_SECONDS:
            self.go_slow()
        return self.is_slow
