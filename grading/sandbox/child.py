"""The supervisor's hold on one confined child: talk to it, watch it, and say how it ended."""

import os
import resource
import select
import signal
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from grading.sandbox import channel, kernel
from grading.sandbox.channel import Message
from grading.sandbox.limits import Ended, Ending, Limits, Lost
from grading.sandbox.usage import Usage
from grading.text import printable
from grading.values.codec import MAX_BYTES, UnfitValue, decode

Result = TypeVar("Result")

TICK_SECONDS = 0.02
LAST_WORDS_SECONDS = 0.25
LAST_OUTPUT_BYTES = 2**26
CHUNK_BYTES = 2**16
LOWEST_PRIORITY = 19

# Told on each tick how much CPU time the run has used. It answers whether the run should give way to others,
# or raises to abandon it.
Pace = Callable[[float], bool]


class Child:
    def __init__(self, pid: int, scratch: str, descriptors: list[int]) -> None:
        self.pid, self.scratch, self.descriptors = pid, scratch, descriptors
        self.process, self.requests, self.replies, self.printed = descriptors
        self.limits = Limits()
        self.usage = Usage(pid, scratch)
        self.pace: Pace | None = None
        self.unsent = memoryview(b"")
        self.received = bytearray()
        self.kept_output = bytearray()
        self.output_size = self.output_taken = 0
        self.is_dead = False
        self.has_exited = False  # It is dead, and all that it wrote has been read.
        self.events = select.poll()
        for descriptor in (self.process, self.replies, self.printed):
            self.events.register(descriptor, select.POLLIN)
        os.set_blocking(self.requests, False)

    def begin(self, limits: Limits, pace: Pace | None) -> None:
        """Wait until the child has confined itself, then set its limits."""
        try:
            self.receive()
            if self.is_dead:
                raise Lost("A child was killed while it waited for a job.")
            room = self.usage.status().address_space + limits.memory_bytes
            resource.prlimit(self.pid, resource.RLIMIT_AS, (room, room))
            # A little over, so that a single huge file is seen to be past the limit.
            largest = limits.disk_bytes + CHUNK_BYTES
            resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (largest, largest))
        except (Ended, ProcessLookupError) as error:
            raise Lost(f"A child failed before it was given any code. {self.take_output()}") from error
        self.limits, self.pace = limits, pace
        self.restart_clocks()

    def restart_clocks(self) -> None:
        self.usage.restart()
        self.kept_output.clear()
        self.output_size = self.output_taken = 0

    def take_output(self) -> str:
        """What it has printed since the last call."""
        kept = self.kept_output[self.output_taken :]
        cut = self.output_size - self.output_taken - len(kept)
        self.output_taken = self.output_size
        text = printable(kept.decode(errors="replace"))
        return text + (f"\n… {cut:,} more bytes, which were not kept.\n" if cut else "")

    def send(self, message: Message) -> None:
        """Never blocks: what the pipe cannot take yet is sent while waiting for the reply."""
        self.unsent = memoryview(bytes(self.unsent) + channel.frame(message))
        self.events.register(self.requests, select.POLLOUT)
        self.write()

    def receive(self) -> Message:
        """The child's next message. Raises `Ended` or `Lost` if there will be none."""
        while (message := self.next_message()) is None:
            if self.has_exited:
                raise self.usage.cause_of_death()
            self.pump(TICK_SECONDS)
            if self.output_size > self.limits.output_bytes:
                raise Ended(Ending.OUTPUT)
            if not self.has_exited and self.usage.tick(TICK_SECONDS):
                self.usage.enforce(self.limits)
                if self.pace and self.pace(self.usage.cpu_seconds()):
                    self.give_way()
        return message

    def wait_for(self, other_work: Future[Result]) -> Result:
        """Nobody watches the child meanwhile, so if that takes longer than a tick, it is frozen."""
        with suppress(TimeoutError):
            return other_work.result(TICK_SECONDS)
        self.signal(signal.SIGSTOP)
        result = other_work.result()
        self.signal(signal.SIGCONT)
        return result

    def finish(self) -> None:
        """Check the limits once more, so that slipping between two ticks gains nothing."""
        self.pump(0)
        if not self.has_exited:
            self.usage.enforce(self.limits)

    def last_words(self) -> Message:
        """Ask a run that is out of time where it has got to. A busy machine gives it no less of a chance."""
        self.signal(signal.SIGXCPU)
        self.usage.restart()
        grace = replace(self.limits, cpu_seconds=LAST_WORDS_SECONDS, sleep_seconds=LAST_WORDS_SECONDS)
        self.limits = replace(grace, output_bytes=self.output_size + LAST_OUTPUT_BYTES)
        with suppress(Ended):
            return self.receive()
        return {}

    def next_message(self) -> Message | None:
        size = int.from_bytes(self.received[: channel.HEADER], "big")
        if size > MAX_BYTES:
            raise Ended(Ending.GARBLED)
        end = channel.HEADER + size
        if len(self.received) < end:
            return None
        data = bytes(self.received[channel.HEADER : end])
        del self.received[:end]
        try:
            message = decode(data)
        except UnfitValue as error:
            raise Ended(Ending.GARBLED) from error
        if not isinstance(message, dict):
            raise Ended(Ending.GARBLED)
        return message

    def pump(self, seconds: float) -> None:
        ready = [descriptor for descriptor, _ in self.events.poll(seconds * 1000)]
        for descriptor in ready:
            if descriptor == self.requests:
                self.write()
            elif descriptor != self.process:
                self.read(descriptor)
        self.is_dead = self.process in ready
        # What it wrote before it exited still counts, so the pipes are emptied first.
        self.has_exited = ready == [self.process]

    def write(self) -> None:
        try:
            self.unsent = self.unsent[os.write(self.requests, self.unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self.unsent = memoryview(b"")
        if not self.unsent:
            self.events.unregister(self.requests)

    def read(self, descriptor: int) -> None:
        chunk = os.read(descriptor, CHUNK_BYTES)
        if not chunk:
            self.events.unregister(descriptor)
        elif descriptor == self.replies:
            self.received += chunk
        else:
            self.output_size += len(chunk)
            self.kept_output += chunk[: self.limits.kept_output_bytes - len(self.kept_output)]

    def give_way(self) -> None:
        for thread in self.usage.threads():
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, thread, LOWEST_PRIORITY)

    def signal(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            kernel.signal_process(self.process, number)

    def wait_until_dead(self) -> None:
        death = select.poll()
        death.register(self.process, select.POLLIN)
        death.poll()
        for descriptor in self.descriptors:
            os.close(descriptor)
