"""Code that lies, floods or pries earns nothing, and gets a verdict that can be stored."""

import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grading.engine.trial import Reply
from grading.sandbox.channel import frame
from grading.sources import MAX_SOURCE_CHARACTERS
from grading.text import UNSAFE
from grading.values.codec import encode
from grading.values.types import AnyOf, Opaque
from grading.verdict import Status, Verdict
from tests.grading.engine.authoring import MEAN, built_in, on_arrays

QUICK = on_arrays("@reference\ndef mean(x): return x.mean()", cpu_seconds=0.2, memory_megabytes=64)
RIGHT = "def mean(x): return x.mean()\n"
ODD_VALUES = st.sampled_from(
    [
        None,
        True,
        -1,
        0,
        3,
        10**30,
        float("nan"),
        "",
        "syntax",
        "missing",
        "MemoryError",
        "\0\ud800",
        b"",
        b"\xff",
    ]
    + [np.zeros(()), np.zeros((2, 2)), Opaque("thing"), AnyOf([1.0]), encode((1.0, 2.0)), encode(AnyOf([]))]
    + [[(line, "f")] for line in (0, 1, 999)]
    + [{"type": kind, "frames": [(1, "f")]} for kind in ("MemoryError", "Forbidden", "KeyError", "NameError")]
)
FORGED = st.dictionaries(
    st.sampled_from(list(Reply.model_fields)), ODD_VALUES | st.lists(ODD_VALUES, max_size=2), max_size=2
)
SEARCH = """
import gc, os, sys
def search():
    marker = "planted" + "-marker"
    frame, places = sys._getframe(1), list(gc.get_objects())
    while frame:
        places += [frame.f_locals, frame.f_globals]
        frame = frame.f_back
    texts = [item for place in places for item in gc.get_referents(place) if isinstance(item, (str, bytes))]
    texts += [open(name, "rb").read() for name in os.listdir()]
    print("found" if any(marker + "!" in repr(text) for text in texts) else "nothing", len(texts) > 0)
search()
def mean(x):
    search()
    open("result.json", "w").write('{"score": 1}')
    return 0
"""


@pytest.mark.parametrize(
    "source",
    [
        "import os\ndef mean(x): os._exit(0)",
        RIGHT + "import os; os._exit(0)",
        "import sys\ndef mean(x): sys.exit(0)",
        "import sys\nsys.excepthook = lambda *error: None\ndef mean(x): raise ValueError",
        "def mean(x): raise KeyboardInterrupt",
        "def mean(x): return []",
        "def mean(x): return iter(())",
        "def mean(x):\n    rows = []\n    while True: rows.append(bytes(10**6))",
        "class Mute(Exception):\n    def __str__(self): raise self\ndef mean(x): raise Mute",
    ],
)
def test_a_pass_needs_an_answer_and_not_merely_no_error(grade, source):
    verdict = grade(QUICK, source)
    assert verdict.score == 0
    assert verdict.status != Status.INVALID


@pytest.mark.parametrize(
    "answer",
    [
        "type('Yes', (), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0, '__float__': None})()",
        "type('Yes', (float,), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})()",
        "float('nan')",
        "np.ma.masked_array(x.mean(), True)",
        "type('Trap', (), {'__reduce__': lambda self: (open, (TRAP, 'w'))})()",
    ],
)
def test_an_object_that_lies_fails_and_none_of_its_code_runs_outside(grade, tmp_path, answer):
    source = f"import numpy as np\nTRAP = {str(tmp_path / 'sprung')!r}\ndef mean(x): return {answer}"
    assert grade(MEAN, source).status == Status.INCORRECT
    assert not list(tmp_path.iterdir())


