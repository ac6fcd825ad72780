import math
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from grading.values.codec import decode, encode
from grading.values.shape import Misfit, as_expected, conform
from grading.values.types import AnyOf, Column

PAIR = ("w", "b")
SERIES = pd.Series([1.0, 2.0], ["a", "b"])
FRAME = pd.DataFrame({"x": [1.0, 2.0], "y": [3.0, 4.0]})


def conformed(answer, reference, names=()):
    return conform(decode(encode(answer)), as_expected(decode(encode(reference)), names), names=names)


@pytest.mark.parametrize(
    "answer",
    [
        [1, 2],
        [(1, 2)],
        np.array([[1], [2]]),
        (np.array([1.0]), np.float64(2)),
        {"b": 2, "w": 1},
        pd.Series({"b": 2, "w": 1}),
        pd.DataFrame({"b": [2], "w": [1]}),
    ],
)
def test_named_outputs_come_out_as_a_tuple_of_plain_numbers(answer):
    result = conformed(answer, (0.5, 0.5), PAIR)
    assert result == (1, 2)
    assert {type(item) for item in result} <= {int, float}


def test_an_array_takes_the_expected_shape():
    assert conformed([1, 2, 3], np.zeros((3, 1))).tolist() == [[1], [2], [3]]


@pytest.mark.parametrize("answer", [pd.Series({"b": 6, "a": 5}), {"b": 6, "a": 5}, pd.Series([5, 6]), [5, 6]])
def test_rows_go_by_label_if_they_have_labels_and_otherwise_by_position(answer):
    assert conformed(answer, SERIES).values.tolist() == [5, 6]


@pytest.mark.parametrize("answer", [FRAME[["y", "x"]], FRAME[::-1], FRAME.to_numpy(), FRAME.to_dict("list")])
def test_a_table_comes_out_in_the_expected_order(answer):
    columns = conformed(answer, FRAME).columns
    assert [(name, values.tolist()) for name, values in columns.items()] == [("x", [1, 2]), ("y", [3, 4])]


@pytest.mark.parametrize(
    ("answer", "reference", "names", "message"),
    [
        (None, 1.0, (), "The result should be a single number, but it is None."),
        ("1", 1.0, (), "should hold numbers, not text."),
        (1, "a", (), "should hold text, not numbers."),
        (1.0, (1.0, 2.0), PAIR, "should be 2 values, (w, b), but it is a single number."),
        ((1.0, math.nan), (1.0, 2.0), PAIR, "`b` holds NaN"),
        ([1.0, math.inf], [1.0, 2.0], (), "holds an infinity"),
        ([], [1.0, 2.0], (), "should be 2 numbers, but it is a list of 0 items."),
        ([[1, 2], [3]], np.ones((2, 2)), (), "should be an array of shape (2, 2)"),
        (np.ones((3, 2)), np.ones((2, 3)), (), "but it is an array of shape (3, 2)."),
        ({"a": 1}, {"a": 1, "b": 2}, (), "lacks the key 'b'."),
        (FRAME.assign(z=1), FRAME, (), "has the column 'z', which was not asked for."),
        (pd.Series({"a": 1, "c": 2}), SERIES, (), "lacks the row 'b'."),
    ],
)
def test_a_misfit_is_explained(answer, reference, names, message):
    with pytest.raises(Misfit, match=re.escape(message)):
        conformed(answer, reference, names)


@pytest.mark.parametrize(
    "reference",
    [None, len, [1, None], pd.Series([1, "a"]), AnyOf([]), (1, AnyOf([2, 3])), AnyOf([AnyOf([1])])],
)
def test_a_reference_that_cannot_be_compared_is_refused(reference):
    with pytest.raises(Misfit):
        as_expected(decode(encode(reference)))


def test_numpy_text_is_text_even_if_it_never_crossed_the_wall():
    assert conform(np.array(["b", "c"]), as_expected(np.array(["a", "b"]))).tolist() == ["b", "c"]


@pytest.mark.parametrize("reference", [(1.0, 2.0), {"a": 1.0}, Column(np.ones(1), ["a"])])
def test_a_long_series_is_refused_without_being_unpacked(reference):
    answer = Column(np.zeros(1_000_000, bool))
    tracemalloc.start()
    try:
        with pytest.raises(Misfit):
            conform(answer, reference)
        assert tracemalloc.get_traced_memory()[1] < 10 * answer.values.nbytes
    finally:
        tracemalloc.stop()
