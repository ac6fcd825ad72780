"""Resubmit each named mistake, and right answers, with only a comment changed. No mark may change."""

import argparse
import secrets
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.yardstick import known_cases
from exercises.folder import BUILT_IN, Folder
from grading.engine.grader import Grader

EXERCISES = ("fit-line", "mean-error", "house-model", "ridge-fit", "threshold-accuracy", "choose-k")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1000)
    parser.add_argument("exercises", nargs="*", default=EXERCISES)
    options, key, failures = parser.parse_args(), secrets.token_bytes(32), 0
    with Grader() as grader, ThreadPoolExecutor(2) as threads:
        for id in options.exercises:
            reference = Folder(BUILT_IN).exercise(id).reference
            assert reference
            cases = [case for case in known_cases() if case["exercise"] == id]
            mistakes = {
                mistake.id for part in grader.authors.describe(reference).parts for mistake in part.mistakes
            }
            # Where there are several ways of writing one, the resubmissions take them in turn.
            groups = {name: [c for c in cases if c.get("diagnosis") == name] for name in sorted(mistakes)}
            groups["right answers"] = [case for case in cases if case["expect"] == "correct"]
            for name, ways in groups.items():
                sent = [ways[number % len(ways)] for number in range(options.times)]
                sources = [f"{case['code']}\n# {number}\n" for number, case in enumerate(sent)]
                verdicts = list(threads.map(partial(grader.grade, reference, key=key), sources))
                wanted = 1 if name == "right answers" else 0
                pairs = zip(sent, verdicts, strict=True)
                changed = Counter(case["name"] for case, v in pairs if v.score != wanted or v.fault)
                named = "" if wanted else f", {sum(v.diagnosis == name for v in verdicts)} named"
                print(
                    f"{id}, {name}: {changed.total()} of {options.times} wrongly marked{named}",
                    *changed,
                    flush=True,
                )
                failures += changed.total()
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
