"""One question's texts as Markdown, with its maths and images, and notes of whatever had to change."""

import base64
import hashlib
import re
from collections.abc import Callable
from html import escape, unescape
from textwrap import dedent
from urllib.parse import unquote

from markdown_it import MarkdownIt

from exercises import images, markdown
from exercises.banks.bank import Skip
from exercises.banks.html import code_span, link, markdown_of
from exercises.placeholders import without_placeholders
from exercises.writing import literal
from grading.text import printable, shortened

LONGEST = 100_000
MOST_TAGS = 5_000
HELD = re.compile("\ufdd0(\\d{1,6})\ufdd1")  # Stands for a piece of maths until the rest is converted.
TAGS = (
    "a|abbr|audio|b|big|blockquote|body|br|caption|center|cite|code|col|colgroup|dd|del|div|dl|dt|em|embed|"
    "figcaption|figure|font|h[1-6]|hr|html|i|iframe|img|ins|kbd|li|mark|object|ol|p|pre|q|s|samp|small|source|"
    "span|strike|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video"
)
SURELY_HTML = re.compile(r"</[a-z][\w:]*>|<(?:br|hr) ?/?>|<img [^<>]*src|^\s*<p>\s*\w", re.IGNORECASE)
OPENING = re.compile(r"<(?!!--|/)(?:([A-Za-z][\w:-]*+)(?=[^<>]*+>))?")
LATEX = (
    r"\\\((?P<inline>(?:(?!\\\().){1,2000}?)\\\)|\\\[(?P<block>(?:(?!\\\[).){1,2000}?)\\\]"
    r"|\$\$(?P<dollars>[^$]{1,2000})\$\$"
    r"|(?<![\\\w$])\$(?P<dollar>[^\s$][^$\n]{0,500}+)(?<![\s\\])\$(?![\d$])"
)
IN_HTML = re.compile(
    rf"(?is)<(pre|code|math)\b.*?(?:</\1>|\Z)|</?(?:{TAGS})\b[^<>$\\]*+>|<img[^<>]*+>|{LATEX}"
)
IN_MARKDOWN = re.compile(rf"(?s)(```|~~~).*?(?:\1|\Z)|`[^`\n]*+`|\\\\|{LATEX}")
COMMONMARK = MarkdownIt("commonmark", {"html": True}).enable("table")


