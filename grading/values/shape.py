"""Give an answer the shape of the expected value, whatever container the student chose.

A tuple, list, array, Series, column vector or NumPy scalar with the right numbers is right. What comes out of
`conform` has exactly the expected structure and only finite numbers, so comparisons and authors' checks need
no defences of their own.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from grading.text import counted
from grading.values.show import describe, show
from grading.values.types import AnyOf, Array, Column, Table

WHOLE = "The result"


class Misfit(Exception):
    """The answer is of another type or shape. The message is for the student."""


def as_expected(value: Any, names: Sequence[str] = ()) -> Any:
    """A reference's value in the form that answers are conformed to. `names` are those of its outputs."""
    if isinstance(value, AnyOf) and value.answers:
        return AnyOf([one_expected(answer, names) for answer in value.answers])
    return one_expected(value, names)


def one_expected(value: Any, names: Sequence[str] = ()) -> Any:
    if len(names) > 1:
        return tuple(one_expected(item) for item in items_of(value, len(names), WHOLE, names))
    match value:
        case AnyOf():
            raise Misfit("A choice of answers must stand for the whole result, and hold at least one.")
        case tuple():
            return tuple(one_expected(item) for item in value)
        case dict():
            return {key: one_expected(item) for key, item in value.items()}
        case list() | np.ndarray():
            array = as_array(value)
            if array is None:
                return tuple(one_expected(item) for item in np.atleast_1d(objects(value)))
            return array.item() if array.ndim == 0 else array
        case Column():
            return Column(whole_array(value.values), value.index, value.name)
        case Table():
            return Table({name: whole_array(values) for name, values in value.columns.items()}, value.index)
        case bool() | int() | float() | str():
            return value
    raise Misfit(f"{WHOLE} is {describe(value)}, which cannot be compared.")


def objects(value: list[Any] | Array) -> Array:
    return np.fromiter(value, object, len(value)) if isinstance(value, list) else value


def whole_array(values: Array | tuple[Any, ...]) -> Array:
    array = as_array(values)
    if array is None:
        raise Misfit(f"{WHOLE} has a column that is neither all numbers nor all text.")
    return array


def conform(answer: Any, expected: Any, where: str = WHOLE, names: Sequence[str] = ()) -> Any:
    match expected:
        case tuple():
            items = items_of(answer, len(expected), where, names)
            labels = [f"`{name}`" for name in names] if len(names) == len(items) else None
            labels = labels or [f"Item {place} of {lower(where)}" for place in range(1, len(items) + 1)]
            return tuple(map(conform, items, expected, labels))
        case dict():
            found = entries_of(answer, list(expected), where, "key")
            return {
                key: conform(found[key], item, f"The entry {show(key)}") for key, item in expected.items()
            }
        case Table():
            return conform_table(answer, expected, where)
        case Column():
            return Column(conform_column(answer, expected, where), expected.index, expected.name)
        case np.ndarray() if isinstance(answer, dict) and by_position(answer, len(expected)):
            return conform_array([answer[row] for row in range(len(expected))], expected, where)
        case np.ndarray():
            return conform_array(answer, expected, where)
        case float() if type(answer) is float and math.isfinite(answer):
            return answer
    if isinstance(answer, dict) and list(answer) == list(names) and len(names) == 1:
        answer = answer[names[0]]
    return conform_array(
        answer, np.asarray(float(expected) if type(expected) is int else expected), where
    ).item()


def by_position(answer: dict[Any, Any], rows: int) -> bool:
    """Such as `series.to_dict()`."""
    return len(answer) == rows and all(row in answer for row in range(rows))


def lower(where: str) -> str:
    return where[0].lower() + where[1:]


def items_of(answer: Any, count: int, where: str, names: Sequence[str]) -> list[Any]:
    named = mapping_of(answer, count)
    if named and names and set(named) == set(names):
        return [named[name] for name in names]
    items = answer
    if isinstance(answer, Column | Table):
        items = as_array(answer)
    while isinstance(items, list | tuple) or (isinstance(items, np.ndarray) and items.ndim):
        if len(items) == count:
            return [item.item() if isinstance(item, np.generic) else item for item in items]
        if len(items) != 1:
            break
        items = items[0]  # A row vector, or a pair inside a list.
    wanted = counted(count, "value") + (f", ({', '.join(names)})" if len(names) == count else "")
    is_one = isinstance(answer, int | float)
    advice = " Check what follows `return`: it needs each of them, with commas between." * is_one
    raise Misfit(f"{where} should be {wanted}, but it is {describe(answer)}.{advice}")


def mapping_of(answer: Any, wanted: int) -> dict[Any, Any] | None:
    match answer:
        case dict():
            return answer
        case Column(index=None) if len(answer.values) > wanted:
            return None  # It cannot fit, and a dict of millions of rows would take gigabytes.
        case Column() if len(set(answer.labels)) == len(answer.values):
            return dict(zip(answer.labels, answer.values.tolist(), strict=True))
        case Table():
            return {name: Column(values, answer.index) for name, values in answer.columns.items()}
    return None