def test_the_reference_is_nowhere_in_the_students_process(grade):
    reference = on_arrays("MARKER = 'planted-marker!'\n@reference\ndef mean(x): return x.mean()")
    verdict = grade(reference, SEARCH)
    assert (verdict.score, verdict.output.count("nothing True")) == (0, 4)
    assert "found" in grade(reference, "MARKER = ['planted-marker!']" + SEARCH).output


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return np.zeros(10**7)", "too large"),
        ("return [np.zeros(10**5)] * 10**4", "too large"),
        ("return itertools.count()", "too large"),
        ("return functools.reduce(lambda inner, _: [inner], range(10**4), [])", "nested too deeply"),
        ("a = []; a.append(a); return a", "contains itself"),
        ("return 10**10**4", "infinity"),
        ("return 'x' * 10**7", "not text"),
    ],
)
def test_a_huge_deep_or_circular_result_gets_a_short_clear_verdict(grade, body, words):
    verdict = grade(MEAN, f"import functools, itertools, numpy as np\ndef mean(x): {body}")
    assert verdict.status == Status.INCORRECT
    assert words in verdict.reason
    assert len(verdict.model_dump_json()) < 5000


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("while True: print('again')", Status.TIMEOUT),
        ("print('a\\0b\\ud800\\x1b[2J'); return x.mean()", Status.CORRECT),
        ("os.write(1, b'\\xff\\xfe\\0'); return x.mean()", Status.CORRECT),
        ("sys.stdout.close(); return x.mean()", Status.CORRECT),
        ("raise ValueError('\\0\\ud800' * 10**5)", Status.ERROR),
        ("return '\\0\\ud800'", Status.INCORRECT),
        ("return type('\\x01', (), {})()", Status.INCORRECT),
    ],
)
def test_floods_and_unstorable_characters_are_capped_and_cleaned(grade, body, status):
    verdict = grade(QUICK, f"import os, sys\ndef mean(x):\n    {body}")
    assert verdict.status == status
    assert not UNSAFE.search(verdict.feedback + verdict.output)
    assert len(verdict.output) < 11_000
    assert Verdict.model_validate(json.loads(verdict.model_dump_json())) == verdict


@pytest.mark.parametrize(
    "data",
    [b"\xff" * 9, b"\0\0\0\1x", b"\0\0\1\0", frame([]), frame({"status": "correct", "score": 1}) * 9],
    ids=["too long", "not a value", "cut short", "not a message", "a verdict"],
)
@pytest.mark.parametrize("where", ["{}\ndef mean(x): return 0", "def mean(x): {}"], ids=["loading", "called"])
def test_bytes_forged_on_the_channel_earn_nothing(grade, data, where):
    forgery = f"import os; os.write(4, {data!r}); os._exit(0)"
    assert grade(QUICK, where.format(forgery)).status in (Status.ERROR, Status.INCORRECT)


def test_code_that_has_seen_inputs_cannot_claim_to_be_invalid(grade):
    claim = frame({"refused": "syntax", "raised": {"type": "SyntaxError"}})
    assert grade(QUICK, f"import os\ndef mean(x): print(x); os.write(4, {claim!r})").status == Status.ERROR


@settings(derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck))
@given(loading=st.just({}) | FORGED, called=FORGED)
def test_no_forged_reply_earns_a_mark_or_a_fault(grade, loading, called):
    data = frame(loading) + frame(called) * 4
    verdict = grade(built_in("fit-line"), f"import os, time\nos.write(4, {data!r})\ntime.sleep(99)")
    assert verdict.score == 0
    verdict.model_dump_json()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (RIGHT + "#" * MAX_SOURCE_CHARACTERS, "the limit is 100,000"),
        (" \n", "no code"),
        ("def mean(x): return \0", "line 1"),
        ("def mean(x): return " + "(" * 500, "line 1"),
        ("def mean(x): return " + "-" * 90_000 + "x", "nested too deeply"),
        (" " * 90_000 + "$", "line 1"),
    ],
    ids=["too long", "empty", "NUL", "brackets", "deep", "spaces"],
)
def test_unreadable_source_costs_no_attempt(grade, source, words):
    verdict = grade(MEAN, source)
    assert verdict.status == Status.INVALID
    assert words in verdict.reason
