import re
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.markdown import render, render_inline
from exercises.placeholders import Unfillable, filled, plain_value

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "[a](javascript:alert(1))",
    "[a](JaVa&#115;cript:alert(1))",
    "[a](data:text/html,x)",
    "<javascript:alert(1)>",
    "[a]: javascript:alert(1)\n\n[a]",
    '[a](x "\\" onclick=\\"alert(1)")',
    "![a](cat.png)",
    "$<script>$",
    r"$\text{<script>}$",
    r"$\operatorname{<img>}$",
    r"$\href{javascript:alert(1)}{x}$",
    "$$\n\\nonsense <script>\n$$",
    '```"><script>\n<script>\n```',
    "```python\n'</code><script>'\n```",
    "| <script> |\n|--:|\n| <img> |",
]


class Dangers(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found += [tag] * (tag in ("script", "img"))
        for name, value in attrs:
            if name.startswith("on") or (name == "href" and re.match("(?i)javascript:|data:text", value)):
                self.found.append(name)


@pytest.mark.parametrize("text", HOSTILE)
def test_an_authors_text_brings_no_script_and_no_image(text):
    assert Dangers(render(text) + render_inline(text)).found == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, *"$`*[]()\\\"'|\n", "$$", "\n\n"]), max_size=6))
def test_nor_does_any_mixture_of_such_texts(pieces):
    assert Dangers(render("".join(pieces))).found == []


@pytest.mark.parametrize("text", ["$5 and $10", "from $5 to $10.", "in $ thousands, or $ millions", "$5-$10"])
def test_prices_are_not_maths(text):
    assert render_inline(text) == text


def test_maths_becomes_mathml():
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in render("So $x^2$.")
    assert '<math display="block">' in render("$$\nx\n$$")


def test_maths_too_deep_to_convert_is_shown_as_code():
    assert "<code>" in render("$" + r"\sqrt{" * 70_000 + "x" + "}" * 70_000 + "$")


def test_prose_gets_typographic_quotes_and_nothing_else_is_replaced():
    assert (
        render_inline("""It's "fitted" (c) -- `x`'s 'w'...""")
        == "It’s “fitted” (c) -- <code>x</code>’s ‘w’..."
    )


@pytest.mark.parametrize(
    "text", ["""`d["a"] + 'b'`""", """```python\nd["a"] + 'b'\n```""", "$f'(x) + g'(x)$"]
)
def test_code_and_maths_keep_their_straight_quotes(text):
    assert not re.search("[‘’“”]", render(text))


def test_a_table_is_aligned_without_inline_styles():
    html = render("| a |\n|--:|\n| 1 |")
    assert '<td class="right">1</td>' in html
    assert "style" not in html


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("{{ x }}", 180000.0, "180,000"),
        ("{{x}}", 4000, "4000"),
        ("{{ x:, }}", 4000, "4,000"),
        ("{{ x:.2f }}", 4045.6621, "4045.66"),
        ("{{ x:,.0f }}", 4045.6621, "4,046"),
        ("{{ x:.0% }}", 0.8, "80%"),
        ("{{ x:+ }}", 3, "+3"),
        ("{{ x }}", 0.1 + 0.2, "0.3"),
        ("{{ x }}", -3.2, "−3.2"),
        ("{{ x:.2f }}", 2.675, "2.68"),
        ("{{ x:.0f }}", -2.5, "−3"),
        ("{{ x:.2f }}", -0.001, "0.00"),
        ("{{ x }}", [40, 55], "40, 55"),
        ("{{ x[-1] }}", [40, 55], "55"),
        ("`{{ x }}` {{ x }}", -20000, "`-20000` −20,000"),
        ("```\n{{ x }}\n```", -20000, "```\n-20000\n```"),
        ("{{ x }}", "{{ x }}!", "{{ x }}!"),
        (r"$\frac{{a}}{2}$", 1, r"$\frac{{a}}{2}$"),
    ],
)
def test_a_placeholder_is_written_as_a_reader_expects(text, value, shown):
    assert filled(text, {"x": value}) == shown


@pytest.mark.parametrize("text", ["{{ y }}", "{{ x[2] }}", "{{ n[0] }}", "{{ x.__class__ }}"])
def test_a_placeholder_without_a_value_is_named(text):
    with pytest.raises(Unfillable, match=re.escape(text)):
        filled(text, {"x": [1, 2], "n": 1})


@pytest.mark.parametrize("value", [float("nan"), np.array([np.inf]), list(range(51)), {"a": 1}, None])
def test_only_short_finite_values_can_be_quoted(value):
    with pytest.raises(Unfillable, match="Only finite"):
        plain_value(value)