def entries_of(answer: Any, keys: list[Any], where: str, noun: str) -> dict[Any, Any]:
    found = mapping_of(answer, len(keys))
    if found is None:
        raise Misfit(f"{where} should have the {noun}s {show(keys)}, but it is {describe(answer)}.")
    if missing := [key for key in keys if key not in found]:
        raise Misfit(f"{where} lacks the {noun} {show(missing[0])}.")
    if len(found) > len(keys):
        wanted = set(keys)
        extra = next(key for key in found if key not in wanted)
        raise Misfit(f"{where} has the {noun} {show(extra)}, which was not asked for.")
    return found


def conform_table(answer: Any, expected: Table, where: str) -> Table:
    if not isinstance(answer, dict | Table):
        rows = as_array(answer)
        shape = (len(expected), len(expected.columns))
        if rows is None or rows.shape not in (shape, shape[:1] if shape[1] == 1 else None):
            raise Misfit(f"{where} should be {describe(expected)}, but it is {describe(answer)}.")
        columns = [answer] if isinstance(answer, Column) else rows.reshape(shape).T
        answer = dict(zip(expected.columns, columns, strict=True))
    found = entries_of(answer, list(expected.columns), where, "column")
    conformed = {
        name: conform_column(found[name], Column(values, expected.index), f"The column {show(name)}")
        for name, values in expected.columns.items()
    }
    return Table(conformed, expected.index)


def conform_column(answer: Any, expected: Column, where: str) -> Array:
    """Rows go by label where the answer has labels of its own, and otherwise by position."""
    if isinstance(answer, Table) and len(answer.columns) == 1:
        answer = Column(next(iter(answer.columns.values())), answer.index)
    labelled = isinstance(answer, dict) or (isinstance(answer, Column) and answer.index != expected.index)
    if labelled and (found := mapping_of(answer, len(expected.values))) is not None:
        labels = expected.labels
        same_labels = len(found) == len(labels) and found.keys() == set(labels)
        if same_labels or isinstance(answer, dict) or None not in (answer.index, expected.index):
            found = entries_of(found, labels, where, "row")
            answer = [found[label] for label in labels]
    return conform_array(answer, expected.values, where)


def conform_array(answer: Any, expected: Array, where: str) -> Array:
    array = as_array(answer)
    is_text = expected.dtype.kind in "OU"
    if array is None or long_sides(array) != long_sides(expected):
        noun = "string" if is_text else "number"
        wanted = counted(expected.size, noun) + " here" * (expected.size == 1)
        wanted = wanted if expected.ndim else f"a single {noun}"
        wanted = describe(expected) if len(long_sides(expected)) > 1 else wanted
        advice = "" if array is None or is_text else shape_advice(answer, array, expected)
        raise Misfit(f"{where} should be {wanted}, but it is {describe(answer)}. {advice}".strip())
    if array.size and (array.dtype.kind == "O") != is_text:
        if is_text:
            raise Misfit(f"{where} should hold text, not numbers.")
        raise Misfit(f"{where} should hold numbers, not text. Leave out quotes, `str` and any unit.")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        if np.isnan(array).any():
            causes = "0 / 0, a mean of nothing, or a value that kept growing"
            raise Misfit(f"{where} holds NaN (not a number). Look for {causes}.")
        raise Misfit(f"{where} holds an infinity. Look for a division by zero, or a value that kept growing.")
    return array.reshape(expected.shape)


def shape_advice(answer: Any, array: Array, expected: Array) -> str:
    if isinstance(answer, tuple) and not expected.ndim:
        return "A comma makes several values, so write a large number without any."
    if len(long_sides(array)) > len(long_sides(expected)) and not isinstance(answer, Table):
        return (
            ""
            if expected.size == expected.ndim == 1
            else "Is a `.sum()` or a `.mean()` missing, or misplaced?"
        )
    if array.ndim == expected.ndim == 1 and abs(array.size - expected.size) == 1 and expected.size > 1:
        return "Is a slice or a `range` one out? Each stops just before its end."
    return ""


def long_sides(array: Array) -> list[int]:
    return [side for side in array.shape if side != 1]


def as_array(value: Any) -> Array | None:
    """The value as an array of numbers, or of strings (as objects), or None if it is neither."""
    match value:
        case bool() | float():
            return np.asarray(value)
        case int():
            return np.asarray(value if abs(value) < 2**63 else float(value))
        case str():
            # As objects, because NumPy would pad every string to the length of the longest.
            return np.asarray(value, object)
        case Column():
            return as_array(value.values)
        case Table():
            columns = as_array(list(value.columns.values()))
            return None if columns is None else columns.T
        case np.ndarray() if value.dtype.kind == "O":
            flat = as_array(value.ravel().tolist())
            return flat.reshape(value.shape) if flat is not None and flat.size == value.size else None
        case np.ndarray():
            return value.astype(object) if value.dtype.kind == "U" else value
        case list() | tuple():
            return stacked(value)
    return None


def stacked(items: Sequence[Any]) -> Array | None:
    types = set(map(type, items))
    if types == {str}:
        return np.fromiter(items, object, len(items))
    if types <= {bool, int, float}:
        numbers = np.array(items)
        return numbers if numbers.dtype.kind in "bif" else numbers.astype(float)
    rows = []
    for item in items:
        row = as_array(item)
        if row is None:
            return None
        rows.append(row.squeeze())
    if len({(row.shape, row.dtype.kind == "O") for row in rows}) > 1:
        return None
    return np.stack(rows)
