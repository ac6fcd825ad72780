"""Make Python of text that was pasted from a notebook, a console or a chat. Every line keeps its number."""

import re

# A line that starts with % can be ordinary Python, inside brackets or a string. These tell the two apart.
TOKEN = re.compile(
    r"""
      \#[^\n]* | \\\n | [][(){}\n]
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?'''
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    """,
    re.VERBOSE | re.DOTALL,
)
TIMED = re.compile(r"(\s*+(?:[\w, ]++= *)?)%time +(.*)")
MAGIC = re.compile(
    r"(\s*+)(?:%%? ?[A-Za-z]|!|```|\?+\w|[\w.]++\?+\s*$|[\w, ]++= *[!%][A-Za-z]"
    r"|(?:pip3?|conda) +(?:install|list)\b)"
)
END_OF_MAGIC = re.compile(r"(?<!\\)\n|\Z")  # A backslash carries it on to the next line.
OTHER_LANGUAGE = re.compile(r"\s*%%(?:bash|sh|script|html|javascript|js|latex|markdown|sql|svg|perl|ruby)\b")
FIRST_PROMPT = re.compile(r"\s*+(?:>>>|In \[\d+\]:) ")
PROMPT = re.compile(r"(?:>>>|In \[\d+\]:|\.\.\.:?)(?: |$)")
ODD_SPACES = {"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
TOKEN_OR_ODD_SPACE = re.compile(f"{TOKEN.pattern}|[{''.join(ODD_SPACES)}]", TOKEN.flags)


def as_python(text: str) -> str:
    if OTHER_LANGUAGE.match(text):
        return "\n" * text.count("\n")
    text = TOKEN_OR_ODD_SPACE.sub(lambda token: ODD_SPACES.get(token[0], token[0]), text)
    if FIRST_PROMPT.match(text):
        lines = (line.lstrip() for line in text.split("\n"))
        text = "\n".join(line[prompt.end() :] if (prompt := PROMPT.match(line)) else "" for line in lines)
    return without_margin(without_magics(text + "\n"))[:-1]


def without_margin(text: str) -> str:
    """For code that was pasted with every line indented."""
    first = re.search(r"^([ \t]*+)[^#\n]", text, re.MULTILINE)
    return re.sub(f"(?m)^{first[1]}", "", text) if first and first[1] else text


def without_magics(text: str) -> str:
    kept, start, block_is_empty = [], 0, False
    while start < len(text):
        line = text[start : text.index("\n", start)]
        timed = TIMED.match(line)
        if not timed and (magic := MAGIC.match(line)):
            end = next(END_OF_MAGIC.finditer(text, start)).end()
            kept.append((f"{magic[1]}pass" if block_is_empty else "") + "\n" * text.count("\n", start, end))
            start, block_is_empty = end, False
            continue
        if timed:
            kept.append(timed[1])
            start += timed.start(2)
        end = end_of_statement(text, start)
        kept.append(text[start:end])
        if code := without_comments(text[start:end]).strip():
            block_is_empty = code.endswith(":")
        start = end
    return "".join(kept)


def without_comments(text: str) -> str:
    return TOKEN.sub(lambda token: "" if token[0].startswith("#") else token[0], text)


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
