"""What counts as the right answer."""

import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import MEAN, exercise, on_arrays

# The reference's expression, another way of giving that value, and a wrong one.
VALUES = {
    "a whole number": ("len(x)", "float(x.size)", "len(x) + 0.01"),
    "a truth value": ("bool(x.size > 4)", "np.bool_(len(x) > 4)", "len(x) <= 4"),
    "text": ("f'{len(x)} rows'", "np.str_(f'{x.size} rows')", "f'{len(x)} Rows'"),
    "a list": ("sorted(x)", "pd.Series(x).sort_values()", "x"),
    "a matrix": ("np.outer(x, [1, 2])", "[(a, 2 * a) for a in x]", "np.outer([1, 2], x)"),
    "a dict": ("{'n': len(x), 'x': x}", "{'x': list(x), 'n': x.size}", "{'n': len(x)}"),
    "a Series": ("pd.Series(x[:2], ['a', 'b'])", "{'b': x[1], 'a': x[0]}", "pd.Series(x[:2], ['b', 'a'])"),
    "a DataFrame": (
        "pd.DataFrame({'x': x, 'big': x > 3, 'name': 'flat'})",
        "pd.DataFrame({'name': 'flat', 'big': x > 3, 'x': x})",
        "pd.DataFrame({'x': x, 'big': x > 3, 'name': 'house'})",
    ),
}
SYMMETRIES = {
    "order": ("x", "x[::-1]", "x[::-1] + 1"),
    "sign": ("np.array([x, x * x])", "[-x, x * x]", "[-x, x]"),
    "column sign": ("np.c_[x, x * x]", "np.c_[x, -x * x]", "np.c_[x, x]"),
    "labels": ("x.argsort().argsort() % 3", "(x.argsort().argsort() + 1) % 3", "x.argsort().argsort() % 2"),
}
SLOPE = exercise(
    """
    def cases(rng):
        x, y = dataset("points").columns("x", "y")
        yield example("the open rows", x, y, x).keep(truth=y)
        hidden = secret_rows("points")
        yield secret("the held-out rows", x, y, hidden["x"]).keep(truth=hidden["y"])

    @reference(check=held_out_error("truth", within=0.1, zero_at=1))
    def predict(x, y, new): return np.polyval(np.polyfit(x, y, 1), new)
    """,
    datasets={
        "points": {"x": [0, 0, 1, 1], "y": [-1, 1, 9, 11]},
        "points.secret": {"x": [7654.25, 7654.25], "y": [76541.5, 76543.5]},
    },
    cpu_seconds=0.5,
    memory_megabytes=64,
)


def answering(expression):
    return f"import numpy as np{', pandas as pd' * ('pd.' in expression)}\ndef f(x): return {expression}"


def expecting(expression, options=""):
    return on_arrays(answering(expression).replace("def f", f"@reference({options})\ndef f"))


@pytest.mark.parametrize(("expected", "right", "wrong"), VALUES.values(), ids=VALUES)
def test_every_type_of_value_is_compared_by_value(grade, expected, right, wrong):
    assert grade(expecting(expected), answering(right)).status == Status.CORRECT
    assert grade(expecting(expected), answering(wrong)).status == Status.INCORRECT


@pytest.mark.parametrize(
    "form", ["float(x.mean())", "x.mean()", "np.array(x.mean())", "np.float32(x.mean())"]
)
def test_a_number_earns_the_same_mark_however_it_prints_and_the_grade_names_its_libraries(grade, form):
    verdict = grade(MEAN, f"import numpy as np\ndef mean(x): return {form}")
    assert verdict.status == Status.CORRECT
    assert {"python", "numpy", "scikit-learn"} <= verdict.libraries.keys()


@pytest.mark.parametrize(
    ("expected", "options", "near", "far"),
    [
        ("x.sum() * 1e9", "", "* 1.00005", "* 1.0002"),
        ("x.sum() * 1e-4", "", "* 1.00005", "* 1.0002"),
        ("x.sum()", "tolerance=0.01", "* 1.009", "* 1.011"),
        ("x.sum()", "tolerance=0, absolute=0.5", "+ 0.49", "+ 0.51"),
    ],
)
def test_the_tolerance_suits_the_scale_and_the_author_can_set_it(grade, expected, options, near, far):
    assert grade(expecting(expected, options), answering(f"{expected} {near}")).score == 1
    assert grade(expecting(expected, options), answering(f"{expected} {far}")).score == 0


@pytest.mark.parametrize(("freedom", "answers"), SYMMETRIES.items(), ids=SYMMETRIES)
def test_order_sign_and_labels_are_free_only_where_the_author_says(grade, freedom, answers):
    expected, equivalent, wrong = answers
    free = expecting(expected, f"up_to={freedom!r}")
    assert grade(free, answering(equivalent)).score == 1
    assert grade(free, answering(wrong)).score == 0
    assert grade(expecting(expected), answering(equivalent)).score == 0


