import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.values.codec import decode, encode
from grading.values.compare import Comparison, numbers_in
from grading.values.shape import Misfit, as_expected
from grading.values.symmetry import ALIGNERS
from grading.values.types import AnyOf
from tests.grading.values.strategies import seeded, values


def matches(answer, reference, scale=1.0, **options):
    """Both values cross the sandbox's wall first, as they do in grading."""
    comparison = Comparison(**options)
    target = as_expected(decode(encode(reference)), comparison.names)
    return comparison.matches(decode(encode(answer)), target, scale)


def in_every_container(numbers):
    array = np.array(numbers)
    scalars = [np.float64(number) for number in numbers]
    frames = [pd.Series(array), pd.DataFrame({"x": array})]
    return [tuple(numbers), list(numbers), array, array[:, None], array[None], scalars, *frames]


@pytest.mark.parametrize(("numbers", "mark"), [([1.5, -2.0], True), ([-2.0, 1.5], False)])
@pytest.mark.parametrize("reference", [(1.5, -2.0), [1.5, -2.0], np.array([1.5, -2]), pd.Series([1.5, -2])])
def test_the_container_makes_no_difference(reference, numbers, mark):
    assert {matches(answer, reference) for answer in in_every_container(numbers)} == {mark}


@pytest.mark.parametrize(("number", "mark"), [(2.0, True), (3.0, False)])
@pytest.mark.parametrize("reference", [2, 2.0, np.float64(2), np.array(2.0)])
def test_the_type_of_a_number_makes_no_difference(reference, number, mark):
    answers = [number, int(number), np.float32(number), np.array(number), *in_every_container([number])]
    assert {matches(answer, reference) for answer in answers} == {mark}


@pytest.mark.parametrize("freedom", ["", *ALIGNERS])
@pytest.mark.parametrize(
    "numbers", [[], [1.0], [1.0, 2.0, 2.0], [math.nan] * 2, [1.0, math.nan], [1.0, math.inf]]
)
def test_nan_infinity_and_the_wrong_length_never_match(numbers, freedom):
    for reference in ((1.0, 2.0), [1.0, 2.0], pd.Series([1.0, 2.0])):
        assert not any(matches(each, reference, up_to={"": freedom}) for each in in_every_container(numbers))


@pytest.mark.parametrize("answer", [None, "2", b"2", {}, len, [None], AnyOf([2.0, 3.0]), 10**400, math.nan])
def test_what_is_not_a_number_never_matches_one(answer):
    assert not matches(answer, 2.0)


@pytest.mark.parametrize("broken", [math.inf, math.nan])
def test_a_reference_or_scale_that_is_not_finite_accepts_nothing(broken):
    for answer in (5.0, broken):
        assert not matches(answer, broken)
        assert not matches([1.0, answer], [1.0, broken])
    assert not matches(5.0, 1.0, scale=broken)
    assert not matches([5.0, 5.0], [1.0, 1.0], scale=broken)


@pytest.mark.parametrize("true", [1.0, 1, "wrong"])
def test_an_object_that_claims_to_be_equal_gains_nothing(true):
    lies = dict.fromkeys(["__eq__", "__le__"], lambda *_: True) | {"__sub__": lambda *_: 0.0}
    for liar in (type("Liar", (type(true),), lies)(true), type("Liar", (), lies)()):
        assert not any(matches(liar, reference) for reference in (2.0, 2, "right"))


@pytest.mark.parametrize(
    ("answer", "reference", "options", "mark"),
    [
        (1000.09, 1000.0, {}, True),
        (1000.11, 1000.0, {}, False),
        (1.4, 1.0, {"absolute": 0.5}, True),
        (1e-6, 0.0, {"scale": 1e6}, True),
        (1e-6, 0.0, {}, False),
        ([0.005, 100, 100], [0.0, 100, 100], {}, True),
        ([1.1, 1, 1e9], [1.0, 1, 1e9], {}, False),
        (100_001, 100_000, {}, False),
        ([2**53 + 1, 0], [2**53, 0], {}, False),
        (np.array([2**64 - 1], np.uint64), [-1], {}, False),
        ([1.0, 0.0], [True, False], {}, True),
        (["a", "b"], np.array(["a", "b"]), {}, True),
        ("A", "a", {}, False),
        (5, AnyOf([3, 5]), {}, True),
        (4, AnyOf([3, 5]), {}, False),
        ({"b": 2, "w": 1}, (1.0, 2.0), {"names": ("w", "b")}, True),
    ],
)
def test_measurements_have_a_tolerance_and_other_values_do_not(answer, reference, options, mark):
    assert matches(answer, reference, **options) is mark


