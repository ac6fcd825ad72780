"""Undo the differences that do not matter: the order of rows, the sign of a direction, the names of clusters.

Each function takes an answer that already has the expected shape, and returns its equivalent nearest to the
expected value.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from grading.values.shape import whole_array
from grading.values.types import Array, Column, Table

Aligner = Callable[[Any, Any], Any]


def is_uniform(items: tuple[Any, ...]) -> bool:
    return any(all(isinstance(item, kind) for item in items) for kind in (int | float, str))


def on_arrays(align: Callable[[Array, Array], Array]) -> Aligner:
    @wraps(align)
    def aligner(answer: Any, expected: Any) -> Any:
        match expected:
            case np.ndarray():
                return align(answer, expected)
            case Column():
                return Column(align(answer.values, expected.values), expected.index, expected.name)
            case Table() if len({values.dtype.kind == "O" for values in expected.columns.values()}) == 1:
                yours, right = (np.column_stack([*table.columns.values()]) for table in (answer, expected))
                return Table(dict(zip(expected.columns, align(yours, right).T, strict=True)), expected.index)
            case dict():
                return {key: aligner(answer[key], item) for key, item in expected.items()}
            case tuple() if is_uniform(expected):
                return tuple(align(whole_array(answer), whole_array(expected)).tolist())
            case tuple():
                return tuple(map(aligner, answer, expected))
            case int() | float():
                return align(np.array([answer]), np.array([expected])).item()
        return answer

    return aligner


def matching_rows(answer: list[Array], expected: list[Array]) -> Array:
    """For each expected row, the place of the answer's row that goes with it. Both are given as columns."""
    # Sorting column by column would let rounding noise reorder rows that tie in the first one. Along an
    # irrational direction, only rows that are equal tie.
    keys = np.zeros((2, len(expected[0])))
    for place, (yours, right) in enumerate(zip(answer, expected, strict=True)):
        both = np.stack([yours, right])
        if both.dtype.kind == "O":
            both = np.unique(both, return_inverse=True)[1].reshape(both.shape)
        with np.errstate(all="ignore"):
            keys += both / (np.abs(both[1].astype(float)).max() or 1.0) * (2 + np.sin(place + 1))
    return np.argsort(keys[0], kind="stable")[np.argsort(np.argsort(keys[1], kind="stable"))]


@on_arrays
def rows_in_order(answer: Array, expected: Array) -> Array:
    if not expected.size:
        return answer
    yours, right = (list(array.reshape(len(array), -1).T) for array in (answer, expected))
    return answer[matching_rows(yours, right)]


def in_order(answer: Any, expected: Any) -> Any:
    match expected:
        case Table() if len(expected):
            rows = matching_rows(list(answer.columns.values()), list(expected.columns.values()))
            return Table({name: values[rows] for name, values in answer.columns.items()}, expected.index)
        case dict():
            return {key: in_order(answer[key], item) for key, item in expected.items()}
        case tuple() if are_records(expected):
            yours, right = (list(map(whole_array, zip(*each, strict=True))) for each in (answer, expected))
            return tuple(answer[row] for row in matching_rows(yours, right))
    return rows_in_order(answer, expected)


def are_records(rows: tuple[Any, ...]) -> bool:
    """Whether these are rows of one layout, such as (name, score) pairs."""
    if not all(isinstance(row, tuple) and row for row in rows) or len(set(map(len, rows))) != 1:
        return False
    return all(map(is_uniform, zip(*rows, strict=True)))


def signed_along(axis: int) -> Aligner:
    @on_arrays
    def signed(answer: Array, expected: Array) -> Array:
        if expected.dtype.kind == "O":
            return answer
        with np.errstate(all="ignore"):
            agreement = (answer * expected.astype(float)).sum(axis=axis, keepdims=True)
        return np.where(agreement < 0, -answer.astype(float), answer)

    return signed


@on_arrays
def relabelled(answer: Array, expected: Array) -> Array:
    _, first_seen, groups = np.unique(answer.ravel(), return_index=True, return_inverse=True)
    labels = expected.ravel()[first_seen]
    if len(np.unique(labels)) < len(labels):
        return answer  # Two of the answer's groups would merge into one.
    return labels[groups].reshape(expected.shape)


ALIGNERS: dict[str, Aligner] = {
    "order": in_order,
    "sign": signed_along(-1),
    "column sign": signed_along(0),
    "labels": relabelled,
}
