import io
from decimal import Decimal

import pytest
import xlsxwriter

from courseapp.lms.marks import read_marks
from courseapp.lms.tables import as_csv
from exercises.files import BadFile


def test_a_mark_is_in_doubt_where_the_file_uses_both_decimal_marks():
    text = "Email;Quiz;Project\none@example.edu;4.5;1.200\ntwo@example.edu;3;980,25\n"
    project = read_marks(text.encode()).columns[1]
    assert project.marks == [None, Decimal("980.25")]
    assert project.problems == [(2, "“1.200” could be 1200 or 1.200; write it as 1200 or as 1.2000.")]


def test_a_maximum_may_stand_in_full_width_brackets():
    [column] = read_marks("Email,Quiz（out of 50）\none@example.edu,41\n".encode()).columns
    assert (column.title, column.maximum) == ("Quiz", 50)


def test_a_cover_sheet_is_not_taken_for_the_dataset():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Read me").write_column(0, 0, ["Rents", "Simulated"])
        book.add_worksheet("Data").write_row(0, 0, ["area", "rent"])
    with pytest.raises(BadFile, match="“Read me”, holds no table"):
        as_csv(data.getvalue())
