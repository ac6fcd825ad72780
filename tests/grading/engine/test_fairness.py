"""The same code gets the same grade, and resubmitting is no lottery."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from grading.engine.grader import Grader
from grading.engine.reference import Reference
from grading.verdict import Status
from tests.grading.engine.authoring import KEY, MEAN, built_in, exercise, on_arrays

CHANCE = """
import random
import numpy as np
early = np.random.default_rng().random()
def mean(x):
    print(early, random.random(), random.Random().random(), np.random.rand(), np.random.RandomState().rand())
    random.seed()
    print(random.random(), np.random.default_rng().random(), list({"a", "b", "c", "d"}), x)
"""
LEAK = exercise("""
    def cases(rng):
        yield example("a tie", np.array([1, 1, 0]), np.array([0.1, 0.2, 0.3]))
        for n in (5, 9):
            yield drawn(f"{n} models", rng.integers(0, 2, n), rng.random(n))

    @reference(returns="best, score", leak=unchanged("best", when_shuffled="test", mistake="peeked"))
    def choose(validation, test):
        return any_of((best, test[best]) for best in tied_best(dict(enumerate(validation))))

    @mistake("peeked", "The test scores had a say.")
    def ties_broken_on_test(validation, test):
        return max(choose(validation, test).answers, key=lambda answer: answer[1])
""")
CHOOSE = """
import numpy as np
rng, memory = np.random.default_rng(), {{}}
def choose(validation, test):
    tied = np.flatnonzero(validation == validation.max())
    best = {}
    return best, test[best]
"""


def resubmitted(grade, reference, source, times=12):
    return [grade(reference, f"{source}\n# {number}") for number in range(times)]


def test_the_same_source_meets_the_same_data_and_the_same_chance(grade):
    first = grade(MEAN, CHANCE)
    assert grade(MEAN, CHANCE) == first
    with Grader() as another:
        assert another.grade(MEAN, CHANCE.lstrip(), KEY) == first


def test_another_source_or_another_key_meets_other_data(grade):
    source = "def mean(x): print(x)"
    verdicts = [grade(MEAN, source), grade(MEAN, source + " # again"), grade(MEAN, source, b"other")]
    assert len({verdict.output for verdict in verdicts}) == len({verdict.draw for verdict in verdicts}) == 3


def test_typing_in_a_counter_example_does_not_pass(grade):
    source = "def mean(x): return {}.get(len(x)) or print(len(x), ':', x.mean(), ',')"
    seen = "".join(line for line in grade(MEAN, source).output.splitlines() if line.endswith(","))
    assert grade(MEAN, source.replace("{}", f"{{{seen}}}")).status == Status.INCORRECT


def test_a_mistake_that_the_data_often_forgives_never_passes(grade):
    reference = on_arrays("""
        @reference
        def top(x): return x.max()
        @mistake("skips-some", "Look at every number.")
        def skipping(x): return x[1:].max()
    """)
    verdicts = resubmitted(grade, reference, "def top(x): return max(x[1:])")
    assert {(verdict.score, verdict.diagnosis) for verdict in verdicts} == {(0, "skips-some")}


@pytest.mark.parametrize("choice", ["tied[0]", "tied[-1]", "np.random.choice(tied)", "rng.choice(tied)"])
def test_an_honest_tie_break_passes_the_leakage_check(grade, choice):
    assert {verdict.score for verdict in resubmitted(grade, LEAK, CHOOSE.format(choice), 6)} == {1}


@pytest.mark.parametrize(
    "choice", ["tied[test[tied].argmax()]", "memory.setdefault(len(test), tied[test[tied].argmax()])"]
)
def test_a_tie_that_is_broken_on_the_test_set_never_passes(grade, choice):
    for verdict in resubmitted(grade, LEAK, CHOOSE.format(choice), 6):
        assert (verdict.score, verdict.diagnosis) == (0, "peeked")
        assert "With only `test` shuffled" in verdict.feedback


def test_a_right_fit_gets_its_mark_on_a_cold_and_busy_worker_with_many_cores(monkeypatch):
    # Importing scikit-learn takes several times this limit.
    warm = built_in("fit-line")
    reference = type(warm)(source=warm.source, datasets=warm.datasets, cpu_seconds=0.4)
    source = """from sklearn.linear_model import LinearRegression
def fit_line(area, rent):
    model = LinearRegression(n_jobs=-1).fit(area[:, None], rent)
    return model.coef_, model.intercept_"""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.setitem(os.environ, name, "128")
    with Grader() as cold, ThreadPoolExecutor(8) as crowd:
        verdicts = list(crowd.map(lambda _: cold.grade(reference, source, KEY), range(8)))
    assert [verdict.status for verdict in verdicts] == [Status.CORRECT] * 8


def test_code_is_frozen_while_a_slow_draw_keeps_the_supervisor_from_watching_it(grader):
    slow_draw = Reference(
        source="import time\n"
        "from fitmark import drawn, example, reference\n"
        "def cases(rng):\n"
        "    yield example('one', 1.0)\n"
        "    time.sleep(1.5)\n"
        "    yield drawn('any', rng.random())\n"
        "@reference\n"
        "def same(x):\n"
        "    return x\n",
        cpu_seconds=0.7,
    )
    # Left running through the draw, its thread would use up the CPU limit.
    source = (
        "import threading\n"
        "def spin():\n"
        "    while True: pass\n"
        "threading.Thread(target=spin).start()\n"
        "def same(x):\n"
        "    return x\n"
    )
    assert grader.grade(slow_draw, source, b"key").status == "correct"
