"""Time right submissions, one after another, through `fitmark grade`, and through nbgrader and Otter."""

import argparse
import json
import secrets
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.yardstick import TIMED, Timed, cold_start
from exercises.folder import BUILT_IN, Folder
from grading.engine.grader import Grader
from grading.engine.showing import named_inputs
from grading.values.compare import numbers_in
from grading.values.types import Table, alternatives
from tests.hosts import FITMARK, environment

RIVALS = Path(__file__).parent / "rivals"
RIVAL_SUBMISSIONS = 8
WARM_UP = 2


def seconds_each(command: list[str], folder: Path, count: int) -> float:
    """The command prints a line of JSON for each submission. Its start-up is left out."""
    with subprocess.Popen(
        command, cwd=folder, env=environment(folder / "home"), stdout=subprocess.PIPE
    ) as run:
        assert run.stdout
        seen = [(time.perf_counter(), json.loads(line)["score"]) for line in run.stdout]
    if [score for _, score in seen] != [1] * count:
        raise SystemExit(f"{command[:4]} did not give full marks to all {count} right answers.")
    return (seen[-1][0] - seen[WARM_UP][0]) / (count - WARM_UP - 1)


def submissions(timed: Timed, folder: Path, count: int) -> list[str]:
    """Each differs, so that none could come from a cache."""
    files = [folder / f"{number}.py" for number in range(count)]
    for file in files:
        file.write_text(f"{timed.source}\nSTUDENT = {secrets.randbits(60)}\n")
    return [str(file) for file in files]


def literal(value: Any) -> str:
    if isinstance(value, Table):
        return f"pd.DataFrame({ {name: column.tolist() for name, column in value.columns.items()} })"
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def as_assertions(timed: Timed) -> tuple[str, str]:
    """The function's name, and a test of it on one of Fitmark's draws, with the expected values typed in."""
    reference = Folder(BUILT_IN).exercise(timed.exercise).reference
    assert reference
    with Grader() as grader:
        [author] = grader.authors.parts(reference)
        cases = [*author.part.examples, *author.draw(b"rivals").cases]
    lines = ["import numpy as np", *["import pandas as pd"] * author.part.uses_pandas]
    for case in cases:
        arguments = ", ".join(literal(value) for _, value in named_inputs(author.part, case))
        expected = [numbers_in(answer).tolist() for answer in alternatives(case.expected)]
        lines.append(f"answer = np.ravel({author.part.name}({arguments}))")
        lines.append(f"assert np.isclose(answer, {expected}).all(axis=1).any()")
    return author.part.name, "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for rival in ("nbgrader", "otter"):
        parser.add_argument(
            f"--{rival}", metavar="PYTHON", help=f"a Python that has {rival} and the libraries"
        )
    rivals = {name: python for name, python in vars(parser.parse_args()).items() if python}
    for timed in TIMED:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            files = submissions(timed, folder, timed.count_of_submissions)
            command = [*FITMARK, "grade", timed.exercise, *files, "--json", "--jobs", "1"]
            ours, cold = seconds_each(command, folder, len(files)), cold_start(timed.imports)
            print(f"{timed.exercise}: {ours * 1e3:.1f} ms, against a cold start of {cold * 1e3:.0f} ms")
            print(f"  {cold / ours:.1f}× faster (target {timed.target}×)", flush=True)
            for name, python in rivals.items():
                function, test = as_assertions(timed)
                (folder / "test.txt").write_text(test)
                command = [
                    python,
                    str(RIVALS / f"run_{name}.py"),
                    function,
                    "test.txt",
                    *files[:RIVAL_SUBMISSIONS],
                ]
                theirs = seconds_each(command, folder, RIVAL_SUBMISSIONS)
                print(f"  {name}: {theirs * 1e3:.0f} ms, which is {theirs / ours:.0f}× Fitmark's", flush=True)


if __name__ == "__main__":
    main()
