"""What grading and staff's tasks have in common: threads that empty a queue, and keep their leases alive."""

import logging
import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection

from courseapp.queue.models import Leased

log = logging.getLogger(__name__)


class Runner(ABC):
    def __init__(self, model: type[Leased], most_aside: int) -> None:
        self.model, self.room = model, threading.Semaphore(most_aside)
        self.leases: set[uuid.UUID] = set()

    @abstractmethod
    def work_on_next(self) -> bool:
        """False if there is nothing to do."""

    @contextmanager
    def holding(self, work: Leased) -> Iterator[None]:
        assert work.lease
        self.leases.add(work.lease)
        try:
            yield
        finally:
            self.leases.discard(work.lease)

    def renew_leases(self) -> None:
        self.model.renew(self.leases.copy())

    def drain(self) -> None:
        try:
            while self.work_on_next():
                pass
        except Error:
            log.exception("The database failed. Any work in hand will be taken up again.")
            connection.close()

    def drain_aside(self) -> None:
        """On a thread of its own, if there is room for one."""
        if self.room.acquire(blocking=False):
            threading.Thread(target=self.drain_and_leave, name=self.model.__name__, daemon=True).start()

    def drain_and_leave(self) -> None:
        try:
            self.drain()
        finally:
            connection.close()
            self.room.release()
