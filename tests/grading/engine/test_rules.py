"""Rules that say "write it yourself", and what they leave alone."""

import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import on_arrays

BY_HAND = on_arrays("forbid('np.mean', 'statistics', 'np.linalg')\n@reference\ndef mean(x): return x.mean()")
OWN = "def mean(x): return sum(x) / len(x)\n"


@pytest.mark.parametrize(
    ("source", "rule", "line"),
    [
        ("import numpy\ndef mean(x): return numpy.mean(x)", "numpy.mean", 2),
        ("import numpy as anything\ndef mean(x): return anything.mean(x)", "numpy.mean", 2),
        ("from numpy import mean as m\ndef mean(x): return m(x)", "numpy.mean", 2),
        ("from numpy import mean", "numpy.mean", 1),
        ("import numpy as np\nm = np.mean\ndef help(x): return m(x)\nmean = help", "numpy.mean", 2),
        ("def mean(x):\n    from statistics import fmean\n    return fmean(x)", "statistics", 3),
        ("from numpy import linalg as la\ndef mean(x): return la.norm(x, 1) / len(x)", "numpy.linalg", 2),
    ],
)
def test_a_plain_use_under_any_alias_is_refused_and_costs_no_attempt(grade, source, rule, line):
    verdict = grade(BY_HAND, source)
    assert verdict.status == Status.INVALID
    assert f"write it yourself, without `{rule}`. Your code uses it on line {line}." in verdict.reason


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\ndef mean(x): return getattr(np, 'me' + 'an')(x)",
        "import numpy as np\ndef mean(x): return eval('np.mean(x)')",
        "from statistics import *\ndef mean(x): return __import__('statistics').fmean(x)",
        "import importlib\ndef mean(x): return importlib.import_module('statistics').fmean(x)",
        "from numpy import *\nm = mean\ndef mean(x):\n    try: return m(x)\n    except Exception: return 0",
    ],
)
def test_an_indirect_use_is_stopped_when_it_runs(grade, source):
    verdict = grade(BY_HAND, source)
    assert verdict.score == 0
    assert "write it yourself" in verdict.reason


@pytest.mark.parametrize(
    "source",
    [
        OWN + "import numpy as np\nassert mean([1, 2]) == np.mean([1, 2])",
        OWN + "import statistics\nx = [1, 2]\nprint(mean(x), statistics.mean(x))",
        "from numpy import mean\n" + OWN,
        "from numpy import mean as m\ndef mean(x):\n    m = sum(x) / len(x)\n    return m",
        "# np.mean is not allowed\ndef mean(x): return 'np.mean' and x.mean()",
        "import numpy as np\ndef mean(x): return np.polyfit(x, x, 0)[0]",
    ],
    ids=["checking", "comparing", "an own version", "a local name", "words", "a library's own use"],
)
def test_code_that_does_the_work_itself_breaks_no_rule(grade, source):
    assert grade(BY_HAND, source).status == Status.CORRECT


def test_a_script_may_check_its_result_afterwards(grade):
    reference = on_arrays(
        "forbid('np.mean')\n@reference(script=True, returns='m')\ndef f(x): return x.mean()"
    )
    source = "import numpy as np\nvalue = sum(x) / len(x)\nm = value\nvalue = np.mean(x)"
    assert grade(reference, source).status == Status.CORRECT
    assert grade(reference, source + "\nm = value").status == Status.INVALID


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("numpy", "def mean(x): return x.mean() + 0 * x.std() + 0 * len(str(x))"),
        ("numpy.add", "def mean(x): return x.mean()"),
        ("numpy.ndarray.mean", OWN),
        (
            "scipy",
            "from sklearn.naive_bayes import GaussianNB as M\n"
            "mean = lambda x: M().fit(x[:, None], x > 0).theta_",
        ),
    ],
    ids=["the inputs' own library", "a ufunc", "a method written in C", "what another library needs"],
)
def test_a_rule_breaks_nothing_that_it_allows(grade, rule, source):
    reference = on_arrays(f"forbid({rule!r})\n@reference\ndef mean(x): return x.mean()")
    verdict = grade(reference, source)
    assert verdict.status == Status.CORRECT, verdict.feedback
