from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.typed_numbers import Unit, Unreadable, read_number, write_number

THOUSANDS = Unit("$", 1000)
NAIRA = Unit("₦")
PER_CENT = Unit("%")
AREA = Unit("m²")
UNITS = [
    Unit(),
    THOUSANDS,
    NAIRA,
    PER_CENT,
    AREA,
    Unit("m"),
    Unit("years"),
    Unit("", 10**6),
    Unit("£", 10**5),
]

seeded = settings(derandomize=True, deadline=None)
either_locale = pytest.mark.parametrize("mark", [".", ","])


def cases(table):
    return [(text, Fraction(value)) for value, texts in table.items() for text in texts]


@either_locale
@pytest.mark.parametrize(
    ("text", "value"),
    cases(
        {
            "-3.5": ["\u22123.5", "\uff0d3.5", "\ufe633.5", "–3.5", "- 3.5", "－３．５", "-٣٫٥"],
            "5.3333": ["5.3333\u202c", "\ufeff5.3333", "5.33\u200b33", "\xa05.3333\n"],
            "78.53981634": ["78.539 816 34", "78.539\u202f816\u202f34", "78,539\u2009816\u200934"],
            "377": ["377", " 377 ", "+377", "377.0", "377,0", "377.", "377.0.", "3.77e2", "3,77E+2"],
            "3770": ["3.77×10^3", "3.77 x 10³", "3,77·10^3", "3.77*10**3", "3.770e3", "3,770×10^3"],
            "12": ["=12", "≈ 12", "~12", "y = 12", "ŷ ≈ 12", "w₁=12", "f(500) = 12"],
            "0.75": ["0,75", "0,750", "0.750", ".75", ",75", "3/4", "¾", "75%", "7.5e−1", "75×10⁻²"],
            "2020000": ["2,020,000", "2.020.000", "2 020 000", "2'020'000", "2’020’000", "20,20,000"],
            "2500000": ["2.5m", "2,5 M", "2.5 million", "2500k", "2500 K", "0.0025bn", "2½ million"],
            "1234.5": ["1.234,5", "1,234.5", "1 234,5", "1'234.5"],
            "1234.567": ["1234,567", "1234.567"],
            "377383": ["377 383"],
            "1e10": ["1 e10", "1e 10", "1.e10"],
        }
    ),
)
def test_a_clear_number_reads_the_same_in_every_locale(text, value, mark):
    assert read_number(text, decimal_mark=mark) == value


def test_a_missing_leading_zero_is_no_obstacle():
    assert read_number(".823") == read_number(".823", decimal_mark=",") == Fraction("0.823")


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [("1,234", ".", "1234"), ("1,234", ",", "1.234"), ("1.234", ".", "1.234"), ("1.234", ",", "1234")],
)
def test_only_an_ambiguous_number_goes_by_the_locale(text, mark, value):
    assert read_number(text, decimal_mark=mark) == Fraction(value)


def test_another_number_in_the_calculation_outweighs_the_locale():
    assert read_number("1.234 + 0.5", decimal_mark=",") == Fraction("1.734")


@pytest.mark.parametrize(
    ("text", "value"),
    cases(
        {
            "2020000": ["4000*500+20000", "4,000 × 500 + 20,000", "20k + 4k x 500"],
            "0.8": ["8/10", "8 ÷ 10", "1 - 0.1 - 0.1", "16/2/10", "2 * [0.1 + (0.3)]"],
            "4": ["2²", "(-2)^2", "16^0.5", "50% * 8", "1 - -3"],
            "-4": ["-2^2", "−2²"],
            "512": ["2^3^2"],
            "0.5": ["½", "2^-1", "2⁻¹"],
            "-1.5": ["-1½", "−1 ½"],
            "100000": ["10^2 thousand"],
        }
    ),
)
def test_arithmetic_is_exact_and_follows_the_usual_precedence(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("unit", "value", "texts"),
    [
        (THOUSANDS, 377, ["377", "$377", "$377k", "377k", "377 thousand", "$377,000", "$377000", "$0.377m"]),
        (THOUSANDS, 377, ["377$", "377k$", "USD 377", "US$377K", "377,000 dollars", "$400k - $23k"]),
        (THOUSANDS, 377000, ["377000", "377,000"]),
        (THOUSANDS, 9999, ["$9999"]),
        (THOUSANDS, 10, ["$10000"]),
        (THOUSANDS, -377, ["-$377", "$-377", "−$377,000"]),
        (NAIRA, 2020000, ["₦2,020,000", "N2,020,000", "NGN 2.02m", "2020000 Naira", "₦4000*500 + ₦20000"]),
        (Unit("£"), 5, ["£5", "5 GBP", "5 pounds", "￡５"]),
        (PER_CENT, 80, ["80", "80%", "80.00 %", "80 per cent", "80 percent.", "%80", "8/10 × 100%"]),
        (AREA, 50, ["50 m²", "50m2", "50 m^2", "50㎡", "50 square metres"]),
        (Unit("m"), 5, ["5m", "5 m"]),
        (Unit("years"), 1, ["1 year", "1 Years"]),
    ],
)
def test_the_answer_is_given_in_the_questions_unit(unit, value, texts):
    assert {text: read_number(text, unit) for text in texts} == dict.fromkeys(texts, value)


