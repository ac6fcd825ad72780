"""A large class sits a timed exam over HTTP, and all hand in at the same moment."""

import argparse
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.cluster import Cluster, cluster
from benchmarks.crowd import enrolled, published
from benchmarks.load import RIGHT, timed
from tests.hosts import eventually

EXAM = ["fit-line", "held-out-house"]


def exam(site: Cluster, size: int) -> None:
    """All sign in and start within a minute, save drafts, and then hand in at the same moment."""
    from courseapp.attempts.models import Submission
    from courseapp.queue.models import Job

    students, assessment = enrolled(site.url, size, "exam"), published(EXAM, minutes=60, attempts=1)
    together, start = threading.Barrier(size, timeout=600), time.monotonic()
    times: dict[str, list[float]] = {"sign in": [], "start": [], "save a draft": [], "hand in": []}

    def sit(number: int) -> set[tuple[str, str]]:
        student = students[number]
        time.sleep(max(start + 60 * number / size - time.monotonic(), 0))
        times["sign in"].append(timed(student.sign_in))
        times["start"].append(timed(lambda: student.start(assessment)))
        for version in range(3):
            drafts = [f"{RIGHT}# {number} {version}", str(number + version)]
            for slug, draft in zip(EXAM, drafts, strict=True):
                time.sleep(5)
                times["save a draft"].append(timed(partial(student.save_draft, slug, draft)))
        together.wait()
        times["hand in"].append(timed(lambda: student.hand_in(assessment)))
        return {(student.email, draft) for draft in drafts}

    with ThreadPoolExecutor(size) as threads:
        last_drafts = set().union(*threads.map(sit, range(size)))
    handed_in = time.monotonic()
    eventually(lambda: not Job.objects.exists(), "the exam to be graded")
    graded = Submission.objects.filter(student__email__startswith="exam", grade__isnull=False)
    found = [(email, response[0]) for email, response in graded.values_list("student__email", "response")]
    print(f"An exam of {size} students had no error. Drafts lost: {len(last_drafts - set(found))}.", end=" ")
    print(f"Graded: {len(found)} of {len(last_drafts)}, {time.monotonic() - handed_in:.0f} s later.")
    for step, taken in times.items():
        print(f"  {step:14} median {statistics.median(taken):6.3f} s, slowest {max(taken):6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-scale", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--students", type=int, default=1000)
    options = parser.parse_args()
    with cluster(at_scale=options.at_scale) as site:
        exam(site, options.students)


if __name__ == "__main__":
    main()
