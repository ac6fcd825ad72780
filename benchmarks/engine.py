"""Time right submissions, one after another, through `fitmark grade`, and through nbgrader and Otter."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.report import Report, figure
from benchmarks.yardstick import ROUNDS, TIMED, Timed, one_cold_start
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


def submissions(timed: Timed, folder: Path, rng: Random) -> list[str]:
    """Each differs, so that none could come from a cache."""
    files = [folder / f"{number}.py" for number in range(timed.count_of_submissions)]
    for file in files:
        file.write_text(f"{timed.source}\nSTUDENT = {rng.getrandbits(60)}\n")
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


def rivals_seconds(name: str, python: str, timed: Timed, folder: Path, files: list[str]) -> float:
    function, test = as_assertions(timed)
    (folder / "test.txt").write_text(test)
    command = [python, str(RIVALS / f"run_{name}.py"), function, "test.txt", *files[:RIVAL_SUBMISSIONS]]
    return seconds_each(command, folder, RIVAL_SUBMISSIONS)


def run(report: Report, seed: int, rivals: dict[str, str]) -> None:
    """`rivals` has a Python for each, by name."""
    numbers = ["Fitmark, ms", "Cold start, ms", "Times faster", "Each round", "Target"]
    numbers += [f"{name}, ms" for name in rivals]
    report.table("The engine, for each submission", ["Exercise"], numbers)
    for timed in TIMED:
        with tempfile.TemporaryDirectory() as scratch:
            files = submissions(timed, folder := Path(scratch), Random(seed))
            command = [
                *FITMARK,
                "grade",
                timed.exercise,
                *files,
                "--json",
                "--jobs",
                "1",
                "--seed",
                str(seed),
            ]
            rounds, colds = [], [one_cold_start(timed.imports) for _ in range(3)]
            for _ in range(ROUNDS):
                ours = seconds_each(command, folder, len(files))
                colds += [one_cold_start(timed.imports) for _ in range(3)]
                rounds.append((ours, statistics.median(colds[-6:])))
            ours, cold = sorted(rounds, key=lambda each: each[1] / each[0])[ROUNDS // 2]
            theirs = [figure(rivals_seconds(*rival, timed, folder, files) * 1e3) for rival in rivals.items()]
        ratio = report.at_least(cold / ours, timed.target, f"The engine, {timed.exercise}")
        each_round = ", ".join(figure(cold / ours) for ours, cold in rounds)
        times = figure(ours * 1e3), figure(cold * 1e3)
        report.row(f"`{timed.exercise}`", *times, ratio, each_round, timed.target, *theirs)
