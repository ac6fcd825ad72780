"""Typed numbers, as the number and parts kinds mark them."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.kinds.base import Variant, WrongKey
from exercises.kinds.number import Number
from exercises.kinds.parts import Parts
from tests.exercises.kinds.examples import NUMBER, PARTS, outcome, question

seeded = settings(derandomize=True, deadline=None)


def status(kind, text, mark="."):
    return outcome(kind, [text], mark=mark)[0]


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        (-3.5, ["\u22123.5", "\uff0d3.5", "\ufe633.5"]),
        (5.333, ["5.333\u202c"]),
        (78.53981634, ["78.539 816 34", "78.539\u202f816\u202f34"]),
        (0.75, ["0,75"]),
        (0.823, [".823"]),
        (1e10, ["1 e10"]),
    ],
)
def test_look_alikes_grouping_and_odd_forms_earn_full_marks(key, texts):
    single = Number(answer=key, tolerance="0")
    several = Parts(blanks=[{"name": name, "label": name, "answer": key, "tolerance": "0"} for name in "ab"])
    for text in texts:
        assert status(single, text) == outcome(several, [text, text])[0] == "correct", text


def test_an_ambiguous_number_goes_by_the_students_locale_and_the_echo_says_how():
    kind = Number(answer=1234)
    assert [status(kind, "1,234", mark) for mark in ".,"] == ["correct", "incorrect"]
    assert [kind.echo(0, "1,234", mark) for mark in ".,"] == ["Read as 1234", "Read as 1.2340"]


def test_the_echo_groups_digits_and_explains_what_it_cannot_read():
    assert Number(answer=1).echo(0, "535411", ".") == "Read as 535\u202f411"
    assert "not part of a number" in PARTS.echo(1, "ten", ".")
    assert [PARTS.echo(0, " ", "."), PARTS.echo(3, "1", "."), PARTS.echo(-9, "1", ".")] == ["", "", ""]


@pytest.mark.parametrize(
    ("rule", "shown", "inside", "outside"),
    [
        ({"answer": 0.3, "tolerance": "0.1"}, "within 0.1 of", ["0.2", "0.4"], ["0.1999", "0.4001"]),
        ({"answer": 0.1 + 0.2, "tolerance": "0"}, "exact", ["0.3"], ["0.3000001"]),
        ({"answer": -200, "tolerance": "1%"}, "within 1% of", ["-198", "-202"], ["-197.99", "200"]),
        ({"answer": 200, "tolerance": "1％"}, "within 1% of", ["198"], ["197.99"]),
        ({"answer": 1000}, "within 0.1% of", ["999", "1001"], ["998.9"]),
        ({"answer": 1.0001, "figures": 5}, "5 significant", ["1.0001", "1.00012"], ["1.000", "1.0002"]),
        ({"answer": 9.996, "figures": 3}, "3 significant", ["10.0", "9.996"], ["9.99"]),
        ({"answer": 1e-17}, "within 0.1% of", ["0"], ["0.001"]),
    ],
)
def test_the_rule_shown_is_the_rule_used(rule, shown, inside, outside):
    kind = Number(**rule)
    assert shown in kind.form(Variant(), [])["blanks"][0]["rule"]
    assert {status(kind, text) for text in inside} == {"correct"}
    assert {status(kind, text) for text in outside} == {"incorrect"}


@seeded
@given(st.integers(-(10**6), 10**6), st.integers(0, 1000), st.integers(0, 4), st.sampled_from([1, -1]))
def test_the_edge_of_the_tolerance_is_in_and_one_digit_beyond_is_out(key, leeway, places, side):
    step = Decimal(10) ** -places
    kind = Number(answer=float(key * step), tolerance=f"{leeway * step:f}")
    edge = (key + side * leeway) * step
    assert status(kind, f"{edge:f}") == "correct"
    assert status(kind, f"{edge + side * step / 10:f}") == "incorrect"


@seeded
@given(st.floats(1e-4, 1e9), st.integers(1, 8))
def test_a_key_rounded_to_its_figures_is_right(key, figures):
    assert status(Number(answer=key, figures=figures), f"{key:.{figures - 1}e}") == "correct"


@pytest.mark.parametrize("count", [3, 6, 7, 10])
def test_equal_parts_add_up_to_exactly_full_marks(count):
    kind = Parts(blanks=[{"name": f"b{n}", "label": "Blank", "answer": 1} for n in range(count)])
    assert outcome(kind, ["1"] * count) == ("correct", 1, None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("-281", "wrong sign"),
        ("0.281", "factor of 1,000"),
        ("281000", "If you mean £281 thousand"),
        ("282", "close"),
        ("5", "too low"),
        ("900", "too high"),
    ],
)
def test_a_miss_with_no_name_still_gets_a_reason(text, reason):
    assert reason in NUMBER.mark(Variant(), [text]).reason


def test_a_slip_that_is_carried_forward_is_charged_once_and_says_so():
    remarks = PARTS.mark(Variant(), ["280", "20", "400"]).remarks
    assert [remark.right for remark in remarks] == [False, True, True]
    assert "follows from your earlier answers" in remarks[1].text


@pytest.mark.parametrize(
    ("response", "rights"),
    [
        (["0", "220", "220"], [False, False, False]),  # A flat line needs no arithmetic.
        (["220 / 60", "0", "322.67"], [False, False, True]),
        (["3.667", "0", "322.7"], [False, False, True]),  # What follows is −0.02, which 0 is near enough.
        (["3", "40", "304"], [False, True, True]),
        (["3.5", "0", "308"], [True, False, True]),
    ],
)
def test_a_zero_that_leaves_nothing_to_work_out_carries_no_marks(response, rights):
    blanks = [
        {"name": "w", "label": "w", "answer": 3.5},
        {"name": "b", "label": "b", "answer": 10, "tolerance": "0.05", "follows": "low - w * small"},
        {"name": "y", "label": "y", "answer": 318, "follows": "w * yours + b"},
    ]
    verdict = Parts(blanks=blanks).mark(Variant(values={"low": 220, "small": 60, "yours": 88}), response)
    assert [remark.right for remark in verdict.remarks] == rights
    assert verdict.score == pytest.approx(sum(rights) / 3)


def test_copying_the_actual_value_earns_no_marks_for_a_residual_of_zero():
    verdict = PARTS.mark(Variant(), ["300", "0", "0"])
    assert verdict.score == 0
    assert "nothing to work out" in verdict.remarks[1].text


def test_a_slip_that_cannot_be_carried_forward_is_merely_wrong():
    blanks = [
        {"name": "a", "label": "A", "answer": 2},
        {"name": "b", "label": "B", "answer": 5, "follows": "x / a"},
    ]
    assert outcome(Parts(blanks=blanks), ["0", "0"], Variant(values={"x": 10})) == ("incorrect", 0, None)


@pytest.mark.parametrize(
    ("credit", "response", "score"),
    [(0.75, ["1000", "-2000"], 0.75), (0.25, ["1000", "-2000"], 0.5), (0.75, ["1000", "-2003"], 0.5)],
)
def test_a_mistakes_credit_is_the_least_that_its_blanks_earn(credit, response, score):
    kind = Parts(blanks=[{"name": name, "label": name} for name in "ab"])
    mistake = WrongKey(id="sign", message="Sign.", credit=credit, key={"a": 1000, "b": -2000})
    variant = Variant(key={"a": 1000, "b": 2000}, mistakes=[mistake])
    assert outcome(kind, response, variant) == ("partial", score, "sign")


def test_an_authors_numbers_are_read_in_the_questions_unit():
    share = question(
        "kind: number\nunit: '%'\nanswer: 80%\nmistakes: [{id: strict, answer: 60%, message: So.}]"
    )
    assert (share.answer, share.mistakes[0].answer) == (80, 60)
    assert question("kind: number\nunit: £\nscale: 1000\nanswer: £280k").answer == 280


@pytest.mark.parametrize(
    ("key", "tolerance", "words"),
    [(211 / 6, "0.05", "35.17"), (1 / 3, "0.001", "0.3333"), (0.0625, "0", "0.0625")],
)
def test_the_key_is_shown_without_needless_decimals(key, tolerance, words):
    assert Number(answer=key, tolerance=tolerance).key_in_words(Variant()) == words
