"""Markdown as safe HTML, with tables, highlighted code, maths and images. Raw HTML stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common import normalize_url
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from exercises.placeholders import BRACES, PLACEHOLDER, substituted
from exercises.problems import Unsound

GROUPING_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")
LONGEST_MATHS = 2000  # The converter recurses in native code, and deep enough nesting would end the process.
# An underscore inside a word, and a sign with a space on both sides, mean nothing to Markdown.
# Quotation marks are kept straight, since plain text may be code.
MARKUP = re.compile(
    r"[\\`\[\]$|\"]|(?<!\w)'|'(?!\w)|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)"
)
LINE_START = re.compile(r"^( *(?:\d+(?=[.)](?: |$))|(?=[#>~=*]|[-+](?![\w.]))))", re.MULTILINE)
TEX_INLINE = re.compile(r"\\\(((?:[^\\$`]|\\[^()])++)\\\)")
TEX_DISPLAY = re.compile(r"\\\[((?:[^\\$`]|\\[^\[\]])++)\\\]")
# Markdown escapes a square bracket as TeX opens a display, so what is inside must decide.
SIGN_OF_TEX = re.compile(r"\\[a-zA-Z]|[=^]|_\{|\A\n")
UNCURLED = str.maketrans("‘’“”", "''\"\"")
OPENING_BRACES = re.compile(r"\{\{ (?! *exercise )", re.IGNORECASE)
# With ../ in front, an editor's own preview finds the file too.
IMAGE_PATH = re.compile(r"(?:\.\./)?images/[\w.-]+\.(?:png|jpe?g|gif|webp|svg)", re.IGNORECASE | re.ASCII)
IMAGE_ADVICE = (
    "An image is a file in the course's images folder, as in ![A scatter plot](images/rents.png). "
    "Its name has no spaces or accents."
)
CARRIED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
CARRIED_MARKUP = re.compile(rf"!\[((?:\\.|[^\\\[\]])*+)\]\({CARRIED_IMAGE.pattern}\)")


class BadMaths(ValueError):
    pass


def mathml(latex: str, *, display: bool) -> str:
    if len(latex) > LONGEST_MATHS:
        raise BadMaths(f"it is longer than {LONGEST_MATHS:,} characters.")
    # TeX would set a space after the comma of 20,000.
    latex = GROUPING_COMMA.sub("{,}", latex).replace("−", "-")
    try:
        return LatexToMathML(fancy_error=False).convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise BadMaths(str(error)) from error


def maths(latex: str, options: dict[str, Any]) -> str:
    try:
        return mathml(latex, display=options["display_mode"])
    except BadMaths:
        return f"<code>{escape(latex)}</code>"


def highlighted(code: str, language: str = "python", attributes: str = "") -> str:
    if language not in ("python", "py"):
        return escape(code)
    return highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(CARRIED_IMAGE.fullmatch(url)) or normalize_url.validateLink(url)

    def normalizeLink(self, url: str) -> str:
        return url if CARRIED_IMAGE.fullmatch(url) else normalize_url.normalizeLink(url)


def image(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    """Only an image that the text carries is shown, so a page asks nothing of anyone else."""
    address, words = str(tokens[place].attrs["src"]), escape(words_of(tokens[place : place + 1]))
    return f'<img class="drawn" src="{address}" alt="{words}">' if CARRIED_IMAGE.fullmatch(address) else words


def link(renderer: Any, tokens: Sequence[Token], place: int, *others: Any) -> str:
    """An SVG file that was opened as a page could run a script."""
    is_data = str(tokens[place].attrs["href"]).lower().startswith("data:")
    return "<a>" if is_data else str(renderer.renderToken(tokens, place, *others))


def tex_brackets(state: StateInline, silent: bool) -> bool:
    """Maths in TeX's own brackets. The texmath plug-in would take every escaped square bracket for it."""
    inline = TEX_INLINE.match(state.src, state.pos, state.posMax)
    found = inline or TEX_DISPLAY.match(state.src, state.pos, state.posMax)
    if not found or not (inline or SIGN_OF_TEX.search(found[1])):
        return False
    if not silent:
        state.push("math_inline" if inline else "math_display", "math", 0).content = found[1].strip()
    state.pos = found.end()
    return True


def display(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    return f'<span class="math block">{maths(tokens[place].content, {"display_mode": True})}</span>'


def new_parser() -> MarkdownIt:
    parser = Parser("commonmark", {"html": False, "typographer": True, "highlight": highlighted})
    parser.enable(["table", "smartquotes"])
    parser.add_render_rule("image", image)
    parser.add_render_rule("link_open", link)
    # With spaces or digits allowed beside the signs, "$5 and $10" would be taken for maths.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, renderer=maths)
    parser.inline.ruler.before("escape", "tex_brackets", tex_brackets)
    parser.add_render_rule("math_display", display)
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
    """For an option or a reason. It has blocks only if it holds an empty line or a fence."""
    return (
        render(text)
        if re.search(r"\n\n.|^```.*\n", text, re.MULTILINE)
        else html_of(PARSER.parseInline(text))
    )


def images_in(text: str) -> list[str]:
    tokens = (token for block in PARSER.parse(text) for token in block.children or [])
    return list(dict.fromkeys(str(token.attrs["src"]) for token in tokens if token.type == "image"))


def words_of(tokens: Sequence[Token]) -> str:
    """The text alone, on one line."""
    blocks = ("".join(c.content or " " * c.type.endswith("break") for c in t.children or [t]) for t in tokens)
    return " ".join(" ".join(blocks).split())


def escaped(text: str) -> str:
    """Markdown that gives no character of the text a meaning. Placeholders keep theirs."""
    text = LINE_START.sub(r"\1\\", MARKUP.sub(r"\\\g<0>", text))
    # An escaped bracket would open maths or not by what follows, and this may be only a piece of a paragraph.
    return text.replace("\\[", "&#91;")


def visible(text: str) -> str:
    """What a reader sees of Markdown, as they would type it."""
    return words_of(PARSER.parse(text)).translate(UNCURLED)


def without_images(text: str, *, described: bool = True) -> str:
    """For what is stored with every answer. With `described`, each image leaves its description."""
    return CARRIED_MARKUP.sub(lambda image: (image[1] or "Image") * described, text)


def is_plain(text: str) -> bool:
    return "<" not in render_inline(text)


def check(text: str, file: str) -> None:
    """Raises `Unsound` at the first thing that would not be shown as its author meant."""
    line = 1
    for block in PARSER.parse(text):
        line = block.map[0] + 1 if block.map else line
        for token in (block, *(block.children or [])):
            line += token.type.endswith("break")
            for flaw in flaws(token):
                raise Unsound(file, line, flaw)


def flaws(token: Token) -> Iterator[str]:
    if token.type.startswith("math"):
        try:
            mathml(substituted(token.content, lambda _: "1"), display=False)
        except BadMaths as error:
            yield f"The maths cannot be read: {error}"
    elif token.type == "image" and not IMAGE_PATH.fullmatch(str(token.attrs["src"])):
        yield IMAGE_ADVICE
    elif token.type == "text" and OPENING_BRACES.search(
        PLACEHOLDER.sub("", token.content.replace(BRACES, "1"))
    ):
        yield "A placeholder holds one name and perhaps a format, on one line, as in {{ rent:,.2f }}."
