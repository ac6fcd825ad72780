"""A right answer that is put in another way loses no mark."""

import pytest

from exercises.kinds.base import Variant, WrongKey
from exercises.kinds.number import Number
from exercises.kinds.parts import Parts
from exercises.kinds.text import Text
from tests.exercises.kinds.examples import outcome

THOUSANDS = {"unit": "£", "scale": 1000, "tolerance": "0.05"}


@pytest.mark.parametrize("response", [["370000", "5"], ["370", "5000"], ["370", "£5,000"]])
def test_an_amount_written_out_in_a_blank_costs_only_that_blank(response):
    blanks = [
        {"name": name, "label": name, "answer": key, **THOUSANDS} for name, key in (("a", 370), ("b", 5))
    ]
    verdict = Parts(blanks=blanks).mark(Variant(), response)
    assert (verdict.status, verdict.score) == ("partial", 0.5)
    assert ["If you mean £" in remark.text for remark in verdict.remarks if not remark.right] == [True]


def test_the_free_refusal_of_an_amount_written_out_cannot_be_used_to_find_the_key():
    def refused(key):
        question = Number(answer=key, **THOUSANDS)
        return [outcome(question, [str(n)])[0] == "invalid" for n in range(1500, 100_000, 1000)]

    assert refused(101) == refused(377) == refused(999)
    assert set(refused(377)) == {True, False}


@pytest.mark.parametrize(
    "text", ["It is the intercept.", "it’s an intercept", "This is called the intercept"]
)
def test_a_word_may_be_given_in_a_short_sentence(text):
    assert outcome(Text(accept=["intercept"]), [text])[0] == "correct"
    assert outcome(Text(accept=["intercept"]), [text.replace("intercept", "slope")])[0] == "incorrect"


def test_other_digits_are_not_called_a_slip_of_spelling():
    assert (
        "very near"
        not in Text(accept=["array([1, 2, 0, 3])"]).mark(Variant(), ["array([1, 2, 3, 0])"]).reason
    )


def test_percentage_points_are_read_where_the_unit_is_per_cent():
    assert outcome(Number(answer=4, unit="%"), ["4 percentage points"])[0] == "correct"


@pytest.mark.parametrize(
    ("key", "typed", "is_near"),
    [
        ("overfitting", "not overfitting", False),
        ("supervised", "unsupervised", False),
        ("unsupervised", "supervised", False),
        ("supervised", "ssupervised", True),
    ],
)
def test_an_opposite_is_not_called_a_slip_of_spelling(key, typed, is_near):
    assert ("very near" in Text(accept=[key]).mark(Variant(), [typed]).reason) == is_near


@pytest.mark.parametrize(
    ("response", "diagnosis"),
    [(["70", "99"], "added"), (["50", "99"], None), (["30", "99"], None), (["90", "99"], None)],
    ids=["one begins so", "the first is right", "two begin so", "none begins so"],
)
def test_a_second_slip_does_not_hide_the_first(response, diagnosis):
    keys = {"added": (70, 2), "halved": (30, 2), "also-halved": (30, 4), "everyone": (50, 7)}
    mistakes = [WrongKey(id=id, message=id, credit=0.9, key={"a": a, "b": b}) for id, (a, b) in keys.items()]
    question = Parts(blanks=[{"name": name, "label": name} for name in "ab"])
    verdict = question.mark(Variant(key={"a": 50, "b": 2}, mistakes=mistakes), response)
    assert (verdict.diagnosis, verdict.score) == (diagnosis, 0.5 * (response[0] == "50"))
