import io
import subprocess
import sys
import zipfile

import pytest

from courseapp.lms import tables
from courseapp.lms.tables import MAX_COLUMNS, MAX_ROWS, as_csv, read_table
from exercises.csv_rows import MAX_BYTES, OLD_EXCEL
from exercises.datasets import read_dataset
from exercises.files import BadFile
from tests.courseapp.lms.saving import open_document, workbook


def test_a_workbook_gives_text_with_the_row_numbers_that_its_user_sees():
    table = read_table(workbook([], [["id", "mark", "sat"], [], [2001234, 9.5, True], ["007"]], top=2))
    assert table.rows == [(3, ["id", "mark", "sat"]), (5, ["2001234", "9.5", "TRUE"]), (6, ["007", "", ""])]


def test_an_open_document_is_read():
    assert read_table(open_document([["a", "b"], ["1", "2"]])).rows == [(1, ["a", "b"]), (2, ["1", "2"])]


def test_a_workbook_becomes_a_dataset_whose_faults_name_its_rows():
    rows = [["Flats"], [], ["area", "owner"], [120.125, "Two, Student"], [85, "Núñez"], [1, "x"]]
    assert read_dataset(as_csv(workbook(rows))).columns["area"].tolist() == [120.125, 85, 1]
    with pytest.raises(BadFile, match="Line 7"):
        read_dataset(as_csv(workbook([*rows, ["lots", "y"]])))
    assert as_csv(b"a;b") == b"a;b"


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


REFUSED = {
    "empty": (lambda: b" \n,,\n", "is empty"),
    "empty workbook": (lambda: workbook([]), "is empty"),
    "binary": (lambda: b"\x89PNG\x00\x00", "could not be read as text"),
    "open quote": (lambda: b'a,b\n"c,d\n', "Line 2"),
    "bytes": (lambda: b"a" * (MAX_BYTES + 1), "larger than 10 MB"),
    "rows": (lambda: b"a\n" * (MAX_ROWS + 1), "too large"),
    "columns": (lambda: b"a," * (MAX_COLUMNS + 1), "too large"),
    "cells": (lambda: b"a," * 900 + b"\nb" * 4000, "too large"),
    "separators": (lambda: b"," * MAX_BYTES, "too large"),
    "empty lines": (lambda: b"\n" * MAX_BYTES, "too large"),
    "other archive": (lambda: zipped(letter="Dear class"), "not a workbook"),
    "cut short": (lambda: workbook([["a"]])[:900], "not a workbook"),
    "false old workbook": (lambda: OLD_EXCEL + bytes(600), "not a workbook|damaged"),
    "far cell": (lambda: workbook([["a"], *[[]] * 9000, [None] * 16000 + ["b"]]), "too large"),
    "repeated cells": (lambda: open_document([["a"]], down=1_000_000, across=90), "too large"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(case):
    make, message = REFUSED[case]
    with pytest.raises(BadFile, match=message):
        read_table(make())


def test_a_workbook_that_unpacks_hugely_is_refused():
    with pytest.raises(BadFile, match="unpacks to more than 150 MB"):
        read_table(zipped(sheet=bytes(tables.MAX_UNPACKED_BYTES + 1)))


def test_the_formats_need_neither_django_nor_a_slow_import():
    program = (
        "import sys, courseapp.lms.exports, courseapp.lms.filling;"
        "print({'django', 'numpy', 'xlsxwriter', 'python_calamine'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
