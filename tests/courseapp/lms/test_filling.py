from dataclasses import replace
from decimal import Decimal
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseapp.lms.filling import fill
from courseapp.lms.gradebooks import read_gradebook, suggest_pairing
from courseapp.lms.marks import read_marks
from courseapp.lms.people import Person
from courseapp.lms.sheets import EXCUSED, Column, Line, Sheet
from exercises.files import BadFile
from tests.courseapp.lms import importers
from tests.courseapp.lms.saving import BRIGHTSPACE, CANVAS, EXPORTS, MOODLE, cells_of, saved, seeded, workbook

ONE = Person(name="José Núñez", email="jnunez@example.edu", student_id="00123")
TWO = Person(name="Student Two", email="stwo@example.edu", login="stwo")
COLUMNS = [Column("quiz-02", Decimal(5)), Column("Exam", Decimal(50)), Column("Lab 1", Decimal(10))]
SHEET = Sheet(
    COLUMNS,
    [Line(TWO, [None, None, EXCUSED]), Line(ONE, [None, Decimal(1), Decimal("7.5")])],
    ["1 submission is still being graded."],
)
IMPORT = importers.IMPORTERS | {
    "canvas": partial(importers.canvas, ids=[4411, 4412]),
    "blackboard": partial(importers.blackboard, ids=[31, 32]),
}
FILLED = {
    "canvas": {"possible": ["20", "5"], "ID:1207": ["15", "4"], "ID:1208": ["EX", "EX"]},
    "moodle": {"jnunez@example.edu": ["7.5", "4"], "stwo@example.edu": ["12.25", "-"]},
    "brightspace": {"#00123": ["15", "4"], "#00124": ["12.25", ""]},
    "blackboard": {"jnunez": ["15", "4"], "stwo": ["12.25", "Needs Grading"]},
}


def filled(data, sheet=SHEET):
    template = read_gradebook(data)
    return fill(template, sheet, suggest_pairing(template, sheet.columns))


@pytest.mark.parametrize("lms", EXPORTS)
def test_only_columns_that_take_points_are_offered(lms):
    maxima = [None, None] if lms == "moodle" else [20, 5]
    columns = read_gradebook(EXPORTS[lms].encode()).columns
    assert [(each.title, each.maximum) for each in columns] == list(
        zip(["Lab 1", "Quiz 2"], maxima, strict=True)
    )


@pytest.mark.parametrize("lms", EXPORTS)
@pytest.mark.parametrize("save", [saved, partial(saved, delimiter="\t", encoding="utf-16"), workbook])
def test_an_export_comes_back_scaled_with_no_grade_erased(lms, save):
    export = filled(save(cells_of(EXPORTS[lms])))
    found = IMPORT[lms](export.data)
    assert {key: list(row.values()) for key, row in found.items()} == FILLED[lms]
    assert all(set(row) <= set(cells_of(EXPORTS[lms])[0]) for row in found.values())
    assert export.notes[0] == SHEET.notes[0]
    assert ("“Lab 1” out of 10" if lms == "moodle" else "scaled from 10 points here to 20") in export.notes[1]


def test_decimal_commas_go_back_as_dots():
    rows = [[text.replace(".", ",") for text in row] for row in cells_of(CANVAS)]
    assert filled(saved(rows, ";", "utf-8-sig")).data == filled(CANVAS.encode()).data


def test_ids_that_a_spreadsheet_formatted_go_back_as_the_lms_wrote_them():
    assert filled(CANVAS.replace("1207", '"1,207.00"').encode()).data == filled(CANVAS.encode()).data


def test_a_translated_moodle_export_is_filled():
    text = (
        "Vorname;Nachname;E-Mail-Adresse;Test: Lab 1 (Punkte);Kurs gesamt (Punkte);Zuletzt geladen\n"
        "José;Núñez;jnunez@example.edu;1,00;1,00;1760000000"
    )
    assert [column.title for column in read_gradebook(text.encode()).columns] == ["Lab 1"]
    found = importers.moodle(filled(text.encode()).data, "E-Mail-Adresse")
    assert found == {"jnunez@example.edu": {"Test: Lab 1 (Punkte)": "7.5"}}


