"""Turn values into bytes and back, without pickle.

The bytes are a length, a JSON tree, and the raw contents of the tree's arrays in order. In the tree, a scalar
stands for itself and every other node is a list that starts with its tag. Whoever wrote the bytes is not
trusted: decoding gives bounded plain data or raises `UnfitValue`, and never runs anything.
"""

import json
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, MappingView, Set
from dataclasses import fields, is_dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from grading.values.types import AnyOf, Array, Column, Opaque, Table, Unordered

MAX_BYTES = 16_000_000
MAX_ITEMS = 500_000  # Python objects; the numbers in an array count as bytes only.
MAX_DEPTH = 24
MAX_DIMENSIONS = 8
MAX_SAME_HASH = 32
DTYPES = {"b": np.dtype(np.bool_), "i": np.dtype(np.int64), "f": np.dtype(np.float64)}
SCALARS = frozenset({type(None), bool, float, str})

TOO_LARGE = "it is too large"
TOO_DEEP = "it is nested too deeply, or contains itself"

write_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class UnfitValue(ValueError):
    """A value that cannot cross: too large, too deep, or not what `encode` writes."""


def encode(value: Any) -> bytes:
    encoder = Encoder()
    tree = write_json(encoder.node(value, 0)).encode()
    data = b"".join([len(tree).to_bytes(4, "big"), tree, *encoder.blobs])
    if len(data) > MAX_BYTES:
        raise UnfitValue(TOO_LARGE)
    return data


def decode(data: bytes, *, as_pandas: bool = False) -> Any:
    """With `as_pandas`, tables and columns come back as DataFrames and Series."""
    if len(data) > MAX_BYTES:
        raise UnfitValue(TOO_LARGE)
    end = 4 + int.from_bytes(data[:4], "big")
    # The JSON parser builds its whole tree before any item is counted, at some 70 bytes for each "[".
    if sum(data.count(mark, 4, end) for mark in b"[{,") > 4 * MAX_ITEMS:
        raise UnfitValue(TOO_LARGE)
    try:
        decoder = Decoder(data, end, as_pandas)
        value = decoder.value(json.loads(data[4:end].decode()), 0)
        if decoder.position != len(data):
            raise ValueError("not the length that it claims")
        return value
    except UnfitValue:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise UnfitValue("it could not be read") from error


class Budget:
    def __init__(self) -> None:
        self.items = 0

    def spend(self, depth: int) -> None:
        self.items += 1
        if depth > MAX_DEPTH:
            raise UnfitValue(TOO_DEEP)
        if self.items > MAX_ITEMS:
            raise UnfitValue(TOO_LARGE)


class Encoder(Budget):
    def __init__(self) -> None:
        super().__init__()
        self.blobs: list[bytes] = []
        self.size = 0

    def reserve(self, size: int) -> None:
        # Counted before anything is copied: one large array may be listed a million times.
        self.size += size
        if self.size > MAX_BYTES:
            raise UnfitValue(TOO_LARGE)

    def tagged(self, tag: str, items: Iterable[Any], depth: int) -> list[Any]:
        return [tag, *[self.node(item, depth + 1) for item in items]]

    def node(self, value: Any, depth: int) -> Any:
        self.spend(depth)
        # A subclass is read through its base's methods, so what it overrides counts for nothing.
        if isinstance(value, str):
            self.reserve(str.__len__(value))
            return value
        if type(value) in SCALARS:
            return value
        if isinstance(value, int):
            value = int.__int__(value)
            return value if value.bit_length() < 1000 else (math.inf if value > 0 else -math.inf)
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, bytes):
            value = bytes.__bytes__(value)
            self.reserve(len(value))
            self.blobs.append(value)
            return ["bytes", len(value)]
        if isinstance(value, tuple):
            return self.tagged("tuple", value, depth)
        if isinstance(value, list):
            return self.tagged("list", value, depth)
        if isinstance(value, np.ndarray):
            return self.array(value, depth)
        if isinstance(value, dict | Mapping):
            pairs = ((label(key), item) for key, item in value.items())
            return self.tagged("dict", (half for pair in pairs for half in pair), depth)
        return self.rarer(value, depth)

    def rarer(self, value: Any, depth: int) -> Any:
        value = from_pandas(value)
        match value:
            case Table():
                return self.tagged("table", (value.columns, value.index), depth)
            case Column():
                return self.tagged("column", (value.values, value.index, value.name), depth)
            case AnyOf():
                return self.tagged("any", value.answers, depth)
            case Opaque():
                return ["opaque", value.type_name]
            case np.timedelta64():  # NumPy counts it among the integers.
                return ["opaque", type(value).__name__]
            case np.bool_() | np.integer():
                return value.item()
            case Real() | Decimal():
                return float_of(value)
            case complex() | np.complexfloating() if value.imag == 0:
                return float(value.real)
            case MappingView() | Iterator() | range() | deque():
                return self.tagged("list", value, depth)  # type: ignore[arg-type]
            case Set():
                return self.tagged("set", in_fixed_order(value), depth)
        if is_dataclass(value) and not isinstance(value, type):  # In order, like a named tuple.
            return self.tagged("tuple", (getattr(value, field.name) for field in fields(value)), depth)
        if not isinstance(value, type | np.generic) and hasattr(value, "__array__"):
            return self.array(np.asarray(value), depth)
        return ["opaque", type(value).__name__]

    def array(self, array: Array, depth: int) -> list[Any]:
        if array.ndim > MAX_DIMENSIONS:
            raise UnfitValue(TOO_DEEP)
        self.reserve(array.size * (1 if array.dtype.kind == "b" else 8))
        if type(array) is not np.ndarray:
            hidden = getattr(array, "mask", False)  # What lies under a mask is no part of the answer.
            array = np.asarray(array)
            if np.any(hidden):
                array = np.where(
                    hidden, np.nan, array if array.dtype.kind in "biuf" else array.astype(object)
                )
        if array.dtype.kind == "u" and array.size and array.max() >= 2**63:
            array = array.astype(float)  # As int64 it would wrap round to negative numbers.
        kind = array.dtype.kind.replace("u", "i")
        if kind in DTYPES:
            self.blobs.append(array.astype(DTYPES[kind], copy=False).tobytes())
            return ["array", kind, *array.shape]
        if array.size > MAX_ITEMS or array.nbytes > 4 * MAX_BYTES:  # NumPy keeps four bytes a character.
            raise UnfitValue(TOO_LARGE)
        items = array.astype(str) if kind in "mM" else array
        return self.tagged("objects", (array.shape, items.ravel().tolist()), depth)


