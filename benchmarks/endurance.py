"""Grade 10,000 mixed submissions, and see whether memory, descriptors, processes or files pile up."""

import argparse
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.yardstick import known_cases
from exercises.folder import BUILT_IN, Folder
from grading.engine.grader import Grader
from grading.sandbox.weights import Weight
from tests.processes import children_of, descendants_of

ROUNDS = 5
SLOW = ("timeout", "memory")


def megabytes(pid: int, measure: str) -> float:
    found = re.search(rf"^{measure}: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(found[1]) / 1024 if found else 0


def held_by(grader: Grader) -> dict[str, float]:
    time.sleep(1)  # The last children are cleared away in the background.
    watchmen = [parent.process.pid for parent in grader.sandbox.parents.values()]
    parents = [pid for watchman in watchmen for pid in children_of(watchman)]
    family = descendants_of(os.getpid())
    return {
        "warm parents, MB resident": sum(megabytes(pid, "Rss") for pid in parents),
        "with their children, MB proportional": sum(megabytes(pid, "Pss") for pid in family),
        "supervisor, MB resident": megabytes(os.getpid(), "Rss"),
        "descriptors": sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in (os.getpid(), *parents)),
        "processes": len(family),
        "authors kept warm": len(grader.authors.idle),
        "files": sum(len(list(Path(parent.root).rglob("*"))) for parent in grader.sandbox.parents.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=10_000)
    total, folder = parser.parse_args().submissions, Folder(BUILT_IN)
    cases = [case for case in known_cases() if case["expect"] not in SLOW]
    # Those that aim at a file or a listener need the ones that their test makes.
    cases = [case for case in cases if not re.search("@[A-Z]+@", case["code"])]
    references = {case["exercise"]: folder.exercise(case["exercise"]).reference for case in cases}
    with Grader() as grader, ThreadPoolExecutor(2) as threads:
        for weight in Weight:
            grader.sandbox.parent(weight)

        def is_fault(number: int) -> bool:
            case = cases[number % len(cases)]
            reference = references[case["exercise"]]
            assert reference
            return bool(grader.grade(reference, f"{case['code']}\n# {number}\n", b"endurance").fault)

        for end in range(total // ROUNDS, total + 1, total // ROUNDS):
            faults = sum(threads.map(is_fault, range(end - total // ROUNDS, end)))
            held = "; ".join(f"{name} {amount:.0f}" for name, amount in held_by(grader).items())
            print(f"after {end}: faults {faults}; {held}", flush=True)


if __name__ == "__main__":
    main()
