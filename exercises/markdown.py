"""Markdown as safe HTML, with tables, highlighted code and maths. Raw HTML and images stay text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from exercises.placeholders import PLACEHOLDER

GROUPING_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")


def mathml(latex: str, *, display: bool) -> str:
    """Raises `LatexError`."""
    # TeX would set a space after the comma of 20,000.
    latex = GROUPING_COMMA.sub("{,}", latex).replace("−", "-")
    return LatexToMathML(fancy_error=False).convert_with_local_state(latex, displaystyle=display)


def maths(latex: str, options: dict[str, Any]) -> str:
    try:
        return mathml(latex, display=options["display_mode"])
    except LatexError:
        return f"<code>{escape(latex)}</code>"


def highlighted(code: str, language: str = "python", attributes: str = "") -> str:
    if language not in ("python", "py"):
        return escape(code)
    return highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))


def new_parser() -> MarkdownIt:
    parser = (
        MarkdownIt("commonmark", {"html": False, "highlight": highlighted}).enable("table").disable("image")
    )
    # With spaces or digits allowed beside the signs, "$5 and $10" would be taken for maths.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, renderer=maths)
    # What can scroll sideways on a phone must be reachable by keyboard.
    parser.add_render_rule("table_open", lambda *_: '<div class="scrolls" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser


PARSER = new_parser()


def html_of(tokens: Sequence[Token]) -> str:
    for token in tokens:
        # The page's policy allows no inline styles.
        if alignment := token.attrs.pop("style", None):
            token.attrs["class"] = str(alignment).removeprefix("text-align:")
    html: str = PARSER.renderer.render(tokens, PARSER.options, {})
    return html.replace("<pre>", '<pre tabindex="0">').replace('"math block"', '"math block" tabindex="0"')


@lru_cache(maxsize=4096)
def render(text: str) -> str:
    return html_of(PARSER.parse(text))


@lru_cache(maxsize=4096)
def render_inline(text: str) -> str:
    return html_of(PARSER.parseInline(text))


def flaws(text: str) -> list[tuple[int, str]]:
    """What would not be shown as its author meant, by line."""
    found, line = [], 1
    for block in PARSER.parse(text):
        line = block.map[0] + 1 if block.map else line
        for token in [block, *(block.children or [])]:
            if token.type.startswith("math"):
                try:
                    mathml(PLACEHOLDER.sub("1", token.content), display=False)
                except LatexError as error:
                    found.append((line, f"The maths cannot be read: {error}"))
            elif token.type == "inline" and re.search(r"!\[[^\]]*\]\(", token.content):
                found.append((line, "Images are not shown. Declare a figure instead."))
    return found
