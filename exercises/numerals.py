"""How people write digits: look-alike characters, digit grouping and decimal marks."""

import re
import unicodedata

DECIMAL_MARKS = (".", ",")
Readings = dict[str, str]  # A number as Python writes it, under each decimal mark that makes sense of it.

LOOK_ALIKES = str.maketrans(
    dict.fromkeys("−‐‑‒–—―˗⁃➖﹘", "-")
    | dict.fromkeys("’‘ʼ´`\u066c", "'")
    | dict.fromkeys("×✕✖⨯∗", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("⋅∙", "·")
    | {"\u066b": ".", "\u066a": "%", "ˆ": "^"}
    | dict.fromkeys("\u034f\ufe0e\ufe0f", "")  # Invisible, though Unicode does not class them as formatting.
)
SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
DOT_BEFORE_POWER_OF_TEN = re.compile(r"·(?= ?10\^)")  # Elsewhere it may be a decimal point: 3·5.
MIXED_FRACTION = re.compile(r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])")


def plain(text: str) -> str:
    """The text with ASCII digits, signs and spaces, and nothing invisible. `2²` becomes `2^(2)`."""
    if text.isascii():
        return text.strip()
    text = "".join(map(plain_character, text))
    text = SUPERSCRIPT.sub(lambda power: f"^({folded(power[0])})", text)
    text = MIXED_FRACTION.sub(lambda mixed: f"({mixed[1] or 0}+{folded(mixed[2])})", text)
    text = DOT_BEFORE_POWER_OF_TEN.sub("*", text)
    return unicodedata.normalize("NFC", text).strip()


def plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "Nd":
        return str(int(character))
    if category == "No" or character in "⁺⁻":
        return character  # Folding would turn 2² into 22, and 1½ into 11/2.
    return folded(character)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(LOOK_ALIKES)).translate(LOOK_ALIKES)


def numeral_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    # No grouped number starts with a zero, which is what makes 0,750 three quarters in every locale.
    thousands = rf"[1-9]\d{{0,2}}(?P<gap>[{grouping} '_])\d{{3}}(?:(?P=gap)\d{{3}})*"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if grouping == "," else ""
    decimals = r"\d*|(?:\d{3} )+\d{1,4}"
    return re.compile(rf"(?P<whole>\d*|{thousands}{indian})(?:[{mark}](?P<decimals>{decimals}))?", re.ASCII)


NUMERALS = {".": numeral_pattern(".", grouping=","), ",": numeral_pattern(",", grouping=".")}
CELL = re.compile(r"([-+]?)([\d.,][\d.,'_ ]*+)([eE][-+]?\d{1,4})?", re.ASCII)
NOT_DIGITS = str.maketrans("", "", "., '_")


def readings(numeral: str) -> Readings:
    """An unsigned numeral as Python writes it, under each decimal mark that makes sense of it.

    `1,234` gives {".": "1234", ",": "1.234"}, `0,75` gives {",": "0.75"}, and `3,77,3` gives nothing.
    """
    found = {}
    for mark, pattern in NUMERALS.items():
        parts = pattern.fullmatch(numeral)
        if parts and (parts["whole"] or parts["decimals"]):
            whole = parts["whole"].translate(NOT_DIGITS)
            decimals = parts["decimals"]
            found[mark] = whole if decimals is None else f"{whole}.{decimals.replace(' ', '')}"
    return found


def cell_readings(text: str) -> Readings:
    """Of a number in a table, which may have a sign and an exponent."""
    parts = CELL.fullmatch(plain(text))
    if parts is None:
        return {}
    sign, numeral, exponent = parts.groups("")
    found = readings(numeral)
    if exponent and is_ambiguous(found):
        del found["." if "," in numeral else ","]  # Scientific notation does not group thousands.
    return {mark: sign + digits + exponent for mark, digits in found.items()}


def is_ambiguous(found: Readings) -> bool:
    return len(set(found.values())) > 1


def doubt_about(found: Readings) -> str:
    """The rest of a sentence that starts with an ambiguous cell."""
    (_, whole), (mark, decimal) = sorted(found.items(), key=lambda reading: len(reading[1]))
    return f"could be {whole} or {decimal}; write it as {whole} or as {decimal.replace('.', mark)}0."


def marks_shown(numbers: dict[str, Readings]) -> dict[str, str]:
    """Each decimal mark that some cell needs, with the first such cell."""
    shown: dict[str, str] = {}
    for text, ways in numbers.items():
        if len(ways) == 1:
            shown.setdefault(next(iter(ways)), text)
    return shown