def frame(rows):
    return pd.DataFrame(rows, columns=["x", "y"])


AXES = [[0.6, 0.8], [-0.8, 0.6]]
ROW_FLIPPED = [[-0.6, -0.8], [-0.8, 0.6]]
COLUMN_FLIPPED = [[-0.6, 0.8], [0.8, 0.6]]


@pytest.mark.parametrize(
    ("freedom", "reference", "right", "wrong"),
    [
        ("order", [1, 2, 2], [2, 1, 2], [2, 1, 1]),
        ("order", (1.0, 2.0), (2, 1), (2, 2)),
        ("order", ["a", "b"], ["b", "a"], ["b", "b"]),
        ("order", ("a", "b"), ["b", "a"], ["b", "b"]),
        ("order", [[1.0, 2], [1, 3]], [[1 - 1e-9, 3], [1, 2]], [[2, 1], [3, 1]]),
        ("order", [("a", 1), ("b", 2)], [("b", 2), ("a", 1)], [("b", 1), ("a", 2)]),
        ("order", frame([("a", 1), ("b", 2)]), frame([("b", 2), ("a", 1)]), frame([("b", 1), ("a", 2)])),
        ("order", {"kept": [1, 2]}, {"kept": [2, 1]}, {"kept": [2, 2]}),
        ("sign", 2.0, -2.0, -3.0),
        ("sign", [0.6, 0.8], [-0.6, -0.8], [-0.6, 0.8]),
        ("sign", AXES, ROW_FLIPPED, COLUMN_FLIPPED),
        ("sign", frame(AXES), frame(ROW_FLIPPED), frame(COLUMN_FLIPPED)),
        ("column sign", AXES, COLUMN_FLIPPED, ROW_FLIPPED),
        ("labels", [0, 0, 1, 2], [7, 7, 0, 1], [7, 7, 0, 0]),
        ("labels", [0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 2, 3]),
        ("labels", pd.Series(["a", "b", "a"]), ["b", "a", "b"], ["b", "a", "a"]),
    ],
)
def test_a_declared_freedom_is_forgiven_and_nothing_else_is(freedom, reference, right, wrong):
    assert matches(right, reference, up_to={"": freedom})
    assert not matches(wrong, reference, up_to={"": freedom})
    assert not matches(right, reference)


def test_a_freedom_can_belong_to_one_output():
    options = {"names": ("axis", "variance"), "up_to": {"axis": "sign"}}
    assert matches(([-1, -2], 3), ([1.0, 2.0], 3.0), **options)
    assert not matches(([1, 2], -3), ([1.0, 2.0], 3.0), **options)


@seeded
@given(st.integers(0, 1000), st.integers(1, 60))
def test_shuffled_rows_match_despite_ties_and_rounding_noise(seed, count):
    random = np.random.default_rng(seed)
    rows = random.integers(0, 4, (count, 3)).astype(float)
    assert matches(random.permutation(rows) + random.normal(0, 1e-12, rows.shape), rows, up_to={"": "order"})


REFERENCES = [1.5, 2, True, "a", (), (1, 2), [], [1.5, 2], ["a", "b"], AXES, {"a": 1}, [("a", 1), ("b", 2)]]
REFERENCES += [pd.Series([1, 2], ["a", "b"]), pd.DataFrame({"a": [1, 2]}), frame([]), pd.DataFrame()]
comparisons = st.builds(
    Comparison,
    names=st.sampled_from([(), (), ("a",), ("a", "b")]),
    up_to=st.sampled_from([{}, *({"": freedom} for freedom in ALIGNERS)]),
)


@pytest.mark.filterwarnings("error")
@settings(seeded, max_examples=200)
@given(values, comparisons)
def test_any_value_gets_a_mark_against_any_reference(value, comparison):
    value = decode(encode(value))
    for reference in (value, *decode(encode(REFERENCES))):
        try:
            target = as_expected(reference, comparison.names)
        except Misfit:
            continue
        assert {type(comparison.matches(answer, target, 1.0)) for answer in (value, reference)} == {bool}


def test_every_number_in_a_value_is_found():
    value = decode(encode((1, {"a": np.array([[2.5], [3]])}, "text", frame([("a", 4)]))))
    assert numbers_in(value).tolist() == [1, 2.5, 3, 4]
