import re
from base64 import b64encode

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.exercises.banks.converted import converted, every, only, reason
from tests.exercises.folders import PNG


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        ("=Ridge ~%50%Lasso ~%-50%Mean", {"Ridge": 1, "Lasso": 0.5, "Mean": 0, "Ridge; Lasso": None}),
        ("=Ridge =Lasso ~Mean", {"Ridge": 1, "Lasso": 1, "Mean": 0}),
        ("=Ridge~Lasso~Mean", {"Ridge": 1, "Lasso": 0}),
        ("~%50%P ~%50%Q ~%-25%R", {"P; Q": 1, "P": 0.5, "P; Q; R": 0.75, "R": 0}),
        ("~%33.33333%P ~%33.33333%Q ~%33.33333%R", {"P; Q; R": 1, "P": 0.333}),
        ("=X ~x", {"X": 1, "x": 0}),
        ("T", {"true": 1, "false": 0}),
        ("FALSE", {"true": 0, "false": 1}),
        ("true", {"true": 1, "T": 0}),
        ("=f(x) =%25%the mean", {"F(X)": 1, "fx": 0, "The  mean": 0.25, "mean": 0}),
        ("=%0%not * =*fit* =a\\*b", {"overfitting": 1, "not fit": 0, "a*b": 1, "aab": 0}),
        ("#0.3:0.1", {"0.2": 1, "0.4": 1, "0.41": 0}),
        ("#1e-5", {"0.00001": 1, "0": 0}),
        ("#-5..-1", {"-5": 1, "-1": 1, "0": 0}),
        ("#3,14:0,01", {"3.15": 1, "314": 0}),
        ("#1.4142135623730951", {"1.4142135623730951": 1, "1.414": 0}),
        ("#=10:0 =%50%10:2 =%0%11", {"10": 1, "11": 0.5, "12.1": 0}),
        ("=P -> One =Q -> Two = -> Three", {"One; Two": 1, "One; Three": 0.5, "Two; One": 0}),
    ],
)
def test_answers_get_the_sources_weights(answers, scores):
    assert only(f"::Name:: Why? {{{answers}}}").scores(*scores) == list(scores.values())


@pytest.mark.parametrize(
    ("answers", "right", "wrong"),
    [
        ("~k=3 =k=5 ~k=7", "k=5", ["k=3", "k=7"]),
        ("~k = 3 =k = 5", "k = 5", ["k = 3"]),
        ("\n=y ~ x\n~x ~ y\n~about ~5\n", "y ~ x", ["about ~5", "x ~ y"]),
        ("\n=1 ~2\n~3 ~4\n", "1", ["2", "3", "4"]),
        ("\n=d = {'a': 1}\n\n~d = []\n", "d = {'a': 1}", ["d = []"]),
        (r"=\= \{\} ~\~ \# \: ~\\", "= {}", ["\\", "~ # :"]),
        (r"=\(w = \frac{1}{n}\) ~\(w = n\)", r"w = \frac{1}{n}", ["w = n"]),
        ("=$5 ~$10", "$5", ["$10"]),
        ("=<b> ~<p> ~<class 'int'>", "<b>", ["<class 'int'>", "<p>"]),
    ],
)
def test_signs_in_an_option_do_not_change_the_key(answers, right, wrong):
    met = only(f"Why? {{{answers}}}")
    assert sorted(met.options) == sorted([right, *wrong])
    assert met.scores(right, *wrong) == [1] + [0] * len(wrong)


@pytest.mark.parametrize(
    ("stem", "latex"),
    [
        (r"\(\frac{a}{b}\)", r"\frac{a}{b}"),
        (r"\\(\\frac\{a\}\{b\} \= \\nu\\)", r"\frac{a}{b} = \nu"),
        (r"$$\nabla f \neq \nu$$", r"\nabla f \neq \nu"),
        (r"\(\begin{matrix}1\\2\end{matrix}\)", r"\begin{matrix}1\\2\end{matrix}"),
    ],
)
def test_maths_survives_with_or_without_escapes(stem, latex):
    met = only(f"Is it {stem} here? {{T}}")
    assert met.exercise.prompt == f"Is it ${latex}$ here?"


def test_an_embedded_image_is_kept_though_its_address_is_escaped():
    data = b64encode(PNG + bytes(90_000)).decode()
    image = re.sub("[:=]", r"\\\g<0>", f'<img src="data:image/png;base64,{data}">')
    assert only(f"[html]{image}{{T}}").page.img["src"].endswith(data)


def test_a_dict_in_the_stem_is_text():
    assert only("What is len({'a': 1})? {#1}").words == "What is len({'a': 1})?"


