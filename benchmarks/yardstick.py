"""The cold start that every figure is set against, and the submissions that are timed."""

import os
import statistics
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

TESTS = Path(__file__).parents[1] / "tests" / "grading"
ROUNDS = 5  # Of a long timing. One alone is off by as much as the machine's speed has drifted.


class Timed(NamedTuple):
    exercise: str
    case: str
    imports: str
    count_of_submissions: int
    target: int

    @property
    def source(self) -> str:
        return str(next(case["code"] for case in known_cases() if case["name"] == self.case))


TIMED = (
    Timed("fit-line", "polyfit-array", "numpy", 400, 10),
    Timed("house-model", "least-squares-by-name", "numpy, pandas", 200, 15),
    Timed("choose-k", "smallest-of-tied-k", "numpy, sklearn.neighbors", 50, 12),
)


def known_cases() -> list[dict[str, Any]]:
    """The model-labelled answers that the tests grade."""
    files = [TESTS / "submissions.toml", *sorted((TESTS / "submissions").glob("*.toml"))]
    return [case for file in files for case in tomllib.loads(file.read_text())["case"] if "code" in case]


def one_cold_start(imports: str = "numpy") -> float:
    """Seconds for a fresh, unconfined Python to import these and do nothing else."""
    start, command = time.perf_counter(), [sys.executable, "-c", f"import {imports}"]
    subprocess.run(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)
    return time.perf_counter() - start


def cold_start(imports: str = "numpy") -> float:
    return statistics.median(one_cold_start(imports) for _ in range(7))
