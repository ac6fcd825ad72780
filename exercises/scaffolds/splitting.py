"""Choose a dataset's usable rows and columns, and set some rows aside."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from exercises.columns import MISSING, NAMES_AN_ID, Cells, is_text, numbers_of
from exercises.files import BadFile
from exercises.folder import cells_of
from grading.text import counted, quoted
from grading.values.types import Array, Table

FEWEST_ROWS = 50
FEWEST_SECRET_ROWS = 8
# Every submission is sent the rows and fits a model to them, so more would only make students wait.
MOST_ROWS = 10_000
MOST_CELLS = 250_000
MOST_COLUMNS = 1_000
SECRET_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    """The label is the last column of both tables."""

    known: Table
    secret: Table
    notes: list[str]


def split(table: Table, label: str) -> Split:
    if len(table.columns) > MOST_COLUMNS:
        raise BadFile(f"The dataset has more than {MOST_COLUMNS:,} columns; keep those that matter.")
    lots, notes = lots_of(table), []
    rows = np.flatnonzero(~are_missing(table.columns[label]))
    if unlabelled := len(table) - len(rows):
        notes.append(f"Left out {counted(unlabelled, 'row')} with no {quoted(label)}.")
    if len(rows) < FEWEST_ROWS:
        have = f"The dataset has {counted(len(rows), 'row')} with a {quoted(label)}"
        raise BadFile(f"{have}, and a fair held-out score needs at least {FEWEST_ROWS}.")
    most = min(MOST_ROWS, MOST_CELLS // len(table.columns))
    if len(rows) > most:
        notes.append(f"Kept a random {most:,} of the {len(rows):,} rows, so that answers are marked quickly.")
    rows = rows[np.argsort(lots[rows, 0], kind="stable")][:most]
    is_secret = lots[rows, 1] < SECRET_SHARE
    known, secret = rows[~is_secret], rows[is_secret]
    if min(len(known), len(secret)) < FEWEST_SECRET_ROWS:
        raise BadFile(
            "Too few rows could be set aside for a fair held-out score. Add more rows or, "
            "if this file has lost its secret rows already, use the original."
        )
    features = []
    for name, values in table.columns.items():
        reason = flaw_in(name, values, known, secret, is_label=name == label)
        if reason and name == label:
            raise BadFile(f"{quoted(label)} cannot be the label, because {reason}.")
        if reason:
            notes.append(f"Left out the column {quoted(name)}, because {reason}.")
        elif name != label:
            features.append(name)
    if not features:
        raise BadFile(" ".join([f"No column is left from which to predict {quoted(label)}.", *notes]))
    halves = (Table({n: table.columns[n][half] for n in (*features, label)}) for half in (known, secret))
    return Split(next(halves), next(halves), notes)


def lots_of(table: Table) -> Array:
    """Two numbers from 0 to 1 for each row, from its contents alone.

    So a row that is secret stays secret when the file is used again: sorted, longer, or with another label.
    """
    columns = (canonical(table.columns[name]) for name in sorted(table.columns, key=str.casefold))
    rows = list(map(repr, zip(*columns, strict=True)))
    # A row that was entered twice must not be on both sides. If most repeat, they are different cases.
    repeats_are_cases, seen = 2 * len(set(rows)) < len(rows), Counter[str]()
    digests = []
    for row in rows:
        digests.append(hashlib.sha256(f"{row} {seen[row]}".encode()).digest()[:8])
        seen[row] += repeats_are_cases
    return np.asarray(np.frombuffer(b"".join(digests), ">u4").reshape(-1, 2) / 2**32)


def canonical(values: Array) -> Sequence[object]:
    if is_text(values):
        return [unicodedata.normalize("NFC", cell).casefold() for cell in values]
    return cells_of(values.astype(float))


def are_missing(values: Array) -> Array:
    return np.array([cell.lower() in MISSING for cell in values]) if is_text(values) else np.isnan(values)


def flaw_in(name: str, values: Array, known: Array, secret: Array, *, is_label: bool) -> str:
    filled = values[known][~are_missing(values[known])]
    different = len(set(filled.tolist()))
    if different < 2:
        return "it is empty, or the same in nearly every row"
    if is_text(values):
        if 2 * different > len(filled):
            return "most of its rows have a text of their own, as names and ids do"
        if not all(stays_text(name, values[half].tolist()) for half in (known, secret)):
            return "it mixes numbers with text, or is nearly empty"
    elif values.dtype.kind == "i" and not is_label:
        distinct = np.unique(values)
        counts_rows = len(distinct) == len(values) == int(distinct[-1]) - int(distinct[0]) + 1
        if counts_rows or (NAMES_AN_ID.search(name) and len(distinct) > 0.9 * len(values)):
            return "it looks like an id"
    return ""


def stays_text(name: str, cells: list[str]) -> bool:
    """Each half is saved as a file of its own, and must be read back as the whole was."""
    try:
        return numbers_of(Cells(name, cells, [0] * len(cells))) is None
    except BadFile:
        return False