class Texts:
    def __init__(self, find_file: Callable[[str], bytes | None]) -> None:
        self.notes: list[str] = []
        self.images: dict[str, bytes] = {}  # By path in the course folder.
        self.find_file = find_file
        self.held: dict[str, tuple[str, bool]] = {}
        self.embedded: dict[str, str] = {}

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def in_format(self, text: str, format: str) -> str:
        """By Moodle's name for the format."""
        readers = {"html": self.html, "markdown": self.markdown, "plain": literal, "plain_text": literal}
        return readers.get(format, self.typed)(text)

    def typed(self, text: str) -> str:
        """Text that was typed by hand, which may hold some HTML, or code that must keep its lines."""
        if re.search("^ *```", text, re.MULTILINE):
            return self.markdown(text)
        if SURELY_HTML.search(text):
            has_own_lines = re.search(r"<(?:br|p|div|pre|table|[ou]l)\b", text, re.IGNORECASE)
            return self.html(text if has_own_lines else text.strip().replace("\n", "<br>"))
        return self.plain(unescape(text) if re.search(r"&#?\w+;", text) else text)

    def plain(self, text: str) -> str:
        """Nothing but maths has a meaning."""
        text = self.hold_maths(IN_MARKDOWN, self.within_limits(text))
        first, _, rest = text.strip().partition("\n")
        if not re.search(r"[:{] *\n[ \t]+\S", text):
            return self.finished(literal(text))
        # It is code, whose indentation matters.
        lines = f"{first}\n{rest if first.rstrip().endswith((':', '{')) else dedent(rest)}".expandtabs(4)
        indented = re.sub(r"(?m)^ +(?=\S)", lambda spaces: "\ufdd4" * len(spaces[0]), lines)
        return self.finished(literal(indented).replace("\ufdd4", "&nbsp;"))

    def markdown(self, text: str) -> str:
        text = self.hold_maths(IN_MARKDOWN, self.within_limits(text.strip()), any_dollars=True)
        return self.html(COMMONMARK.render(text) if "\n" in text else COMMONMARK.renderInline(text))

    def html(self, text: str) -> str:
        text = self.hold_maths(IN_HTML, self.within_limits(text))
        closed = {name.lower() for name in re.findall(r"</([\w:-]+)", text)}

        def as_meant(opening: re.Match[str]) -> str:
            """List<String> is no tag, and would vanish."""
            name = (opening[1] or "").lower()
            is_tag = name in closed or re.fullmatch(f"{TAGS}|meta|link|input|mspace|\\w+:\\w+", name)
            return opening[0] if is_tag else escape(opening[0])

        text = OPENING.sub(as_meant, text.strip())
        # Most texts are one paragraph, which needs no parser.
        if simple := re.fullmatch("(?:<div>)?(?:<p>)?([^<&\xa0]*+)(?:</p>)?(?:</div>)?", text):
            return self.finished(markdown.escaped(" ".join(simple[1].split())))
        return self.finished(markdown_of(text, self))

    def within_limits(self, text: str) -> str:
        """With each embedded image set aside, since it is no part of the length."""

        def set_aside(found: re.Match[str]) -> str:
            self.embedded[name := f"embedded-{len(self.embedded)}"] = found[1]
            return name

        text = re.sub(r"data\\?:image/[\w+.-]+;base64,([\w+/=%\s\\]+)", set_aside, text)
        if len(text) > LONGEST or text.count("<") > MOST_TAGS:
            raise Skip(f"One of its texts has over {LONGEST:,} characters or {MOST_TAGS:,} tags.")
        return text

    def hold_maths(self, pattern: re.Pattern[str], text: str, *, any_dollars: bool = False) -> str:
        def held(found: re.Match[str]) -> str:
            if not found.lastgroup:
                return found[0]
            latex = found[found.lastgroup]
            # Outside Markdown, what stands between single dollars may be anything.
            if found["dollar"] and not (any_dollars or re.search(r"\\[a-zA-Z]|\^|_\{", latex)):
                return found[0]
            if pattern is IN_HTML:
                latex = unescape(re.sub(r"</?(?:br|p|div|span|em|strong)\b[^<>]*+>", " ", latex))
            return self.maths(latex, display=found.lastgroup in ("block", "dollars"))

        return pattern.sub(held, text) if "$" in text or "\\" in text else text

    def maths(self, latex: str, *, display: bool = False) -> str:
        self.held[number := str(len(self.held))] = (" ".join(latex.split()), display)
        return f"\ufdd0{number}\ufdd1"

    def finished(self, text: str) -> str:
        lines = [HELD.sub(self.written, line) for line in text.split("\n")]
        return without_placeholders(printable("\n".join(lines))).strip()

    def written(self, found: re.Match[str]) -> str:
        line, (latex, display) = found.string, self.held.get(found[1], ("", False))
        if not latex:
            return ""
        try:
            markdown.mathml(latex, display=False)
        except markdown.BadMaths:
            self.note(f"The maths {shortened(latex, 60)} could not be typeset, and is shown as code.")
            text = code_span(latex)
        else:
            if display and line.rstrip(" \\") == found[0]:
                return f"\n$$\n{latex}\n$$\n" + "&nbsp;" * line.endswith("\\")
            # Next to a digit or another dollar, a dollar is not taken for maths. A word joiner parts them.
            before, after = line[found.start() - 1 : found.start()], line[found.end() : found.end() + 1]
            text = "\u2060" * (before.isdigit() or before in ("\ufdd1", "\\")) + f"${latex}$"
            text += "\u2060" * after.isdigit()
        return text.replace("|", "\\|") if line.lstrip().startswith("|") else text

    def image(self, address: str, words: str) -> str:
        words = " ".join(HELD.sub("", words).split())
        name = shortened(unquote(address).partition("?")[0].rpartition("/")[2], 60)
        try:
            is_embedded = address in self.embedded
            data = decoded(unquote(self.embedded[address])) if is_embedded else self.find_file(address)
            if data is None:
                raise images.BadImage("It is not in the file, and Fitmark fetches nothing from elsewhere.")
            path = f"images/{hashlib.sha256(data).hexdigest()[:16]}.{images.format_of(data)}"
        except images.BadImage as problem:
            self.note(f"The image {name} is missing. {problem}")
            return link(markdown.escaped(f"[Missing image{': ' * bool(words)}{words}]"), address)
        if not words:
            self.note("An image has no description. Add one for students who cannot see it.")
        self.images[path] = data
        return f"![{markdown.escaped(words) or 'Image'}]({path})"


def decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        raise images.BadImage("It is damaged.") from None
