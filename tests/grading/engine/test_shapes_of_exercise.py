"""Classes, fitted estimators, scripts, and exercises in several parts."""

import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import exercise, on_arrays

SCALER = exercise("""
    def cases(rng):
        yield example("small", 2.0).then("fit", np.array([1.0, 3])).then("transform", np.array([5.0, 6]))
        yield drawn("any", rng.random()).then("fit", rng.normal(9, 1, 8)).then("transform", rng.random(3))

    @reference
    class Scaler:
        def __init__(self, factor): self.factor = factor
        def fit(self, x): self.mean = x.mean()
        def transform(self, x): return (x - self.mean) * self.factor

    @mistake("refitted", "Use the mean that was fitted.")
    class Refitted(Scaler):
        def transform(self, x): return (x - x.mean()) * self.factor
""")
CLASS = """
class Scaler:
    def __init__(self, factor):
        self.factor = factor
    def fit(self, x):
        self.centre = sum(x) / len(x)
        return self
    def transform(self, x):
        return [(value - self.centre) * self.factor for value in x]
"""
VARIABLES = on_arrays("""
    @reference(script=True, returns="low, high")
    def extremes(x): return x.min(), x.max()
""")
CSV = exercise("""
    import pandas as pd
    def cases(rng):
        yield example("two flats").files({"flats.csv": "area,rent\\n40,100\\n50,201\\n"})
        flats = pd.DataFrame(rng.random((9, 2)), columns=["area", "rent"])
        yield drawn("nine flats").files({"flats.csv": flats})

    @reference(script=True, returns="mean_rent")
    def summary(): return pd.read_csv("flats.csv").rent.mean()
""")
THREE_PARTS = on_arrays(
    """
    @reference
    def low(x): return x.min()
    @reference(weight=2)
    def middle(x): return x.mean()
    @reference(weight=5)
    def high(x): return x.max()
    """,
    cpu_seconds=0.15,
    memory_megabytes=64,
)
TWO_SCRIPTS = on_arrays(
    """
    @reference(script=True, returns="low")
    def first(x): return x.min()
    @reference(script=True, returns="high")
    def second(x): return x.max()
    """,
    cpu_seconds=0.15,
)
OUTER_PARTS = "def low(x): return min(x)\ndef high(x): return max(x)\n"


def statuses(verdict):
    return [part.status for part in verdict.parts]


def test_a_class_is_judged_by_what_its_methods_give(grade):
    assert grade(SCALER, CLASS).status == Status.CORRECT
    assert grade(SCALER, CLASS.replace("value - self.centre", "value - x.mean()")).diagnosis == "refitted"


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("class Scaler", "class scaler", Status.INVALID, "no class called `Scaler`"),
        ("__init__", "_init_", Status.INVALID, "must take 1 argument"),
        ("def transform", "def predict", Status.ERROR, "no attribute 'transform'"),
        ("fit(self, x)", "fit(x)", Status.ERROR, "`self` first"),
        ("return [", "[", Status.INCORRECT, "`transform` returns nothing"),
    ],
)
def test_a_faulty_class_is_told_what_is_wrong(grade, old, new, status, words):
    verdict = grade(SCALER, CLASS.replace(old, new))
    assert verdict.status == status
    assert words in verdict.feedback


def test_a_fitted_estimator_is_judged_on_held_out_rows_whatever_order_it_saw_its_own_in(grade):
    reference = exercise("""
        from sklearn.linear_model import LogisticRegression
        def cases(rng):
            for kind in (example, drawn):
                X = rng.normal(size=(65, 2))
                y = X[:60, 0] + rng.normal(size=60) > 0
                yield kind("rows", X[:60], y).then("predict_proba", X[60:])
        @reference(absolute=1e-3)
        def train(X, y): return LogisticRegression().fit(X, y)
    """)
    source = """
        from sklearn.linear_model import LogisticRegression
        from sklearn.naive_bayes import GaussianNB
        from sklearn.utils import shuffle
        def train(X, y): return {}
    """
    assert grade(reference, source.format("LogisticRegression().fit(*shuffle(X, y))")).score == 1
    another_model = grade(reference, source.format("GaussianNB().fit(X, y)"))
    assert another_model.status == Status.INCORRECT
    [case] = another_model.parts[0].cases
    assert [name for name, _ in case.inputs] == ["X", "y", "argument 1 in .predict_proba()"]
    assert "`.fit(...)` first" in grade(reference, source.format("LogisticRegression()")).feedback


@pytest.mark.parametrize(
    "source",
    [
        "low, high = min(x), max(x)",
        "x.sort()\nlow = x[0]\nhigh = x[-1]\nprint(lwo)",
        "if __name__ == '__main__':\n    low, *_, high = sorted(x)",
        "def main():\n    global low, high\n    low, high = min(x), max(x)\nmain()",
        "low, high = min(x), max(x)\nexit()\nlow = 0",
    ],
)
def test_a_script_is_given_variables_and_leaves_its_results_in_others(grade, source):
    assert grade(VARIABLES, source).status == Status.CORRECT


