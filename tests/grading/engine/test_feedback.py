from base64 import b64decode

import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import MEAN, built_in, on_arrays

SQUARES = on_arrays("@reference\ndef f(x): return x * x")
POLYFIT = "import numpy as np\ndef fit_line(area, rent): return np.polyfit(area, rent, 1)"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("None", "returns nothing"),
        ("print(x * x)", "prints, but returns nothing"),
        ("(x * x)[::-1]", "in another order"),
        ("-x * x", "wrong sign"),
        ("x * x * 100", "always 100 times"),
        ("x * x - 3", "always 3 too low"),
        ("(x * x).round(1)", "rounded"),
        ("(x * x).astype(int)", "lost its decimals"),
        ("x * x * (1 + x / 2000)", "close, but not close enough"),
        ("(x * x)[1:]", "should be 3 numbers, but it is an array of 2 values"),
        ("x * x if len(x) == 3 else x", "right on the example only"),
        ("x * x if len(x) < 9 else x", "wrong on 1 of 3 cases"),
        ("[*(x * x)[:4], *x[4:]]", "off: 2 of 6. The first is at [4]"),
        ("x + x", "differs from the expected one"),
    ],
)
def test_a_miss_that_no_mistake_names_still_gets_a_reason(grade, answer, words):
    verdict = grade(SQUARES, f"def f(x): return {answer}")
    assert (verdict.status, verdict.diagnosis) == (Status.INCORRECT, None)
    assert words in verdict.feedback


def test_a_constant_answer_is_called_one(grade):
    assert "same answer whatever it is given" in grade(MEAN, "def mean(x): return 2.625").reason


def test_right_numbers_beside_wrong_text_are_not_called_reordered(grade):
    reference = on_arrays("@reference(returns='name, top')\ndef f(x): return 'max', x.max()")
    assert (
        grade(reference, "def f(x): return 'min', max(x)").reason
        == "You have `top` right, but not `name`. Check each line that goes into `name`."
    )


def test_the_smallest_failing_case_is_shown_with_both_answers(grade):
    verdict = grade(MEAN, "def mean(x): return x[0]")
    assert (
        "On three numbers:\n  x = [1.5, 4.25, 2.125]\n  yours:    1.5\n  expected: 2.625" in verdict.feedback
    )
    assert "On 6 numbers" in grade(MEAN, "def mean(x): return sum(x) / 3").feedback


def test_a_traceback_holds_only_the_students_own_lines(grade):
    verdict = grade(
        MEAN,
        """
        import numpy as np
        def total(x):
            return np.linalg.lstsq(x[:, None], np.ones(2))
        def mean(x):
            return total(x) / len(x)
        """,
    )
    assert verdict.parts[0].trace.splitlines() == [
        "line 5, in mean",
        "    return total(x) / len(x)",
        "line 3, in total",
        "    return np.linalg.lstsq(x[:, None], np.ones(2))",
    ]
    assert "shapes that do not fit" in verdict.parts[0].hint
    assert ".py" not in verdict.feedback


def test_endless_recursion_gets_a_short_traceback_and_a_hint(grade):
    verdict = grade(MEAN, "def mean(x):\n    return mean(x)")
    assert verdict.parts[0].trace == "line 2, in mean\n    return mean(x)"
    assert "keeps calling itself" in verdict.feedback


def test_prints_are_shown_under_the_case_that_made_them(grade):
    verdict = grade(MEAN, "print('loading')\ndef mean(x):\n    print(len(x), end='')\n    return x.mean()")
    assert verdict.output.startswith("loading\n── mean, on three numbers\n3\n── mean, on 6 numbers\n6\n")


def test_prints_survive_a_crash(grade):
    assert "so far" in grade(MEAN, "import os\ndef mean(x):\n    print('so far')\n    os.abort()").output


def test_the_students_own_figures_are_shown_up_to_a_limit(grade):
    source = """
        import matplotlib.pyplot as plt
        def mean(x):
            for _ in range(2):
                plt.figure(figsize=(1, 1))
                plt.show()
            return x.mean()
    """
    verdict = grade(MEAN, source)
    assert verdict.status == Status.CORRECT
    assert [b64decode(figure)[:4] for figure in verdict.figures] == [b"\x89PNG"] * 4


def test_a_miss_is_plotted_beside_the_reference(grade):
    plot = grade(built_in("fit-line"), "def fit_line(area, rent): return 4000, 0").parts[0].plot
    assert (plot.x, plot.x_label) == ([40, 55, 70, 90], "area (m²)")
    assert plot.yours == [160000, 220000, 280000, 360000]
    assert plot.reference[0] == pytest.approx(181415.5, abs=0.1)


def test_an_answer_that_cannot_be_plotted_is_still_marked(grade):
    assert grade(built_in("fit-line"), "def fit_line(area, rent): return 1e308, 1e308").parts[0].plot is None
    brittle = on_arrays("""
        @reference(plot=lambda case, n: Fit(case.x, case.x, case.x * (1 / n)))
        def f(x): return len(x)
    """)
    assert grade(brittle, "def f(x): return 0").status == Status.INCORRECT


def test_run_tries_the_examples_only_and_shows_them(grade):
    verdict = grade(built_in("fit-line"), POLYFIT + " if len(area) == 4 else None", None)
    assert (verdict.status, verdict.draw) == (Status.CORRECT, "")
    assert "Submit" in verdict.reason
    assert [case.passed for case in verdict.parts[0].cases] == [True]
    assert verdict.parts[0].plot


def test_run_explains_a_miss(grade):
    assert "the wrong way round" in grade(built_in("fit-line"), POLYFIT + "[::-1]", None).reason
