import pytest

from exercises.exercise import read_exercise
from exercises.problems import Unsound
from tests.exercises.folders import exercise

NUMBER = "kind: number\nanswer: 5\n"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (NUMBER + "attempts: two", "`attempts`: This must be a whole number, such as 3."),
        (NUMBER + "points: many", "`points`: This must be a number, such as 2.5."),
        (NUMBER + "private: perhaps", "`private`: This must be `true` or `false`."),
        (NUMBER + "variants: 5000", "`variants`: This must be at most 1000."),
        (NUMBER + "unit: [m]", "`unit`: This must be text."),
        (NUMBER + "mistakes: none", "`mistakes`: This must be a list."),
        (NUMBER + "mistakes: [4]", "`mistakes`: This must hold settings"),
        ("kind: order\nsteps: [{text: One}]", "`steps`: This list needs at least 3, and has 1."),
        ("kind: blanks\nblanks: [{answer: 4}]", "`blanks`: 'kind' is missing."),
    ],
)
def test_a_setting_of_the_wrong_sort_is_explained_in_plain_words(settings, words):
    with pytest.raises(Unsound) as refusal:
        read_exercise("rent", exercise(settings), "rent.md", {})
    assert refusal.value.problem.text.startswith(words)
