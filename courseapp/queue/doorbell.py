"""Tell the workers that there is work. It is done from a thread, so a broker that is down holds nobody up."""

import logging
import os
import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from time import sleep

from courseapp.queue.celery import WAKE, app
from courseapp.queue.waiting import room

log = logging.getLogger(__name__)

MOST_UNSENT = 32  # A woken worker empties the whole queue, so rings beyond a few add nothing.
CROWDED_PAUSE_SECONDS = 0.1


def ring(bell: str = WAKE) -> None:
    with suppress(queue.Full):
        unsent(os.getpid()).put_nowait(bell)


@cache
def unsent(pid: int) -> "queue.Queue[str]":
    """One for each process, because a thread does not survive a fork."""
    rings: queue.Queue[str] = queue.Queue(MOST_UNSENT)
    threading.Thread(target=send, args=[rings], name="doorbell", daemon=True).start()
    return rings


def bells_in(rings: "queue.Queue[str]") -> Iterator[str]:
    """While a crowd waits, the workers are awake and go from job to job. So rings are put off, and merged."""
    while True:
        bells = {rings.get()}
        if room.is_crowded:
            sleep(CROWDED_PAUSE_SECONDS)
            bells.update(rings.get() for _ in range(rings.qsize()))
        yield from bells


def send(rings: "queue.Queue[str]") -> None:
    was_down = False
    for bell in bells_in(rings):
        try:
            app.send_task(bell, ignore_result=True)
            was_down = False
        except Exception as error:
            if not was_down:
                log.warning(
                    "The broker cannot be reached (%s). Workers will find new work a little later.", error
                )
            was_down = True
