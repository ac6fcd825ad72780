"""What a run may use, and the ways in which it can end early."""

from dataclasses import dataclass
from enum import StrEnum

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 5.0
    # Time spent waiting for a CPU is the machine's doing, so the wall clock counts only time spent asleep.
    sleep_seconds: float = 10.0
    # Past this on a real clock, the run was starved: it is run again, and nobody is charged.
    starved_seconds: float = 300.0
    memory_bytes: int = 512 * MEGABYTE  # On top of what the warm parent holds.
    disk_bytes: int = 32 * MEGABYTE
    files: int = 256
    threads: int = 32
    kept_output_bytes: int = 10_000
    output_bytes: int = 1024 * MEGABYTE


class Ending(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    DISK = "disk"
    THREADS = "threads"
    OUTPUT = "output"
    EXITED = "exited"
    CRASHED = "crashed"
    GARBLED = "garbled"


class Ended(Exception):
    """The run ended by the code's own doing, before it replied."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending.value)
        self.ending = ending


class Lost(Exception):
    """The run ended with no sign that the code was to blame: it was killed from outside, or starved."""


class SandboxUnavailable(Exception):
    """This host cannot confine code. The message says what it lacks and what to do."""
