"""Find GIFT's braces and markers.

Moodle takes every unescaped one at its word, so `\\frac{a}{b}` opens the answers and `k=3` becomes two.
Here a sign that is plainly part of the text stays text, and a question with two readings is skipped.
"""

import re

from exercises.banks.bank import Skip
from exercises.banks.texts import Texts

MATHS = (
    r"\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!\\\[).)*?\\\]|\$\$[^$\n]++\$\$"
    # A doubled backslash is an export's, so a bare marker after it starts the next answer.
    r"|\$(?:(?=[^$\n]*?(?:(?<!\\)\\[a-zA-Z]|\^|_\{))|(?=[^$\n]*?\\[a-zA-Z])(?![^$\n]*? [=~]\S))"
    r"[^\s$][^$\n]*+(?<![\s~=])\$(?!\w)"
)
CODE = r"```(?s:.*?)```|`[^`\n]++`|<(pre|code)\b(?:(?!<\1)(?s:.))*?</\1>"
TAG = r"""<\w+(?: +[\w-]+\\?=(?:"[^"\n]*+"|'[^'\n]*+'))+ */?>|&#\w+;"""
PROTECTED = re.compile(f"{CODE}|{TAG}|{MATHS}")
ESCAPE = re.compile(r"\\[\\:#={}~]")
OPENS_ANSWERS = re.compile(r"\s*(?:[=~#]|(?:T|TRUE|F|FALSE)\s*(?:#|$))")
PLAIN_MARKER = re.compile(r"[=~](?:[^\s=]| *->)")
TILDE_KEY = re.compile(r"~=(?![=>])")
OTHER_KEY = re.compile(r"^[ \t]*+=|\s=[^\s=]|~ *+%", re.MULTILINE)
# TeX's commands that start with n. The short ones could be a new line of code, so they count only in maths.
ANYWHERE = r"\\n(?:abla|eq|otin|leq|geq)(?![a-zA-Z])"
IN_MATHS = r"\\n(?:u|e|i|ot|eg|mid|ewline|olimits|exists|parallel|sim|cong|subseteq|rightarrow)(?![a-zA-Z])"
ADVICE = "Put a backslash before each {, }, =, ~ and # that is part of the text."


def hidden(found: re.Match[str]) -> str:
    return "_" * len(found[0])


def masked(text: str, *, protect: bool = True) -> str:
    """As long as the text, with only the signs that may be GIFT's own left in."""
    return ESCAPE.sub(hidden, PROTECTED.sub(hidden, text) if protect else text)


def unescaped(text: str) -> str:
    def plain(piece: str, is_maths: bool) -> str:
        kept = f"{ANYWHERE}|{IN_MATHS}" if is_maths else ANYWHERE
        # An author who left \alpha alone also meant \\ to end a row.
        if is_maths and re.search(r"(?<!\\)\\[a-mo-zA-Z]", piece):
            kept += r"|\\\\(?![a-zA-Z()\[\]])"
        return re.sub(
            rf"({kept})|\\([\\:#={{}}~n])", lambda found: found[1] or found[2].replace("n", "\n"), piece
        )

    # In an export every backslash is doubled, and then nothing needs to be guessed.
    pieces = re.split(rf"((?<!\\)(?:{MATHS}))", text)
    return "".join(plain(piece, place % 2 == 1) for place, piece in enumerate(pieces))


def groups_in(mask: str) -> list[tuple[int, int]]:
    """Where each outermost pair of braces opens and closes."""
    groups, depth, start = [], 0, 0
    for brace in re.finditer("[{}]", mask):
        if brace[0] == "{":
            start, depth = start if depth else brace.start(), depth + 1
        elif depth:
            depth -= 1
            groups += [] if depth else [(start, brace.start())]
    if depth:
        raise Skip(f"A {{ is never closed. An empty line ends a question. {ADVICE}")
    return groups


def answers_in(text: str, texts: Texts) -> tuple[int, int] | None:
    """Where the braces around the answers are. A passage of text has none."""
    mask = masked(text)
    if "{" not in mask:
        mask = masked(text, protect=False)
        if not re.search(r"\{\s*[=~#]", mask):
            return None
    groups = groups_in(mask)
    likely = [(start, end) for start, end in groups if OPENS_ANSWERS.match(mask[start + 1 : end])]
    if len(likely) > 1:
        raise Skip("It has more than one set of answers. Leave an empty line between questions.")
    if not likely:
        start, end = groups[-1]
        inside, is_last = mask[start + 1 : end], not mask[end + 1 :].strip(" .\n")
        is_text = ":" in inside or re.search(r"(?:\\[a-zA-Z]+|[}^]|= ?)$", text[max(start - 30, 0) : start])
        if (is_text or not (is_last or len(groups) == 1)) and "~" not in inside:
            raise Skip(f"Its braces do not hold answers. {ADVICE}")
        likely = [(start, end)]
    if len(groups) > 1:
        texts.note("Braces outside its answers were kept as text.")
    return likely[0]


def split_answers(text: str, texts: Texts) -> list[tuple[str, str]]:
    """Each answer's marker, = or ~, and what follows it."""
    text = text.strip()
    mask = masked(text)
    # Some banks mark the key with ~=, which Moodle accepts. Beside another key, the = may well be text.
    if not OTHER_KEY.search(mask):
        mask = TILDE_KEY.sub("~_", mask)
    signs = [sign.start() for sign in re.finditer("[=~]", mask)]
    markers = markers_among(signs, mask) if signs[1:] else signs
    if len(markers) < len(signs):
        texts.note("An = or ~ inside an answer was kept as text, where Moodle would start a new answer.")
    if markers[:1] != [0]:
        if markers:
            raise Skip(f"Its first answer has no = or ~ in front of it. {ADVICE}")
        return [("=", text)]
    is_key = {start for start in markers if TILDE_KEY.match(text, start) and mask[start + 1] == "_"}
    return [
        ("=", text[start + 2 : end]) if start in is_key else (text[start], text[start + 1 : end])
        for start, end in zip(markers, [*markers[1:], None], strict=True)
    ]


def markers_among(signs: list[int], mask: str) -> list[int]:
    line_starts = {found.end() - 1 for found in re.finditer(r"(?m)^[ \t]*+[=~]", mask)}
    spaced = [place for place in signs if place == 0 or mask[place - 1].isspace()]
    tight = [place for place in spaced if PLAIN_MARKER.match(mask, place)]
    if len(line_starts) > 1:
        # One answer to a line, unless a line goes on to a plain marker. In "about ~5", the sign is text.
        within = [place for place in tight if place not in line_starts]
        is_grid = len(within) >= len(line_starts)
        return sorted(line_starts.union(p for p in within if is_grid or not mask[p + 1].isdigit()))
    if len(spaced) == 1:
        return signs
    if any(mask[place] == "~" for place in set(signs) - set(spaced)) or (tight == [0] and "~" not in mask):
        raise Skip(f"It is not clear where each answer starts. {ADVICE}")
    return tight if len(tight) > 1 and tight[0] == 0 else spaced


def parted(text: str, sign: str) -> tuple[str, str]:
    """Before and after the first such sign that is GIFT's own."""
    place = masked(text).find(sign)
    return (text, "") if place < 0 else (text[:place], text[place + len(sign) :])
