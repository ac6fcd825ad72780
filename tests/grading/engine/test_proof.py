import pytest

from grading.engine import authors
from grading.engine.authors import AuthorFault
from grading.engine.proof import prove
from grading.sandbox.limits import Limits
from grading.verdict import Status
from tests.grading.engine.authoring import ARRAYS, KEY, built_in, exercise

MEAN = "@reference\ndef f(x): return x.mean()\n"
HERE = "  # here"


def generator(*lines):
    return "def cases(rng):\n" + "".join(f"    {line}\n" for line in lines)


def declared(options, answer="x.mean()"):
    return f"@reference({options}){HERE}\ndef f(x): return {answer}\n"


EXAMPLE = "yield example('one', np.ones(2))"
# Each file has its fault marked, and is given with words that the report must hold.
ON_ARRAYS = {
    "SyntaxError": f"def f(x) pass{HERE}",
    "ZeroDivisionError": f"@reference\ndef f(x):\n    return 1 / 0{HERE}",
    "PermissionError": f"import socket\nsocket.socket(){HERE}",
    "fails on three numbers": declared("", "np.nan"),
    "fails on 6 numbers": declared("", "1.0 if len(x) == 3 else np.inf"),
    "cannot be compared": declared("", "None"),
    "should be 2 values": declared("returns='w, b'"),
    "weight= must": declared("weight=0"),
    "up_to= must": declared("up_to='size'"),
    "needs returns=": declared("script=True"),
    "must give True, False": declared("check=lambda *values: None"),
    "would be a lottery": declared("check=lambda case, a, b: 1 if a == b else 0.5"),
    "needs secret cases": declared("check=held_out_error('truth')"),
    "junk answer": declared("check=lambda case, a, b: case.x[int(a)] == case.x[b]", "len(x) - 1"),
    "must return a Fit": declared("plot=lambda case, answer: None"),
    "must have one length": declared("plot=lambda case, answer: Fit(case.x, case.x, [answer])"),
    "earns marks on every case": declared("absolute=99"),
    "run again": "calls = iter(range(99))\n" + declared("", "next(calls) if len(x) == 3 else 0"),
    "own top changes": declared("returns='top', leak=unchanged('top', when_shuffled='x')", "x[0]"),
    "one of the parameters": declared("returns='m', leak=unchanged('m', when_shuffled='y')"),
    "two references": MEAN + declared(""),
    "below its @reference": f"@mistake('early', 'No.'){HERE}\ndef g(x): pass",
    "needs a message": f"{MEAN}@mistake('mute'){HERE}\ndef g(x): pass",
    "gives the right answers": f"{MEAN}@mistake('same', 'No.'){HERE}\ndef g(x): return sum(x) / len(x)",
    "give the same answers": (
        f"{MEAN}@mistake('a', 'No.')\ndef g(x): return x[0]\n"
        f"@mistake('b', 'No.'){HERE}\ndef h(x): return x[0]"
    ),
    "draws on average": (
        declared("") + "@mistake('rare', 'No.')\ndef g(x): return x.mean() + (len(x) == 6 and x[0] > 8.6)"
    ),
    "IndexError": f"{MEAN}@mistake('brittle', 'No.')\ndef g(x): return x[4]{HERE}",
    "does not exist": f"forbid('numpy.polifit'){HERE}",
    "no data/rents.csv": f"dataset('rents'){HERE}",
    "no column 'y'": f"dataset('open')['y']{HERE}",
    "opened with secret_rows()": f"dataset('open.secret'){HERE}",
}
WITH_OWN_CASES = {
    "needs a generator": declared(""),
    "needs an example": generator("yield drawn('one', rng.random(2))") + declared(""),
    "only examples": generator(EXAMPLE) + declared(""),
    "must yield": generator("yield np.ones(2)") + declared(""),
    "starts with its label": generator(f"yield example(np.ones(2)){HERE}") + MEAN,
    "gives 2 arguments": generator("yield example('one', 1, 2)") + declared(""),
    "Only data": generator("yield example('one', print)") + declared(""),
    "plain names": generator(f"{EXAMPLE}.files({{'../a': ''}}){HERE}") + MEAN,
    "after secret_rows()": generator("secret_rows('open')", EXAMPLE) + declared(""),
    "two different draws": (
        generator(EXAMPLE, "import time", "yield drawn('now', np.array([time.time()]))") + declared("")
    ),
    "earns full marks": (
        generator(EXAMPLE, "yield secret('two', np.full(2, 5.0))")
        + f"{MEAN}@mistake('first', 'No.'){HERE}\ndef g(x): return x[0]"
    ),
}
UNSOUND = {words: source + ARRAYS for words, source in ON_ARRAYS.items()} | WITH_OWN_CASES
DATASETS = {"open": {"x": [1.0]}, "open.secret": {"x": [2.0]}}


def marked_line(reference):
    return reference.source[: reference.source.index(HERE)].count("\n") + 1


@pytest.mark.parametrize("words", UNSOUND)
def test_an_unsound_file_is_rejected_by_line(grader, words):
    reference = exercise(UNSOUND[words], datasets=DATASETS)
    with pytest.raises(AuthorFault) as fault:
        prove(grader.authors, reference)
    assert words in fault.value.text
    assert fault.value.line == marked_line(reference)


def test_a_file_that_never_ends_is_rejected_by_line(grader, monkeypatch):
    monkeypatch.setattr(authors, "LIMITS", Limits(cpu_seconds=0.1))
    reference = exercise(f"@reference\ndef f(x):\n    while True: x = x + 1{HERE}{ARRAYS}")
    with pytest.raises(AuthorFault, match="stopped") as fault:
        prove(grader.authors, reference)
    assert fault.value.line == marked_line(reference)


def test_an_unsound_file_is_a_fault_and_never_a_students_zero(grader):
    verdict = grader.grade(exercise(UNSOUND["gives the right answers"]), "def f(x): return 0", KEY)
    assert verdict.status == Status.FAULT
    assert "gives the right answers" in verdict.fault


@pytest.mark.parametrize(
    "id", ["fit-line", "mean-error", "house-model", "ridge-fit", "threshold-accuracy", "choose-k"]
)
def test_a_sound_file_is_proved(grader, id):
    assert prove(grader.authors, built_in(id)).mistakes >= 2
