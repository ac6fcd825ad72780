import numpy as np
import pytest
from hypothesis import given, settings

from grading.text import printable
from grading.values.codec import decode, encode
from grading.values.show import LONGEST, describe, show
from grading.values.types import Column, Opaque, Table
from tests.grading.values.strategies import seeded, values

TABLE = Table({"size": np.array([1.5, 20]), "town": np.array(["a", "b"], object)})


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (None, "None"),
        (1.5, "a single number"),
        ("1.5", "text"),
        ([1], "a list of 1 item"),
        (np.ones(2000), "an array of 2,000 values"),
        (np.ones((2, 3)), "an array of shape (2, 3)"),
        (Column(np.ones(2)), "a Series of 2 values"),
        (TABLE, "a DataFrame of 2 rows and 2 columns"),
        (Opaque("function"), "a function, and not the value that it works out"),
    ],
)
def test_a_value_is_described_in_a_students_words(value, words):
    assert describe(value) == words


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (20_200_000.0, "20200000"),
        (10**30, "1e+30"),
        ((np.float64(1.5), np.True_, np.array(2), None), "(1.5, True, 2, None)"),
        ({"a": [1]}, "{'a': [1]}"),
        (np.arange(1000), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, … 1,000 in all]"),
        (np.eye(2), "[1, 0]\n[0, 1]"),
        (np.array([[0.64, -3.14], [10, 1]]), "[0.64, -3.14]\n[  10,     1]"),
        (np.ones((0, 3)), "<an array of shape (0, 3)>"),
        (Column(np.array([1, 2]), ["a", "a"]), "{'a': 1, 'a': 2}"),
        (TABLE, "size  town\n 1.5   'a'\n  20   'b'"),
        (Table({None: np.array([1]), "x": np.array([2])}), "None  x\n   1  2"),
        (Table({}), "<a DataFrame of 0 rows and 0 columns>"),
    ],
)
def test_a_value_is_shown_plainly(value, text):
    assert show(value) == text


def test_a_table_that_is_cut_short_says_so():
    text = show(Table({place: np.zeros(100) for place in range(20)}))
    assert text.endswith("… 100 rows in all\n… 20 columns in all")


@pytest.mark.parametrize(
    "value", ["a" * 10**6, np.zeros((20, 20, 20, 20)), [["a" * 100] * 100] * 100], ids=describe
)
def test_a_large_value_is_shown_in_short(value):
    assert len(show(value)) <= LONGEST


@settings(seeded, max_examples=200)
@given(values)
def test_any_value_is_shown_and_described_in_text_that_is_safe_to_store(value):
    value = decode(encode(value))
    for text in (show(value), describe(value)):
        assert 0 < len(text) <= LONGEST
        assert text == printable(text)
