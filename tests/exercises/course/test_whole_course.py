"""What holds across the built-in course. tests/commands/test_check.py proves it sound."""

import re
from functools import cache

import pytest

from exercises.building import build_variants
from exercises.folder import BUILT_IN, Folder
from exercises.typed_numbers import read_number
from tests.exercises.kinds.examples import outcome

FOLDER = Folder(BUILT_IN)


@pytest.fixture(scope="module")
def own(grader):
    @cache
    def question_and_variant(id):
        exercise = FOLDER.exercise(id)
        return exercise.question, build_variants(FOLDER, exercise, grader, b"test", 1)[0]

    return question_and_variant


def test_every_exercise_is_placed_and_has_concepts_a_hint_and_a_solution():
    placed = [id for slug in FOLDER.lesson_files for id in FOLDER.lesson(slug).exercise_ids]
    assert sorted(placed) == sorted(FOLDER.exercise_files)
    assert [e.id for e in map(FOLDER.exercise, placed) if not (e.concepts and e.hints and e.solution)] == []


@pytest.mark.parametrize(
    ("id", "verdict", "answers"),
    [
        (
            "held-out-house",
            "correct",
            ["377", " 377 ", "377.0", "377,0", "3.77e2", "$377k", "$377,000", "377 K"],
        ),
        (
            "held-out-house",
            "correct",
            ["= 377", "377.", "３７７", "$ 377 000", "2.5×120 + 20×4 − 1.5×2", "377\u200b"],
        ),
        ("held-out-house", "age-sign", ["383", "$383k", "383,0", "$383,000"]),
        ("held-out-house", "added-intercept", ["371.79", "371,8", "373.45", "372"]),
        ("held-out-house", "incorrect", ["376", "-377", "37.7"]),
        ("held-out-house", "invalid", ["377000", "383000"]),
        (
            "held-out-house",
            "invalid",
            ["", "about right", "nan", "377 or 383", "inf", "£377", "377, 383", "370-"],
        ),
        ("lagos-500", "correct", ["2020000", "2,020,000", "₦2,020,000", "2 020 000", "2.020.000", "2.02e6"]),
        ("lagos-500", "correct", ["2.02 million", "N2,020,000.00", "2.020.000,00", "20,20,000", "2’020’000"]),
        ("lagos-500", "correct", ["2020k", "2\xa0020\xa0000 naira", "4000*500+20000", "2,02 × 10⁶"]),
        ("lagos-500", "no-offset", ["2000000", "2m"]),
        ("lagos-500", "least-squares-line", ["2,042,420", "2042420.09", "2.04 million"]),
        ("lagos-500", "incorrect", ["2020", "202000", "2,020,001"]),
        (
            "marker-coefficient",
            "correct",
            ["-3.2", "−3.2", "-3,2", "-3.2000", "–3.2", "- 3.2", "(-3.2)", "-16/5"],
        ),
        ("marker-coefficient", "difference-reversed", ["3.2", "+3,2"]),
        ("marker-coefficient", "invalid", ["-", "3.2-", "-3..2", "minus three"]),
        ("threshold-move", "correct", ["80", "80%", "80.00 %", "80,0", "80 per cent", "８０％", "8/10*100"]),
        ("threshold-move", "strict-threshold", ["60", "60 %"]),
        ("threshold-move", "share-not-percent", ["0.8", "8/10"]),
        ("least-squares-by-hand", "correct", ["5540000; 1370; 4050; 19600"]),
        ("count-the-votes", "correct", ["1.4; 2", "(0.8^2 + 1.2^2)^0.5; 2"]),
    ],
)
def test_a_typed_answer_is_marked_alike_in_every_locale(own, id, verdict, answers):
    question, variant = own(id)
    for answer in answers:
        for mark in ".,":
            status, _, diagnosis = outcome(question, question.from_text(variant, answer), variant, mark)
            assert (diagnosis or status) == verdict, (answer, mark)


@pytest.mark.parametrize(
    ("slug", "header", "dataset", "width"),
    [
        ("lines", "| size (m²) | price", "six-houses", 2),
        ("lines", "| size | true price", "six-houses", 2),
        ("scoring", "| area (m²) | rent", "lagos", 2),
        ("scoring", "| area | true rent", "lagos", 2),
        ("tables", "| size (m²) | bedrooms", "three-houses", 4),
        ("fitted-or-chosen", "| month |", "ten-months", 5),
    ],
)
def test_a_table_typed_into_a_lesson_agrees_with_its_dataset(slug, header, dataset, width):
    table = re.search(rf"(?m)^{re.escape(header)}.*\n.*\n((?:\|.*\n)+)", FOLDER.lesson(slug).text)[1]
    typed = [[float(read_number(c)) for c in row.split("|")[1 : width + 1]] for row in table.splitlines()]
    assert typed == [list(row) for row in zip(*FOLDER.table(dataset).columns.values(), strict=True)]
