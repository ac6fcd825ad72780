"""Values in words and in short, for a student to read."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from grading.text import counted, printable, shortened
from grading.values.types import Array, Column, Opaque, Table

MOST_ITEMS = 12
MOST_ROWS = 6
LONGEST = 1200


def describe(value: Any) -> str:
    """What sort of thing a value is, such as "a list of 3 items"."""
    match value:
        case None:
            return "None"
        case bool() | int() | float():
            return "a single number"
        case str():
            return "text"
        case list() | tuple() if value and all(isinstance(item, np.ndarray) for item in value):
            return f"a {type(value).__name__} of {counted(len(value), 'array')}"
        case list() if value and all(isinstance(item, list) for item in value):
            return f"a list of {counted(len(value), 'list')}"
        case list() | tuple() | dict():
            return f"a {type(value).__name__} of {counted(len(value), 'item')}"
        case np.ndarray() if value.ndim > 1:
            return f"an array of shape {value.shape}"
        case np.ndarray():
            return f"an array of {counted(value.size, 'value')}"
        case Column():
            return f"a Series of {counted(len(value.values), 'value')}"
        case Table():
            return f"a DataFrame of {counted(len(value), 'row')} and {counted(len(value.columns), 'column')}"
        case Opaque("method" | "builtin_function_or_method"):
            return "a method that was not called (add its brackets, as in `x.mean()`)"
        case Opaque("function"):
            return "a function, and not the value that it works out"
        case Opaque():
            return f"an object of type {printable(value.type_name)}"
    return "something that is not a number"


def show(value: Any) -> str:
    return printable(shortened(text_of(value, depth=0), LONGEST))


def number(value: float) -> str:
    # Seven digits tell apart any two numbers that the default tolerance does.
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.7g}"


def text_of(value: Any, depth: int) -> str:
    if depth > 3:
        return "…"
    match value:
        case np.generic():
            return text_of(value.item(), depth)
        case float():
            return number(value)
        case int() if abs(value) >= 1e15:
            return number(float(value))
        case str():
            return repr(shortened(value, 60))
        case tuple():
            return f"({listing(value, depth)})"
        case dict():
            return labelled(value.items(), len(value), depth)
        case np.ndarray() if value.ndim == 0:
            return text_of(value.item(), depth + 1)
        case np.ndarray() if value.ndim > 1 and not value.size:
            return f"<{describe(value)}>"
        case np.ndarray() if value.ndim == 2 and depth == 0:
            return matrix_text(value)
        case list() | np.ndarray():
            return f"[{listing(value, depth)}]"
        case Column() if value.index is not None:
            return labelled(zip(value.index, value.values, strict=False), len(value.index), depth)
        case Column():
            return text_of(value.values, depth)
        case Table() if depth == 0 and len(value):
            return table_text(value)
        case None | bool() | int():
            return str(value)
    return f"<{describe(value)}>"


def listing(items: Any, depth: int) -> str:
    shown = [text_of(item, depth + 1) for item in items[:MOST_ITEMS]]
    return ", ".join(shown) + (f", … {len(items):,} in all" if len(items) > MOST_ITEMS else "")


def labelled(pairs: Iterable[tuple[Any, Any]], count: int, depth: int) -> str:
    shown = [
        f"{text_of(key, depth + 1)}: {text_of(item, depth + 1)}" for key, item in islice(pairs, MOST_ITEMS)
    ]
    return "{" + ", ".join(shown + ["…"] * (count > MOST_ITEMS)) + "}"


def first_cells(values: Array) -> list[str]:
    return [text_of(value, depth=1) for value in values[:MOST_ROWS]]


def matrix_text(matrix: Array) -> str:
    columns = [padded(first_cells(column)) for column in matrix.T[:MOST_ITEMS]]
    more = f", … {matrix.shape[1]:,} in all" if matrix.shape[1] > MOST_ITEMS else ""
    return grid([[f"[{', '.join(row)}{more}]" for row in zip(*columns, strict=True)]], len(matrix))


def table_text(table: Table) -> str:
    shown = islice(table.columns.items(), MOST_ITEMS)
    text = grid([[shortened(str(name), 30), *first_cells(values)] for name, values in shown], len(table))
    return text + (f"\n… {len(table.columns):,} columns in all" if len(table.columns) > MOST_ITEMS else "")


def padded(cells: list[str]) -> list[str]:
    return [cell.rjust(max(map(len, cells))) for cell in cells]


def grid(columns: list[list[str]], rows: int) -> str:
    lines = ["  ".join(row) for row in zip(*map(padded, columns), strict=False)]
    return "\n".join(lines + [f"… {rows:,} rows in all"] * (rows > MOST_ROWS))
