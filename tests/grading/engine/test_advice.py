"""A beginner's slip is met with what to do next."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.engine.hints import hint_for
from grading.engine.reference import Part
from grading.engine.slips import with_slips
from grading.engine.syntax_hints import syntax_hint
from grading.engine.trial import Raised
from grading.values.compare import Comparison
from grading.verdict import PartVerdict, Status
from tests.grading.engine.authoring import MEAN, built_in, on_arrays

PART = Part(name="f", parameters=["x", "y"], arity=2, comparison=Comparison(("w", "b")))
MISS = PartVerdict(name="f", status=Status.INCORRECT, reason="It differs.")


def advice(source):
    verdict = with_slips(MISS, PART, source)
    return f"{verdict.reason} {verdict.hint}".strip()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(y, x): return x / y", "Start with `def f(x, y):`"),
        ("def f(x, y):\n  for a in x:\n    return a * y", "`return` on line 3 is inside the loop"),
        ("def f(x, y):\n  return 0\n  return x / y", "so line 3 never runs"),
        ("def f(x, y):\n  z = ...\n  return z", "`...` on line 2"),
        ("def f(x, y):\n  return x ^ 2 + y", "`^` on line 2 is not a power"),
        ("def f(x, y):\n  x.sort()\n  return y[0]", "`x.sort()` reorders"),
        ("def f(x, y):\n  w, b = x, y\n  return b, w", "`return w, b`"),
        ("def f(x, y):\n  return np.linalg.lstsq(x, y)", "add `[0]`"),
        ("def f(x, y):\n  '''Uses y.'''\n  return x, 'y'  # And y.", "never uses `y`"),
        ("def f(x, y):\n  x = [1, 2]\n  return x * y", "replaces `x` on line 2"),
    ],
)
def test_a_slip_that_raises_nothing_is_pointed_out(source, words):
    assert words in advice(source)


@pytest.mark.parametrize(
    "source",
    [
        "def f(a, b):\n  return a / b",
        "def f(\n  x,\n  y,\n):\n  return max(\n  x,\n  y\n  )",
        "def f(x, y):\n  for a in x:\n    if a > y:\n      return a\n  return 0",
        "def f(x, y):\n  for a in x:\n    if a > y:\n      continue\n    return a",
        "def f(x, y):\n  x = x - 1\n  return f'{y}', x  # x ^ 2",
        "def f(y, x): pass\ndef f(x, y): return x / y",
        f"def f(x, y):\n  return x + {'1 + ' * 500}y",
    ],
)
def test_sound_code_is_accused_of_no_slip(source):
    assert advice(source) == MISS.reason


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["def f(x, y):", "\n", "  ", "return", "for", "x", *"()[]'\"#=", "'''"])))
def test_any_text_can_be_read_for_advice(pieces):
    source = "".join(pieces)
    assert with_slips(MISS, PART, source).status == Status.INCORRECT
    assert syntax_hint(Raised(type="SyntaxError", frames=[(2, "<module>")]), source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = a ÷ b", "Type `/`"),
        ("x = “a”", 'Type `"`'),
        ("Return x", "Did you mean `return`?"),
        ("y = w x + b", "Nothing joins `w` to `x`"),
        ("y = a[x => 2]", "`>=`"),
        ("y = x**2.mean()", "brackets round the power"),
        ("y = |x|", "np.abs"),
        ("a / b = c", "a name on its left"),
        ("if a = b: pass", "write `==`"),
        ("f(x):", "starts with `def`"),
        ("def f(40): pass", "lists names"),
        ("y = * /", "Look along that line"),
    ],
)
def test_code_that_python_cannot_read_gets_advice_from_its_line(source, words):
    with pytest.raises(SyntaxError) as caught:
        compile(source, "", "exec")
    raised = Raised(type="SyntaxError", text=caught.value.msg, frames=[(1, "<module>")])
    assert words in syntax_hint(raised, source)


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("x", "def f(size, w): return w * x", "`f` is given `size` and `w`"),
        ("mean", "def f(x): return mean(x)", "`np.mean`"),
        ("area", "def f(flats): return flats[area]", '`table["area"]`'),
        ("k", "class A:\n def g(self, k): pass\n def f(self): return k", "`self.k`"),
        ("total", "def g():\n total = 1\ndef f(): return total", "cannot see another's names"),
        ("false", "def f(): return false", "`False`"),
    ],
)
def test_an_unknown_name_is_traced_to_its_likely_source(name, source, words):
    raised = Raised(type="NameError", text=f"name '{name}' is not defined", frames=[(1, "f")])
    assert words in hint_for(raised, ["area"], source)


def test_arguments_in_another_order_are_given_as_the_cause_of_a_named_mistake(grade):
    verdict = grade(built_in("first-function"), "def rent_per_metre(area, rent): return rent / area")
    assert verdict.diagnosis == "upside-down"
    assert verdict.parts[0].hint.startswith("Your arguments are in another order")


def test_the_first_starter_is_not_taken_for_a_named_slip_and_two_decimals_always_pass(grade):
    start = "def rent_per_metre(rent, area): return "
    assert "same answer for every flat" in grade(built_in("first-function"), start + "0").reason
    for n in range(8):
        assert grade(built_in("first-function"), f"{start}round(rent / area, 2)  # {n}").score == 1


def test_a_placeholder_and_a_total_are_called_what_they_are(grade):
    assert "placeholder" in grade(MEAN, "def mean(x): return 0", None).reason
    assert "Is it a total" in grade(MEAN, "def mean(x): return x.sum()").reason


def test_a_script_whose_own_line_failed_leads_with_that_error(grade):
    reference = on_arrays("@reference(script=True, returns='top')\ndef f(x): return x.max()")
    verdict = grade(reference, "top = 0\ntop = x.maximum()")
    assert (verdict.status, verdict.reason[:27]) == (Status.INCORRECT, "Your code stopped on line 2")


def test_code_pasted_from_an_ipython_console_is_graded(grade):
    assert grade(MEAN, "In [1]: def mean(x):\n   ...:     return x.mean()\nOut[1]: 3").score == 1


def test_a_whole_number_that_is_too_large_is_not_called_a_total(grade):
    whole = on_arrays("@reference\ndef count(x): return len(x)")
    verdict = grade(whole, "def count(x): return len(x) ** 2")
    assert (verdict.score, "Is it a total" in verdict.reason) == (0, False)