def test_those_who_match_nobody_are_named_and_not_sent():
    namesake = Person(name="Student Two", email="other@example.edu")
    export = filled(CANVAS.encode(), replace(SHEET, rows=[SHEET.rows[1], Line(namesake, [Decimal(1)] * 3)]))
    assert list(IMPORT["canvas"](export.data)) == ["possible", "ID:1207"]
    assert "In Canvas but not here, so left as they are (1 student): Student Two (stwo)." in export.notes
    assert any("not sent (1 student): Student Two (other@example.edu)" in note for note in export.notes)


def test_a_mark_does_not_undo_an_excusal_in_canvas():
    export = filled(CANVAS.encode(), replace(SHEET, rows=[Line(TWO, [Decimal(0)] * 3)]))
    assert list(IMPORT["canvas"](export.data)["ID:1208"].values()) == ["0", "EX"]
    assert any("left excused" in note for note in export.notes)


@pytest.mark.parametrize("lms", EXPORTS)
def test_formulas_in_the_lms_file_do_not_come_back_live(lms):
    text = EXPORTS[lms].replace("Núñez", "=1+1").replace("Lab 1", "+Lab 1").replace("00124", "@00124")
    export = filled(text.replace("#@", "@").encode())
    assert importers.live_formulas(export.data) == []
    assert len(IMPORT[lms](export.data).keys() - {"possible"}) == 1
    assert any("like a formula (1 student): Student Two" in note for note in export.notes)


@seeded
@given(st.decimals("0.01", 1000, places=2), st.decimals("0.01", 1000, places=2))
def test_full_marks_here_are_exactly_full_marks_there(ours, theirs):
    text = BRIGHTSPACE.replace("MaxPoints:20", f"MaxPoints:{theirs}")
    export = filled(text.encode(), Sheet([Column("Lab 1", ours)], [Line(ONE, [ours])]))
    assert list(map(Decimal, importers.brightspace(export.data)["#00123"].values())) == [theirs]


def test_titles_that_could_mean_two_columns_are_not_paired():
    template = read_gradebook(CANVAS.replace("Quiz 2", "Quiz 2.1").encode())
    ours = [Column(title, Decimal(1)) for title in ("Lab 1", "lab 01", "Quiz 21")]
    assert suggest_pairing(template, ours) == {}
    for pairing in ({}, {8: 0}, {6: 3}, {6: -1}):
        with pytest.raises(BadFile, match=r"[Cc]hoose"):
            fill(template, SHEET, pairing)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Email,Lab\none@example.edu,1", "not a gradebook from"),
        (MOODLE.replace("(Real)", "(Letter)"), "no column that takes points"),
        ("Email,A Points Grade,End-of-Line Indicator\none@example.edu,1,#", "needs Org Defined ID"),
    ],
)
def test_a_file_that_cannot_be_filled_says_why(text, cause):
    with pytest.raises(BadFile, match=cause):
        read_gradebook(text.encode())


def typed(*marks, delimiter=","):
    rows = [[f"s{number}", mark, "well done"] for number, mark in enumerate(marks)]
    [column] = read_marks(saved([["Username", "Midterm (out of 50)", "Comment"], *rows], delimiter)).columns
    return column


def test_typed_marks_may_have_decimal_commas_excusals_and_gaps():
    column = typed("9,5", "8,125", "ex", "Excused", "", "–", "0", "−1", delimiter=";")
    assert (column.title, column.maximum, column.problems) == ("Midterm", 50, [])
    assert column.marks == [Decimal("9.5"), Decimal("8.125"), EXCUSED, EXCUSED, None, None, 0, -1]


@pytest.mark.parametrize("text", ["1,250", "85%", "7/10", "absent", "NaN", "1e99", "9" * 5000, "#DIV/0!"])
def test_a_cell_that_is_not_plainly_a_mark_is_a_problem(text):
    column = typed("8.125", text)
    assert (column.marks, [row for row, _ in column.problems]) == ([Decimal("8.125"), None], [3])


def test_a_workbooks_rounding_noise_is_dropped():
    data = workbook([["Username", "Exam"], ["a", 0.1 + 0.7], ["b", 2]])
    assert read_marks(data).columns[0].marks == [Decimal("0.8"), 2]


def test_two_marks_for_one_student_are_a_problem():
    first, second = read_marks(b"Username,Q1,Q2\nsone,1,2\nsone,1,3").columns
    assert (first.problems, second.problems) == ([], [(3, "Row 2 gives this student another mark.")])
    with pytest.raises(BadFile, match="No column holds marks"):
        read_marks(b"Username,Q1\nsone,")