def float_of(number: Real | Decimal) -> float:
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf
    except ValueError:  # A signalling NaN.
        return math.nan


def in_fixed_order(items: Set[Any]) -> list[Any]:
    """A set's own order changes from run to run, and a mark must not."""
    try:
        return sorted(items, key=lambda item: (type(item) is str, item))
    except TypeError:
        return sorted(items, key=repr)


def label(key: Any, depth: int = 0) -> Any:
    """A dict key or a row label as something that is hashable on the other side too."""
    if depth > MAX_DEPTH:
        raise UnfitValue(TOO_DEEP)
    if isinstance(key, tuple):
        return tuple(label(part, depth + 1) for part in key)
    return key if key is None or isinstance(key, str | Real | np.bool_) else str(key)


def from_pandas(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(value, pandas.DataFrame | pandas.Series):
        return value
    if len(value) * 8 > MAX_BYTES:
        raise UnfitValue(TOO_LARGE)
    plain = isinstance(value.index, pandas.RangeIndex) and value.index.start == 0 and value.index.step == 1
    index = None if plain else [label(key) for key in value.index.tolist()]
    if isinstance(value, pandas.Series):
        return Column(value.to_numpy(), index, label(value.name))
    if not value.columns.is_unique:
        return Opaque("DataFrame with a column name used twice")
    return Table({name: column.to_numpy() for name, column in value.items()}, index)


class Decoder(Budget):
    def __init__(self, data: bytes, start: int, as_pandas: bool) -> None:
        super().__init__()
        self.data, self.position, self.as_pandas = data, start, as_pandas

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self.data) - self.position:
            raise ValueError("past the end")
        self.position += size
        return self.data[self.position - size : self.position]

    def value(self, node: Any, depth: int) -> Any:
        self.spend(depth)
        if type(node) in SCALARS or (type(node) is int and node.bit_length() < 1000):
            return node
        if type(node) is not list:
            raise ValueError("not a node")
        tag, *items = node
        if tag == "bytes":
            return self.take(*items)
        if tag == "array":
            kind, *shape = items
            if kind not in DTYPES:
                raise ValueError("unknown kind of array")
            raw = np.frombuffer(self.take(size_of(shape) * DTYPES[kind].itemsize), DTYPES[kind])
            return (raw.view(np.uint8) != 0 if kind == "b" else raw.copy()).reshape(shape)
        return self.container(tag, [self.value(item, depth + 1) for item in items])

    def container(self, tag: Any, items: list[Any]) -> Any:
        match tag, items:
            case "dict", _:
                check_labels(items[::2])
                return dict(zip(items[::2], items[1::2], strict=True))
            case "list", _:
                return items
            case "set", _:
                return Unordered(items)
            case "tuple", _:
                return tuple(items)
            case "any", _:
                return AnyOf(items)
            case "opaque", [str(name)]:
                return Opaque(name[:80])
            case "objects", [tuple(shape), list(flat)] if size_of(shape) == len(flat):
                return np.fromiter(flat, object, len(flat)).reshape(shape)
            case "column", [values, index, name] if lines_up([values], index):
                if self.as_pandas:
                    import pandas

                    return pandas.Series(values, index, name=name, copy=False)
                return Column(values, index, name)
            case "table", [dict(columns), index] if lines_up(list(columns.values()), index):
                if self.as_pandas:
                    import pandas

                    return pandas.DataFrame(columns, index)
                return Table(columns, index)
        raise ValueError("unknown node")


def size_of(shape: list[Any] | tuple[Any, ...]) -> int:
    if len(shape) > MAX_DIMENSIONS or not all(type(side) is int and side >= 0 for side in shape):
        raise ValueError("not a shape")
    # An empty array can claim any other side for free, and looping over that side would not be free.
    if math.prod(max(side, 1) for side in shape) > (MAX_BYTES if all(shape) else 1000):
        raise UnfitValue(TOO_LARGE)
    return int(math.prod(shape))


def check_labels(labels: list[Any]) -> None:
    """Labels are looked up in dicts, which take quadratic time over numbers chosen to share a hash."""
    by_hash: dict[int, list[Any]] = {}
    for key in labels:
        sharing = by_hash.setdefault(hash(key), [])
        if key not in sharing:
            sharing.append(key)
            if len(sharing) > MAX_SAME_HASH:
                raise ValueError("too many labels share a hash")


def lines_up(columns: list[Any], index: Any) -> bool:
    if not all(isinstance(column, np.ndarray) and column.ndim == 1 for column in columns):
        return False
    if index is not None:
        if type(index) is not list:
            return False
        check_labels(index)
        columns = [*columns, index]
    return len({len(column) for column in columns}) <= 1