@pytest.mark.parametrize(
    ("text", "unit"),
    [("£377", THOUSANDS), ("377%", THOUSANDS), ("$5", NAIRA), ("5 km", Unit("m")), ("50 m", AREA)],
)
def test_another_unit_is_refused_and_the_right_one_is_shown(text, unit):
    with pytest.raises(Unreadable, match="this question's unit") as refusal:
        read_number(text, unit)
    assert write_number(12.5, unit) in str(refusal.value)


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("no number", ["", "  ", "\u200b", "=", "y =", "."]),
        ("not part of a number", ["about right", "nan", "inf", "377 or 383", "$5", "5 ± 1", "2₂", "①", "1e"]),
        ("not part of a number", ["3·5", "5\x00", "\ud800", "__import__('os')"]),
        ("the result alone", ["1 = 2"]),
        ("not grouped", ["377 38", "377, 383", "3,77,3", "1.2.3", "1,234 567,8.9", "1 1/2", "0 750"]),
        ("not one number", ["377\n383", "1 +", "(1", "1)", "()", "2(3)", "2²3", "k", "5k k"]),
        ("divides by zero", ["1/0", "0^-1", "1/(2-2)"]),
        ("root of a negative", ["(-4)^0.5"]),
        ("too large", ["9^9^9^9", "1e999999999", "1e-99999", "1e400", "(1e400)^0.5", "1e2000*1e2000"]),
        ("too deeply", ["(" * 50 + "1" + ")" * 50, "-" * 100 + "1", "1^" * 90 + "1"]),
        ("too long", ["1" * 201]),
    ],
)
def test_an_unreadable_text_is_refused_with_its_cause(cause, texts):
    for text in texts:
        with pytest.raises(Unreadable, match=cause):
            read_number(text)


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (377, THOUSANDS, "$377 thousand"),
        (-3.77, Unit("$", 100_000), "−$377 thousand"),
        (2020000, NAIRA, "₦2,020,000"),
        (80, PER_CENT, "80%"),
        (50, AREA, "50 m²"),
        (-3.2, Unit(), "−3.2"),
        (-0.0, Unit(), "0"),
        (Fraction(2, 3), Unit(), "0.6666666667"),
        (1234, Unit(), "1234"),
        (535411, NAIRA, "₦535\u202f411"),
        (-10000, Unit(), "−10\u202f000"),
        (1.234, Unit(), "1.2340"),
        (1.5e20, Unit(), "1.5e20"),
        (1.5e-9, Unit(), "1.5e-9"),
    ],
)
def test_the_echo_says_how_the_number_was_read(value, unit, text):
    assert write_number(value, unit) == text


@seeded
@given(st.integers(-(10**10), 10**10), st.integers(-20, 20), st.sampled_from(UNITS), st.sampled_from(".,"))
def test_the_echo_reads_back_in_every_locale(digits, exponent, unit, mark):
    value = digits * Fraction(10) ** exponent
    assert read_number(write_number(value, unit), unit, mark) == value


@seeded
@given(
    st.integers(0, 10**15),
    st.text("0123456789", max_size=6),
    st.sampled_from([",.", ".,", " .", " ,", "\u202f,", "\xa0,", "'.", "’."]),
)
def test_every_style_of_grouping_reads_in_its_own_locale(whole, decimals, style):
    gap, mark = style
    text = f"{whole:,}".replace(",", gap) + (mark + decimals if decimals else "")
    assert read_number(text, decimal_mark=mark) == Fraction(f"{whole}.{decimals}")


@seeded
@given(st.integers(1, 99), st.lists(st.integers(0, 99), min_size=1, max_size=5), st.integers(0, 999))
def test_indian_grouping_reads(first, middle, last):
    text = ",".join([str(first), *(f"{pair:02}" for pair in middle), f"{last:03}"])
    assert read_number(text) == int(text.replace(",", ""))


@settings(seeded, max_examples=400)
@given(st.text() | st.text("0123456789999 .,'+-*/^()e%$km²½⁻=", max_size=14), st.sampled_from(UNITS))
def test_any_text_is_read_or_refused_in_a_sentence(text, unit):
    try:
        outcome = write_number(float(read_number(text, unit)), unit)
    except Unreadable as refusal:
        outcome = str(refusal)
    assert outcome.replace("\u202f", " ").isprintable() or outcome.endswith(".")
    assert 0 < len(outcome) < 160


@pytest.mark.parametrize("text", ["₦2,020,000/month", "2,020,000 per month", "2 020 000 naira a month."])
def test_the_period_of_a_rent_changes_nothing(text):
    assert read_number(text, Unit("₦")) == 2_020_000


def test_the_label_of_the_field_may_be_typed_after_the_number():
    assert read_number("377 ($ thousands)", Unit("$", 1000)) == 377
