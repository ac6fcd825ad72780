"""Make Python of text that was pasted from a notebook, a console or a chat. Every line keeps its number."""

import re
import textwrap

# A line that starts with % can be ordinary Python, inside brackets or a string. These tell the two apart.
TOKEN = re.compile(
    r"""
      \#[^\n]* | \\\n | [][(){}\n]
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?'''
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    """,
    re.VERBOSE | re.DOTALL,
)
TIMED = re.compile(r"(\s*(?:[\w, ]+= *)?)%time +(.*)")
MAGIC = re.compile(
    r"(\s*)(?:%%?[A-Za-z]|!|```|\?+\w|[\w.]+\?+\s*$|[\w, ]+= *[!%][A-Za-z]|(?:pip3?|conda) +(?:install|list)\b)"
)
OTHER_LANGUAGE = re.compile(r"\s*%%(?:bash|sh|script|html|javascript|js|latex|markdown|sql|svg|perl|ruby)\b")
PROMPT = re.compile(r"(?:>>>|\.\.\.)(?: |$)")
ODD_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": None, "\ufeff": None})


def as_python(text: str) -> str:
    if OTHER_LANGUAGE.match(text):
        return "\n" * text.count("\n")
    text = text.translate(ODD_SPACES)
    if text.lstrip().startswith(">>> "):
        lines = (line.lstrip() for line in text.split("\n"))
        text = "\n".join(line[4:] if PROMPT.match(line) else "" for line in lines)
    return textwrap.dedent(without_magics(text + "\n"))


def without_magics(text: str) -> str:
    kept, start = [], 0
    while start < len(text):
        line = text[start : text.index("\n", start)]
        timed = TIMED.match(line)
        if not timed and (magic := MAGIC.match(line)):
            kept.append(f"{magic[1]}pass\n" if magic[1] else "\n")  # It may be all that a block holds.
            start += len(line) + 1
            continue
        if timed:
            kept.append(timed[1])
            start += timed.start(2)
        end = end_of_statement(text, start)
        kept.append(text[start:end])
        start = end
    return "".join(kept)


def end_of_statement(text: str, start: int) -> int:
    depth = 0
    for token in TOKEN.finditer(text, start):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif token[0] == "\n" and depth <= 0:
            return token.end()
    return len(text)
