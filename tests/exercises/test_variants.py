import pytest

from exercises.problems import Unsound
from tests.exercises.folders import PRODUCT, built, exercise
from tests.exercises.kinds.examples import OPTIONS, outcome

NUMBER = exercise("kind: number\ntolerance: 0", "What is {{ w }} × {{ x }}?")
ADDED = '@mistake("added", "Multiply.")\ndef added(w, x):\n    return w + x\n'


def with_cases(*lines):
    """The product, on other cases."""
    start, end = PRODUCT.index("    yield example"), PRODUCT.index("\n@reference")
    return PRODUCT[:start] + "".join(f"    yield {line}\n" for line in lines) + PRODUCT[end:]


@pytest.fixture
def build(tmp_path, grader):
    return lambda *texts, **options: built(tmp_path, grader, *texts, **options)


def test_the_first_variant_is_the_lessons_own_and_the_others_depend_on_the_key(build):
    one, again, other = (build(NUMBER, PRODUCT, key=key, count=6)[1] for key in (b"a", b"a", b"b"))
    assert one == again
    assert one[0] == other[0]
    assert (one[0].values, one[0].key) == ({"w": 4, "x": 10}, {"answer": 40})
    assert one[1:] != other[1:]
    assert len({variant.model_dump_json() for variant in one}) == 6
    assert all(variant.key["answer"] == variant.values["w"] * variant.values["x"] for variant in one)


def test_the_first_deal_is_the_same_everywhere_and_the_others_depend_on_the_key(build):
    one, other = (build(exercise("kind: choice" + OPTIONS), key=key)[1] for key in (b"a", b"b"))
    assert one[0] == other[0]
    assert one[1:] != other[1:]


def test_the_lessons_own_figures_are_never_drawn_again(build):
    python = with_cases('example("own", 4.0, 10.0)', 'drawn("other", 4, int(rng.integers(9, 11)))')
    assert [variant.values["x"] for variant in build(NUMBER, python)[1]] == [10, 9]


@pytest.mark.parametrize("count", [1, 4])
def test_a_mistake_that_the_lessons_own_variant_hides_is_dropped_there_alone(build, count):
    python = with_cases('example("own", 2, 2)', 'drawn("other", 3, int(rng.integers(4, 50)))') + ADDED
    read, (own, *others) = build(NUMBER, python, count=count)
    assert outcome(read.question, ["4"], own) == ("correct", 1, None)
    assert outcome(read.question, ["4.001"], own) == ("incorrect", 0, None)
    assert len(others) == count - 1
    for variant in others:
        assert outcome(read.question, [str(3 + variant.values["x"])], variant) == ("incorrect", 0, "added")


def test_a_hidden_mistake_in_a_text_question_is_dropped_too(build):
    text = exercise(
        "kind: text\naccept: ['{{ answer }}']\nmistakes: [{id: w, answers: ['{{ w }}'], message: So.}]"
    )
    python = with_cases('example("own", 5, 1)', 'drawn("other", 3, int(rng.integers(1, 4)))')
    assert sorted(variant.values["answer"] for variant in build(text, python)[1]) == [5, 6, 9]


@pytest.mark.parametrize(
    ("text", "python"),
    [
        (NUMBER, with_cases('example("own", 2, 2)', 'example("too", 0, 0)') + ADDED),
        (exercise("kind: number\nanswer: 4\nmistakes: [{id: added, answer: 4.001, message: So.}]"), None),
        (
            exercise("kind: text\naccept: [sum]\nmistakes: [{id: added, answers: [a, Sum], message: So.}]"),
            None,
        ),
    ],
)
def test_a_mistake_that_no_variant_tells_apart_is_unsound(build, text, python):
    with pytest.raises(Unsound, match="every variant, the mistake added"):
        build(text, python)


def test_a_draw_on_which_two_mistakes_agree_is_passed_over(build):
    text = exercise("kind: number\ntolerance: 0.5\nmistakes: [{id: eight, answer: 8.2, message: So.}]")
    python = with_cases('example("own", 4, 10)', 'drawn("other", 3, int(rng.integers(4, 7)))') + ADDED
    assert sorted(variant.values["x"] for variant in build(text, python)[1]) == [4, 6, 10]


def test_a_draw_on_which_two_mistakes_fill_the_blanks_alike_is_passed_over(build):
    text = exercise("kind: parts\nblanks: [{name: answer, label: A}, {name: one, label: B, answer: 1}]")
    python = with_cases('example("own", 4, 10)', *(f'drawn("other", 3, {x})' for x in (4, 5, 6))) + ADDED
    python += '@mistake("eight", "So.")\ndef eight(w, x):\n    return 8\n'
    assert [variant.values["x"] for variant in build(text, python)[1]] == [10, 4, 6]


def test_two_mistakes_may_agree_on_the_lessons_own_variant_and_the_first_is_named(build):
    text = exercise("kind: number\nmistakes: [{id: fourteen, answer: 14, message: So., credit: 0.5}]")
    read, (own,) = build(text, PRODUCT + ADDED, count=1)
    assert outcome(read.question, ["14"], own) == ("incorrect", 0, "added")


def test_a_draw_on_which_two_options_read_alike_is_passed_over(build):
    text = exercise("kind: choice\nright: [{text: '{{ answer }}', why: So.}]\nwrong: [{text: '9', why: So.}]")
    python = with_cases('example("own", 4, 10)', 'drawn("other", 3, int(rng.integers(3, 5)))')
    assert {variant.values["answer"] for variant in build(text, python)[1]} == {40, 12}