def test_a_script_may_leave_its_result_in_a_variable_that_it_was_given(grade):
    reference = on_arrays("@reference(script=True, returns='x')\ndef ordered(x): return np.sort(x)")
    assert grade(reference, "x.sort()").status == Status.CORRECT


def test_a_script_that_sets_no_such_variable_costs_no_attempt(grade):
    verdict = grade(VARIABLES, "low, hihg = min(x), max(x)")
    assert verdict.status == Status.INVALID
    assert "no variable called `high`" in verdict.reason


def test_a_script_reads_a_csv_file(grade):
    source = "import pandas as pd\nflats = pd.read_csv('{}.csv')\nmean_rent = flats['{}'].mean()"
    assert grade(CSV, source.format("flats", "rent")).status == Status.CORRECT
    assert "Did you mean `rent`?" in grade(CSV, source.format("flats", "Rent")).feedback
    assert "area,rent" in grade(CSV, source.format("flats", "area")).feedback


def test_a_script_is_told_of_the_line_that_failed_first_and_not_of_its_consequences(grade):
    verdict = grade(
        CSV, "import pandas as pd\nflats = pd.read_csv('lagos.csv')\nmean_rent = flats.rent.mean()"
    )
    assert verdict.status == Status.ERROR
    assert "line 2 with FileNotFoundError" in verdict.reason
    assert "NameError" not in verdict.feedback


@pytest.mark.parametrize(
    ("middle", "status"),
    [
        ("def middle(x):\n    while True: pass", Status.TIMEOUT),
        ("def middle(x): return 1 / 0", Status.ERROR),
        ("def middle(x): return bytearray(10**9)", Status.MEMORY),
        ("def middle(x): __import__('os')._exit(0)", Status.ERROR),
        ("def middle(x): return x[0]", Status.INCORRECT),
        ("", Status.INVALID),
    ],
)
def test_a_part_that_fails_costs_only_its_own_weight(grade, middle, status):
    verdict = grade(THREE_PARTS, OUTER_PARTS + middle)
    assert (verdict.status, verdict.score) == (Status.PARTIAL, 0.75)
    assert statuses(verdict) == [Status.CORRECT, status, Status.CORRECT]


@pytest.mark.parametrize("call", ["middle([1])", "for n in (1, 2):\n    print(n)\n    middle([n])"])
@pytest.mark.parametrize("body", ["while True: pass", "bytearray(10**9)"])
def test_trying_out_a_part_that_meets_a_limit_does_not_cost_the_others(grade, call, body):
    verdict = grade(THREE_PARTS, f"{OUTER_PARTS}def middle(x):\n    {body}\n{call}")
    assert verdict.score == 0.75
    assert "line 4" in verdict.parts[1].reason
    assert "line 5" in verdict.notes[0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_script_that_hangs_on_one_result_keeps_the_other(grade, order):
    sections = ["low = min(x)", "high = 0\nwhile high < 99:\n    high = max(x)"]
    verdict = grade(TWO_SCRIPTS, "\n".join(sections[::order]))
    assert statuses(verdict) == [Status.CORRECT, Status.TIMEOUT]


def test_a_syntax_error_is_said_once_for_all_parts(grade):
    verdict = grade(THREE_PARTS, OUTER_PARTS + "def middle(x) return 1")
    assert verdict.status == Status.INVALID
    assert verdict.feedback.count("cannot read") == 1


def test_a_submission_that_met_any_inputs_is_never_invalid(grade):
    assert grade(THREE_PARTS, "def middle(x): return 0").status == Status.INCORRECT


def test_six_equal_parts_make_exactly_full_marks(grade):
    parts = "".join(f"@reference(weight=1 / 6)\ndef f{n}(x): return x.sum()\n" for n in range(6))
    verdict = grade(on_arrays(parts), "f0 = f1 = f2 = f3 = f4 = f5 = lambda x: sum(x)")
    assert (verdict.status, verdict.score) == (Status.CORRECT, 1)


def test_run_and_submit_agree_when_a_later_part_rebinds_a_name(grade):
    source = "model = min\nlow = model(x)\nmodel = max\nhigh = model(x)"
    assert statuses(grade(TWO_SCRIPTS, source, None)) == statuses(grade(TWO_SCRIPTS, source))
    assert grade(TWO_SCRIPTS, source).score == 1


def test_code_that_is_run_for_its_own_sake_stops_at_its_first_error(grader):
    verdict = grader.run("print(open('a.csv').read())\n1 / 0\nprint('after')", {"a.csv": "before"})
    assert (verdict.status, verdict.output) == (Status.ERROR, "before\n")
    assert "line 2" in verdict.reason


def test_a_methods_inputs_are_shown_under_the_names_that_the_reference_gives_them(grade):
    [case] = grade(SCALER, CLASS.replace("* self.factor", "")).parts[0].cases
    assert [name for name, _ in case.inputs] == ["factor", "x in .fit()", "x in .transform()"]
