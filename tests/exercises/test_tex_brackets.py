import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises import markdown
from exercises.problems import Unsound


def test_round_brackets_give_the_same_maths_as_dollars():
    assert markdown.render(r"So \( x_1^2 \) grows.") == markdown.render("So $x_1^2$ grows.")


@pytest.mark.parametrize(
    "text", [r"\[x^2\]", r"So \[ y = wx + b \] holds.", "\\[\na + b\n\\]", r"\[\sum x\]"]
)
def test_square_brackets_round_maths_give_a_display(text):
    assert '<math display="block"' in markdown.render(text)


@pytest.mark.parametrize("text", [r"\[1, 2\]", r"x\[i\] = y\[i\]", r"`\(x^2\)`", r"\\(x\\)", r"a \( b"])
def test_other_escaped_brackets_stay_text(text):
    assert "<math" not in markdown.render(text)


def test_bad_maths_in_brackets_is_refused():
    with pytest.raises(Unsound, match="maths cannot be read"):
        markdown.check(r"\[\frac{a\]", "rent.md")


@settings(derandomize=True, max_examples=200)
@given(st.text("[]()\\^=x", min_size=1, max_size=12))
def test_escaped_text_is_never_maths(text):
    assert markdown.visible(markdown.escaped(f"a[{text}]")) == f"a[{text}]"