def test_code_keeps_its_indentation_and_its_empty_lines():
    code = "def f(x):\n    // x\n\n    return {x}\n"
    assert only(f"[markdown]What is it?\n```python\n{code}```\n{{=set ~dict}}").page.pre.get_text() == code
    assert "\n\xa0\xa0print(i)" in only("Why?\nfor i in x:\n  print(i)\n{T}").page.get_text()


def test_feedback_goes_with_its_answer():
    choice, truth, number = every("A {=P#Yes. ~Q#No. ####So.}\n\nB {F#Wrong.#Good.}\n\nC {#3~#Count again.}")
    assert (choice.verdict("Q").remarks[0].text, choice.exercise.solution) == ("No.", "So.")
    assert [truth.verdict(text).remarks[0].text for text in ("true", "false")] == ["Wrong.", "Good."]
    assert "Count again." in number.verdict("4").feedback


def test_text_after_the_answers_leaves_a_blank():
    assert only("The {=slope ~offset} is w.").words == "The _____ is w."


def test_no_question_is_lost_for_want_of_an_empty_line():
    found = every("$CATEGORY: $course$/top/Week 1/A//B\n// [tag:loss]\n::One:: A {T}\n::Two:: B {F}")
    assert [(met.exercise.title, met.exercise.concepts) for met in found] == [
        ("One", ["Week 1 / A/B", "loss"]),
        ("Two", ["Week 1 / A/B"]),
    ]


def test_options_that_speak_of_each_other_keep_their_order():
    met = only("Why? {~P ~Q =Both A and B ~None of the above}")
    assert (met.options, met.question.lettered) == (["P", "Q", "Both A and B", "None of the above"], True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Read this.", "nothing to answer"),
        ("A {1:MC:=a~b} or {=c ~d}", "cloze"),
        ("A {=a ~b} and {=c ~d}", "more than one set"),
        ("A {=a ~b", "never closed"),
        ("A {~a ~b}", "None of its answers"),
        ("A {=a ~a}", "twice"),
        ("A {=y = mx + b}", "not clear"),
        ("A {#1,234}", "could be"),
        ("A {#1e999}", "too large"),
        ("A {#many}", "not a number"),
        ("A {=a -> b =c}", "Only some"),
        (r"A \frac{a}{b}", "do not hold answers"),
    ],
)
def test_what_cannot_be_kept_is_skipped_with_the_reason(text, words):
    assert words in reason(f"::Name:: {text}")


def test_a_broken_question_is_placed_by_its_line_and_takes_no_other_with_it():
    conversion = converted("A {T}\n\n// Note\nB {=a ~b\n\nC {F}")
    assert [one.where for one in conversion.imported + conversion.skipped] == ["line 1", "line 6", "line 4"]


WORDS = st.text("ab1=~#{}:\\$*<> n", min_size=1, max_size=6).map(lambda text: " ".join(f"x{text}y".split()))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(WORDS, min_size=3, max_size=4, unique=True), st.sampled_from(" \n"))
@example(["x1y", "x11y", "x$\\y", "x$:y"], " ")
def test_any_text_that_is_escaped_keeps_its_words_and_its_key(texts, gap):
    stem, right, *wrong = (re.sub(r"[\\=~#{}:]", r"\\\g<0>", text) for text in texts)
    met = only(f"[plain]{stem}{{={right}" + "".join(f"{gap}~{text}" for text in wrong) + "}")
    assert (met.words, sorted(met.options)) == (texts[0], sorted(texts[1:]))
    assert met.scores(*texts[1:]) == [1] + [0] * len(wrong)


@pytest.mark.parametrize(
    ("answers", "options", "key"),
    [
        ("~=much~many", ["many", "much"], "much"),
        ("~a few ~=a lot of", ["a few", "a lot of"], "a lot of"),
        ("\n~low\n~=high #Yes\n", ["high", "low"], "high"),
        ("\n=SUM\n~=AVG\n", ["=AVG", "SUM"], "SUM"),
    ],
)
def test_a_key_may_be_marked_with_both_signs(answers, options, key):
    met = only(f"Which? {{{answers}}}")
    assert sorted(met.options) == options
    assert met.scores(*options) == [option == key for option in options]


def test_cloze_blanks_are_read_and_never_shown():
    met = only("::Gaps:: It {1:MC:~falls~=rises} by {2:SA:=two}.")
    assert (met.words, met.exercise.title) == ("It [blank 1] by [blank 2].", "Gaps")
    assert met.scores("rises; two", "falls; two") == [1, 0.667]
    assert "GIFT has no cloze" in met.notes
