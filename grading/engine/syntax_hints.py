"""Plain advice for code that Python cannot read. Its own message is often just "invalid syntax"."""

import keyword
import re

from grading.engine.reading import NAME, without_text
from grading.engine.trial import Raised

TYPED_AS = {
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‘’´", "'"),
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×⋅∙", "*"),
    **{"÷": "/", "≥": ">=", "≤": "<=", "≠": "!=", "²": "** 2", "³": "** 3", "√": "np.sqrt(...)"},
}
# Matched in order against "Type: text", then a line break, then the line's code.
HINTS = {
    r"expected an indented block": (
        "A line that ends in `:` needs code below it, indented by four more spaces. A comment does not count."
    ),
    r"unexpected indent": "This line starts with too many spaces. Line it up with the one above.",
    r"^(IndentationError|TabError)": "Lines in one block must start with the same spaces, and no tabs.",
    r"\nelse if\b": "Python writes `else if` as `elif`.",
    r"expected ':'": "A line that starts with `def`, `if`, `else`, `for` or `while` ends with a colon.",
    r"invalid character": "Python takes that character only inside quotes. Delete it, or type it again.",
    r"\n.*\*\* ?\d+\.[a-z]": "Put brackets round the power first, as in `(x ** 2).mean()`.",
    r"invalid decimal literal": "Python needs the `*` of a product: write `2 * x`, not `2x`.",
    r"line continuation": "To divide, write `/`. `\\` means something else.",
    r"unterminated .*string": "Text needs a quotation mark at each end, and both of the same kind.",
    r"Missing parentheses in call": "Put brackets round what you print, as in `print(x)`.",
    r"was never closed|unmatched '|does not match opening": "Each opening bracket needs its closing bracket.",
    r"\n.*=[<>]": "The `=` comes second: write `>=` for at least, and `<=` for at most.",
    r"Maybe you meant '=='.*\n(if|elif|while|return)\b": "To ask whether two values are equal, write `==`.",
    r"cannot assign to|Maybe you meant '=='": (
        "`=` needs a name on its left, and the calculation on its right. To compare two values, write `==`."
    ),
    r"\nreturn ?=": "`return` takes no `=`. Write the value straight after it.",
    r"\ndef \w+ +\w": "A name cannot have spaces in it. Join its words with `_`.",
    r"\ndef .*[(,] ?[\d\"]": "A `def` line lists names for the arguments. Values come when it is called.",
    r"\n(?!(if|elif|while|for|class)\b)\w+\(.*\):$": "The first line of a function starts with `def`.",
    r"\n(.*[=(,]|return) ?\|": "Python has no upright bars for a size. Write `np.abs(...)`.",
}
STARTERS = ("return", "def", "import", "from", "for", "while", "if", "else", "class")
SIDE_BY_SIDE = re.compile(r"(?<![\w.])(?=([\w.]+|[)\]]) +(\w+))")
LOOK_CLOSELY = "Look along that line, and the one above it, for a missing bracket, comma, colon or `*`."


def syntax_hint(raised: Raised, source: str) -> str:
    number = raised.frames[-1][0] if raised.frames else 0
    code = without_text("".join(source.split("\n")[number - 1 : number]))
    if (found := re.match(r"invalid character '(.)'", raised.text)) and found[1] in TYPED_AS:
        return f"Python does not know `{found[1]}`. Type `{TYPED_AS[found[1]]}` in its place."
    text = f"{raised.type}: {raised.text}\n{code}"
    hint = next((hint for pattern, hint in HINTS.items() if re.search(pattern, text)), "")
    return hint or misspelt_start(code) or side_by_side(code) or LOOK_CLOSELY


def misspelt_start(code: str) -> str:
    first = NAME.match(code)
    for word in STARTERS:
        if first and first[0] != word and sorted(first[0].lower()) == sorted(word):
            return f"Did you mean `{word}`? Python needs that spelling, in small letters."
    return ""


def side_by_side(code: str) -> str:
    for one, other in SIDE_BY_SIDE.findall(code):
        if not (keyword.iskeyword(one) or keyword.iskeyword(other)):
            return (
                f"Nothing joins `{one}` to `{other}`. Is a `*` or a comma missing? A name cannot have spaces "
                "in it, and a note needs `#` in front."
            )
    return ""
