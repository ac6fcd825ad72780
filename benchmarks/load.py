"""Many students at once, over HTTP: the sustained rate, and fairness beside other work."""

import queue
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, takewhile

from benchmarks.cluster import Cluster
from benchmarks.crowd import Student, signed_in
from benchmarks.measuring import VERDICT
from benchmarks.report import Report, figure
from benchmarks.yardstick import ROUNDS, TIMED, cold_start

EXERCISE, RIGHT = TIMED[0].exercise, TIMED[0].source
ENDLESS = "def fit_line(area, rent):\n    while True:\n        pass\n"
TARGET_RATE = 5  # Graded submissions in each cold start.
AT_ONCE = 16
FAIR_WAIT = 3  # Cold starts, for 95% of submissions.
WARMING_SECONDS, SECONDS, REGRADED = 4, 10, 500
numbers = count()


def timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def percentile(times: list[float], share: int) -> float:
    return statistics.quantiles(times, n=100)[share - 1]


class Class:
    """Students take turns, so that none comes near their own limit on answers."""

    def __init__(self, students: list[Student]) -> None:
        self.idle: queue.SimpleQueue[Student] = queue.SimpleQueue()
        for student in students:
            student.form_of(EXERCISE)
            self.idle.put(student)

    def submit_right_answer(self) -> None:
        student = self.idle.get()
        status = student.submit(EXERCISE, f"{RIGHT}# {next(numbers)}")
        self.idle.put(student)
        if status != "correct":
            raise RuntimeError(f"A right answer was {status}.")

    def submit_endless_loop(self) -> None:
        """That student then waits, and so takes no more turns."""
        self.idle.get().send(EXERCISE, f"{ENDLESS}# {next(numbers)}")


def sustained(site: Cluster, crowd: Class, seconds: float = SECONDS) -> tuple[float, dict[str, float]]:
    """How many are graded in a second, and the CPU seconds that each costs each part."""
    deadline = time.monotonic() + seconds

    def keep_submitting(_: int) -> int:
        done = 0
        while time.monotonic() < deadline:
            crowd.submit_right_answer()
            done += 1
        return done

    with ThreadPoolExecutor(AT_ONCE) as threads:
        start, before = time.monotonic(), site.cpu_by_part()
        graded = sum(threads.map(keep_submitting, range(AT_ONCE)))
        rate, after = graded / (time.monotonic() - start), site.cpu_by_part()
    return rate, {part: (after[part] - before[part]) / graded for part in after}


def steadily(crowd: Class, cold: float, is_over: Callable[[], bool], loop_every: int = 0) -> list[float]:
    """At a third of the target rate. Each wait runs from when it was due, however the site is coping."""
    gap, start = 3 * cold / TARGET_RATE, time.perf_counter()

    def wait_of(due: float) -> float:
        crowd.submit_right_answer()
        return time.perf_counter() - due

    waits = []
    with ThreadPoolExecutor(64) as threads:
        for number in takewhile(lambda _: not is_over(), count(1)):
            time.sleep(max(start + number * gap - time.perf_counter(), 0))
            if loop_every and number % loop_every == 0:
                threads.submit(crowd.submit_endless_loop)
            else:
                waits.append(threads.submit(wait_of, start + number * gap))
    return [wait.result() for wait in waits]


def run(site: Cluster, report: Report) -> None:
    """The site's database must be open. The yardstick is taken between the parts, while the site is idle."""
    from benchmarks import regrade_class

    def fairness(beside: str, waits: list[float]) -> None:
        what = f"Beside {beside}: 95% of {len(waits)} within"
        report.row(what, report.at_most(percentile(waits, 95) / cold, FAIR_WAIT, what), FAIR_WAIT)

    crowd = Class(signed_in(site.url, 100, "student"))
    for _ in range(50):
        crowd.submit_right_answer()
    report.table("Under load, in cold starts", ["What"], ["Figure", "Target"])
    colds, what = [cold_start()], "Submit to verdict, median"
    median = statistics.median(timed(crowd.submit_right_answer) for _ in range(200))
    colds.append(cold_start())
    report.row(what, report.at_most(median / statistics.mean(colds), VERDICT, what), VERDICT)

    sustained(site, crowd, WARMING_SECONDS)  # Until then, most threads have not connected to the database.
    colds.append(cold_start())
    rounds = []
    for _ in range(ROUNDS):
        rate, costs = sustained(site, crowd)
        colds.append(cold_start())
        rounds.append((rate * statistics.mean(colds[-2:]), rate, costs))
    in_a_cold_start, rate, costs = sorted(rounds, key=lambda each: each[0])[ROUNDS // 2]
    what = f"Graded in a cold start, with {AT_ONCE} students at once"
    report.row(what, report.at_least(in_a_cold_start, TARGET_RATE, what), TARGET_RATE)
    report.row("Each round of that", ", ".join(figure(each[0]) for each in rounds), "")
    report.row("Graded in a second", figure(rate), "")
    for part, seconds in costs.items():
        report.row(f"CPU ms for each: {part}", figure(seconds * 1e3), "")

    regrade, cold = regrade_class.prepared(REGRADED), cold_start()
    for step in (regrade_class.preview, regrade_class.apply):
        with ThreadPoolExecutor(1) as aside:
            taken = aside.submit(timed, partial(step, regrade))
            waits = steadily(crowd, cold, taken.done)
        fairness(f"a regrade of {REGRADED} ({step.__name__}, {taken.result():.0f} s)", waits)
    if regrade_class.regraded(regrade) != REGRADED:
        raise RuntimeError("The regrade left some submissions out.")

    # Last, because the loops go on for a while afterwards.
    cold, deadline = cold_start(), time.monotonic() + SECONDS
    fairness("2% endless loops", steadily(crowd, cold, lambda: time.monotonic() > deadline, loop_every=50))
    report.colds += colds
