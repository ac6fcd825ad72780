"""Turn an uploaded notebook into one text, with a marker line above each cell."""

import json
import re
from typing import Any

MAX_NOTEBOOK_BYTES = 20_000_000  # Outputs and images make up nearly all of a large notebook.
# Ours, and those that Jupytext, VS Code and nbconvert write.
CELL_MARKER = re.compile(r"^# ?(?:%%|In ?\[[\d ]*\]:?).*$", re.MULTILINE)
FENCED = re.compile(r"^```\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)


class DamagedNotebook(ValueError):
    pass


def notebook_as_source(text: str, wanted: list[str]) -> tuple[str, list[str]]:
    """The notebook's code, and notes for the student. `wanted` names what the exercise asks for."""
    try:
        cells = [(cell.get("cell_type", "code"), source_of(cell)) for cell in json.loads(text)["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DamagedNotebook(
            "This notebook is damaged, so its cells cannot be read. Open it in Jupyter and save it again, "
            "or paste your code instead."
        ) from error
    in_code = "\n".join(source for kind, source in cells if kind == "code")
    missing = [name for name in wanted if not defines(in_code, name)]
    pieces, notes = [], []
    for number, (kind, source) in enumerate(cells, 1):
        if kind != "code":
            name = next((name for name in missing if defines(source, name)), None)
            if name is None:
                continue
            source = "\n".join(FENCED.findall(source)) or source
            notes.append(f"Cell {number} holds `{name}` but is marked as text. It was read as code.")
        if source.strip():
            pieces.append(f"# %% cell {number}\n{source.rstrip()}\n")
    if not pieces:
        raise DamagedNotebook("This notebook has no code in it. Save it, then upload it again.")
    return "\n".join(pieces), notes


def source_of(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source") or "")


def defines(source: str, name: str) -> bool:
    """A guess from the text alone, for text that may not be Python."""
    word = re.escape(name)
    assignment = rf"(?:\w++, *+){{0,9}}{word}(?:, *+\w++){{0,9}} *+=(?!=)"
    return re.search(rf"^[ \t]*+(?:(?:def|class) ++{word}\b|{assignment})", source, re.MULTILINE) is not None


def place(source: str, line: int) -> str:
    """Such as "line 3", or "line 14 (cell 3, line 2)" in a notebook."""
    above = source.split("\n", line)[: line - 1]
    for distance, text in enumerate(reversed(above), 1):
        if cell := re.fullmatch(r"# %% (cell \d{1,6})", text):
            return f"line {line} ({cell[1]}, line {distance})"
    return f"line {line}"
