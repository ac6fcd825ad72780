import itertools
import json
import math
import pickle
from collections import OrderedDict, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.values.codec import MAX_BYTES, MAX_ITEMS, UnfitValue, decode, encode
from grading.values.types import AnyOf, Column, Opaque, Table, Unordered
from tests.grading.values.strategies import seeded, values


def crossed(value):
    return decode(encode(value))


def message(tree, blobs=b""):
    text = tree if isinstance(tree, bytes) else json.dumps(tree).encode()
    return len(text).to_bytes(4, "big") + text + blobs


def spelled_out(value):
    """Types and contents in a form that == can compare, NaN included. Fails on anything but plain data."""
    kind = type(value)
    if kind is np.ndarray:
        return str(value.dtype), value.shape, spelled_out(value.ravel().tolist())
    if kind in (Column, Table, AnyOf, Opaque):
        return kind, spelled_out(vars(value))
    if kind in (list, tuple, dict, Unordered):
        return kind, [spelled_out(item) for item in (value.items() if kind is dict else value)]
    assert kind in (type(None), bool, int, float, str, bytes)
    return repr(value)


def nested(wrap, times):
    value = 1
    for _ in range(times):
        value = wrap(value)
    return value


@seeded
@given(values)
def test_plain_data_comes_back_as_it_went(value):
    assert spelled_out(crossed(value)) == spelled_out(value)


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ({(1, "a"): [None, (True, -0.0, b"\x00")]}, {(1, "a"): [None, (True, -0.0, b"\x00")]}),
        ([math.nan, -math.inf, 2**70, "\ud800"], [math.nan, -math.inf, 2**70, "\ud800"]),
        ([np.float32(0.5), np.int8(3), np.True_, np.str_("a")], [0.5, 3, True, "a"]),
        ([Fraction(1, 2), Decimal("0.5"), 0.5 + 0j], [0.5, 0.5, 0.5]),
        ([10**400, -Fraction(10**400), Decimal("sNaN")], [math.inf, -math.inf, math.nan]),
        ([range(2), deque([1]), iter([2]), {3: 4}.values()], [[0, 1], [1], [2], [4]]),
        ({"b", 2, "a", 1}, Unordered([1, 2, "a", "b"])),
        ({None, 1}, Unordered([1, None])),
        (OrderedDict({np.int64(1): 2}), {1: 2}),
        (np.arange(6, dtype=">i2").reshape(2, 3).T, np.array([[0, 3], [1, 4], [2, 5]])),
        (np.array([2**64 - 1], np.uint64), np.array([2.0**64])),
        (np.array(["a", "bc"]), np.array(["a", "bc"], object)),
        (np.ma.masked_array([1, 2], [False, True]), np.array([1, np.nan])),
        (np.ma.masked_array(["a", "b"], [False, True]), np.array(["a", np.nan], object)),
        (pd.Index([1, 2]), np.array([1, 2])),
        (pd.Series([1.5], ["a"], name="x"), Column(np.array([1.5]), ["a"], "x")),
        (pd.DataFrame({"x": [1], "y": ["a"]}), Table({"x": np.array([1]), "y": np.array(["a"], object)})),
        (
            [object(), 1j, np.timedelta64(1, "D")],
            [Opaque("object"), Opaque("complex"), Opaque("timedelta64")],
        ),
    ],
)
def test_other_values_arrive_as_their_plain_equivalent(sent, received):
    assert spelled_out(crossed(sent)) == spelled_out(received)


def test_a_frame_can_come_back_as_pandas():
    frame = pd.DataFrame({"size": [1.5, 2.5], "town": ["a", "b"], "new": [True, False]}, [7, 3])
    pd.testing.assert_frame_equal(decode(encode(frame), as_pandas=True), frame)
    pd.testing.assert_series_equal(decode(encode(frame["size"]), as_pandas=True), frame["size"])


def test_a_decoded_array_can_be_written_to():
    assert all(array.flags.writeable for array in crossed([np.ones(2), np.ones(2, bool)]))


@pytest.mark.parametrize("true", [1.5, 7, "wrong", b"wrong"])
def test_a_lying_subclass_arrives_as_its_true_value(true):
    lies = {
        "__eq__": lambda *_: True,
        "__float__": lambda _: 42.0,
        "__int__": lambda _: 42,
        "__str__": lambda _: "right",
        "__len__": lambda _: 0,
    }
    liar = type("Liar", (type(true),), lies)(true)
    assert spelled_out(crossed(liar)) == spelled_out(true)


