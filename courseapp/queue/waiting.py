"""Hold a request for a moment while its code is graded, so that most verdicts need no second request."""

import threading
from collections.abc import Iterable
from time import sleep

from django.conf import settings

from courseapp.prepared import Prepared
from courseapp.queue.models import Job

LONGEST_SECONDS = 0.6
SHORTEST_PAUSE = 0.002
A_CROWD = 4


@Prepared
def job_for(submission: int | None, run: int | None) -> Iterable[int]:
    work = {"run": run} if submission is None else {"submission": submission}
    return Job.objects.filter(faults=0, **work).values_list("pk", flat=True)


class WaitingRoom:
    """It has fewer seats than a web process has threads, so pages are served however many wait."""

    def __init__(self, seats: int) -> None:
        self.seats = threading.Semaphore(seats)
        self.seated: set[int] = set()  # Threads.
        self.usual_seconds = 0.02

    @property
    def is_crowded(self) -> bool:
        """Then CPU is short, and is better spent on grading than on being prompt."""
        return len(self.seated) >= A_CROWD

    def is_soon_graded(self, *, submission: int | None = None, run: int | None = None) -> bool:
        """It answers at once if no seat is free."""
        if not self.seats.acquire(blocking=False):
            return False
        try:
            self.seated.add(threading.get_ident())
            # Looking costs CPU that grading needs, so the first look comes a little before the usual time.
            waited, pause = 0.0, 0.7 * self.usual_seconds
            while waited < LONGEST_SECONDS:
                pause = min(pause, LONGEST_SECONDS - waited)
                sleep(pause)
                waited += pause
                if not job_for(submission, run):
                    # It falls quickly and rises slowly, so that one long run does not delay the short ones.
                    self.usual_seconds = min(waited + SHORTEST_PAUSE, 1.2 * self.usual_seconds)
                    return True
                pause = max(waited / (2 if self.is_crowded else 5), SHORTEST_PAUSE)
            return False
        finally:
            self.seated.discard(threading.get_ident())
            self.seats.release()


room = WaitingRoom(settings.WAITING_THREADS)