def test_any_of_the_tied_best_is_right(grade):
    reference = expecting("any_of(tied_best({0: x.sum(), 1: x[::-1].sum(), len(x): 0.0}))")
    assert [grade(reference, answering(answer)).score for answer in ("0", "1", "len(x)")] == [1, 1, 0]
    assert "expected: 0 or 1" in grade(reference, answering("len(x)")).feedback


def test_a_part_scores_only_if_every_case_passes(grade):
    for size in (3, 6, 20):
        verdict = grade(MEAN, f"def mean(x): return x.mean() + (len(x) == {size})")
        assert (verdict.status, verdict.score) == (Status.INCORRECT, 0)


def test_the_authors_check_decides_and_sees_only_answers_of_the_right_shape(grade):
    reference = on_arrays("""
        def check(case, answer, expected):
            return bool(answer > case.x.max()) or f"{answer:g} is not above them all."
        @reference(check=check)
        def f(x): return x.max() + 1
    """)
    assert grade(reference, answering("x.sum()")).score == 1
    assert grade(reference, answering("x[0]")).reason == "1.5 is not above them all."
    for wild in ("None", "'text'", "x", "np.nan", "print", "{1: 2}"):
        assert grade(reference, answering(wild)).status == Status.INCORRECT


def test_the_authors_check_is_given_pandas_values(grade):
    check = "check=lambda case, answer, expected: answer['x'].round().equals(expected['x'].round())"
    assert grade(expecting("pd.DataFrame({'x': x})", check), answering("{'x': x}")).score == 1


def test_a_check_that_breaks_is_the_authors_fault_and_not_a_zero(grader):
    reference = expecting("len(x) - 1", "check=lambda case, answer, _: case.x[int(answer)] == case.x[-1]")
    verdict = grader.grade(reference, answering("99"), b"key")
    assert verdict.status == Status.FAULT
    assert "IndexError" in verdict.fault
    assert "IndexError" not in verdict.feedback


def test_held_out_error_is_marked_on_a_slope_in_coarse_steps(grade):
    source = "def predict(x, y, new): return 10 * new + {}"
    verdicts = [grade(SLOPE, source.format(offset)) for offset in (0, 0.4, 1, 1.5, 2)]
    assert [verdict.score for verdict in verdicts] == [1, 1, 0.65, 0.2, 0]
    assert verdicts[2].status == Status.PARTIAL
    assert "error of 2.236. Full marks need 1.1 or less" in verdicts[-1].reason


def test_held_out_error_can_count_wrong_labels_that_are_text(grade):
    reference = exercise("""
        def cases(rng):
            for kind in (example, secret):
                yield kind("fruit", np.arange(4.0)).keep(truth=["raw", "raw", "ripe", "ripe"])
        @reference(check=held_out_error("truth", error="wrong labels"))
        def f(x): return np.where(x > 0, "ripe", "raw")
    """)
    assert grade(reference, answering("np.where(x > 2, 'ripe', 'raw')")).score == 1
    assert grade(reference, answering("np.where(x > 9, 'ripe', 'raw')")).score == 0


@pytest.mark.parametrize(
    ("on_secret_rows", "status"),
    [
        ("print(new); return new", Status.INCORRECT),
        ("raise ValueError(new)", Status.ERROR),
        ("raise type(str(new), (Exception,), {})", Status.ERROR),
        ("return str(new)", Status.INCORRECT),
        ("import pylab; pylab.plot(new); return new", Status.INCORRECT),
        ("print(new); bytearray(10**9)", Status.MEMORY),
        ("print(new); sum(range(10**15))", Status.TIMEOUT),
    ],
)
def test_failing_a_secret_case_gets_a_reason_and_shows_nothing_of_it(grade, on_secret_rows, status):
    source = f"def predict(x, y, new):\n    if new[0] > 99:\n        {on_secret_rows}\n    return 10 * new"
    verdict = grade(SLOPE, source)
    assert verdict.status == status
    assert "held-out rows" in verdict.reason
    assert "7654" not in verdict.model_dump_json(exclude={"draw"})
    assert not verdict.figures


def test_part_marks_on_secret_rows_say_how_to_improve_and_give_no_figure_from_them(grade):
    verdict = grade(SLOPE, "def predict(x, y, new): return 10 * new + (new > 99) * 1.1")
    [part] = verdict.parts
    assert (part.score, "hold out yourself" in part.hint) == (0.55, True)
    assert "1.48" not in verdict.model_dump_json(exclude={"draw"})  # Its error on them.


def test_run_never_meets_the_secret_cases(grade):
    assert grade(SLOPE, "def predict(x, y, new): return 10 * new * (new < 99)", None).status == Status.CORRECT


def test_a_mistake_can_carry_credit(grade):
    reference = on_arrays("""
        @reference
        def f(x): return x.var(ddof=1)
        @mistake("divided-by-n", "Divide by n − 1.", credit=0.5)
        def biased(x): return x.var()
    """)
    verdict = grade(reference, answering("x.var()"))
    assert (verdict.status, verdict.score, verdict.diagnosis) == (Status.PARTIAL, 0.5, "divided-by-n")
    assert verdict.reason == "Divide by n − 1."
    assert grade(reference, answering("x.var() if len(x) > 3 else None")).score == 0