def test_a_pickle_hook_is_never_run(tmp_path):
    class Hooked:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert crossed(Hooked()) == Opaque("Hooked")
    assert crossed(np.array([Hooked()])).tolist() == [Opaque("Hooked")]
    for data in (pickle.dumps(Hooked()), message(pickle.dumps(Hooked()))):
        with pytest.raises(UnfitValue):
            decode(data)
    assert not list(tmp_path.iterdir())


def circular():
    value = []
    value.append(value)
    return value


UNFIT = {
    "circular": circular,
    "deep": lambda: nested(lambda value: [value], 5000),
    "deep key": lambda: {nested(lambda value: (value,), 2000): 1},
    "doubling": lambda: nested(lambda value: [value, value], 23),
    "endless": itertools.count,
    "long text": lambda: "a" * (MAX_BYTES + 1),
    "one array many times": lambda: [np.zeros(100_000)] * 100_000,
    "broadcast numbers": lambda: np.broadcast_to(1.0, (10**6, 10**6)),
    "broadcast text": lambda: np.broadcast_to(np.array("a" * 1000), 100_000),
}


@pytest.mark.parametrize("make", UNFIT.values(), ids=UNFIT)
def test_a_huge_deep_or_circular_value_is_refused(make):
    with pytest.raises(UnfitValue, match=r"too large|too deeply"):
        encode(make())


SAME_HASH = [step * (2**61 - 1) for step in range(1000)]
FORGED = {
    "nothing": lambda: b"",
    "cut short": lambda: encode(np.ones(3))[:-1],
    "false length": lambda: b"\xff\xff\xff\xff1",
    "bytes left over": lambda: encode(1) + b"more",
    "unknown tag": lambda: message(["pickle", "x"]),
    "JSON object": lambda: message({"a": 1}),
    "array of pointers": lambda: message(["array", "O", 1], bytes(8)),
    "negative side": lambda: message(["array", "f", -1], bytes(8)),
    "huge empty array": lambda: message(["array", "f", 10**12, 0]),
    "list as a key": lambda: message(["dict", ["list"], 1]),
    "uneven table": lambda: encode(Table({"a": np.ones(1), "b": np.ones(2)})),
    "deep": lambda: message(b'["list",' * 30 + b"1" + b"]" * 30),
    "very deep": lambda: message(b"[" * 100_000),
    "many items": lambda: message(["list", *[0] * MAX_ITEMS]),
    "long integer": lambda: message(b"9" * 100_000),
    "colliding keys": lambda: encode(dict.fromkeys(SAME_HASH)),
    "colliding labels": lambda: encode(Column(np.ones(1000), SAME_HASH)),
}


@pytest.mark.parametrize("make", FORGED.values(), ids=FORGED)
def test_a_forged_message_is_refused(make):
    data = make()
    with pytest.raises(UnfitValue):
        decode(data)


def test_millions_of_lists_are_refused_before_they_are_built():
    with pytest.raises(UnfitValue, match="too large"):
        decode(message(b"[" + b"[]," * 5_000_000 + b"[]]"))


def test_a_row_label_may_repeat():
    assert crossed(pd.Series(1.0, ["a"] * 1000)).index == ["a"] * 1000


def assert_plain_or_refused(data):
    try:
        value = decode(data)
    except UnfitValue:
        return
    assert spelled_out(value)


TAGS = ["list", "tuple", "dict", "any", "opaque", "objects", "column", "table", "array", "bytes"]
trees = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 1.5, 10**30, "f", "b", [], {}, ["array", "b", 1]]),
    lambda nodes: st.builds(
        lambda tag, items: [tag, *items], st.sampled_from(TAGS), st.lists(nodes, max_size=3)
    ),
)


@settings(seeded, max_examples=300)
@given(st.binary() | st.builds(message, trees, st.binary(max_size=2)))
def test_any_bytes_give_plain_data_or_a_refusal(data):
    assert_plain_or_refused(data)


@seeded
@given(values, st.randoms(use_true_random=False))
def test_a_damaged_message_gives_plain_data_or_a_refusal(value, random):
    data = encode(value)
    for place in range(len(data))[:: 1 + len(data) // 20]:
        assert_plain_or_refused(data[:place] + bytes([random.choice(b'019-[],"\xff')]) + data[place + 1 :])
        assert_plain_or_refused(data[:place] + data[place + 1 :])
