import csv
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.csv_rows import MAX_BYTES
from exercises.datasets import read_dataset
from exercises.files import BadFile, NotText, text_of

seeded = settings(derandomize=True, deadline=None)

CLEAN = 'id,Owner,area,rent\n007,José Núñez,120.5,2020000\n012,"Bello, Ade",-85.25,980\n'
FLATS = [
    ("id", "object", ["007", "012"]),
    ("Owner", "object", ["José Núñez", "Bello, Ade"]),
    ("area", "float64", [120.5, -85.25]),
    ("rent", "int64", [2020000, 980]),
]
SEMICOLONS = "id;Owner;area;rent\n007;José Núñez;120,5;2020000\n012;Bello, Ade;-85,25;980\n"
UNTIDY = {
    "clean": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "decimal commas": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "pipes": SEMICOLONS.replace(";", " | "),
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "spaces around cells": CLEAN.replace(",", " , ").replace("Bello ,  Ade", "Bello, Ade"),
    "hard spaces": CLEAN.replace(" ", "\xa0"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n , ,,\n"),
    "trailing empty columns": CLEAN.replace("\n", ",,\n"),
    "leading empty column": "".join("," + line for line in CLEAN.splitlines(keepends=True)),
    "row numbers": "".join(map(str.__add__, [",", "0,", "1,"], CLEAN.splitlines(keepends=True))),
    "title": "Flats\n" + CLEAN,
    "padded title": "Flats,,,\n,,,\n" + CLEAN,
    "title with a comma": "Flats, Lagos\nMay 2024\n\n" + CLEAN,
    "title with a comma over semicolons": "Flats, Lagos\n" + SEMICOLONS,
    "grouped by commas": CLEAN.replace("2020000", '"2,020,000"'),
    "grouped by dots": SEMICOLONS.replace("2020000", "2.020.000"),
    "grouped by spaces": SEMICOLONS.replace("2020000", "2\u202f020\u202f000"),
    "whole numbers with a point": CLEAN.replace("980", "980.0"),
    "typeset minus": CLEAN.replace("-", "−"),
    "negative in brackets": CLEAN.replace("-85.25", "(85.25)"),
    "trailing minus": CLEAN.replace("-85.25", "85.25-"),
}


def contents(data):
    return [(name, str(array.dtype), array.tolist()) for name, array in read_dataset(data).columns.items()]


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_file_reads_like_a_clean_one(text):
    assert contents(text.encode()) == FLATS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_makes_no_difference(encoding):
    data = CLEAN.replace("\n", "\r\n").encode(encoding)
    assert text_of(data) == CLEAN
    assert contents(data) == FLATS


@pytest.mark.parametrize("data", [bytes(range(256)), b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01"])
def test_binary_data_is_not_text(data):
    with pytest.raises(NotText):
        text_of(data)
    with pytest.raises(BadFile, match="as text"):
        read_dataset(data)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1\n2", [1, 2]),
        ("x\n1,5\n2,5\n3", [1.5, 2.5, 3]),
        ("x\n1.234\n2.345", [1.234, 2.345]),
        ("x,y\n1.234,1\n2e-3,2", [1.234, 0.002]),
        ("x,y\n1,a\n,b\nNA,c", [1, np.nan, np.nan]),
        ("x,y\n,a\n,b", [np.nan, np.nan]),
        ("x;y\n1,234;1\n0,5;2", [1.234, 0.5]),
        ("x;y\n1.234;0,5\n980;2", [1234, 980]),
        ('x,y\n"1,234",0.5\n980,2', [1234, 980]),
        ("x,y\n9007199254740993,1", [9007199254740993]),
        ("x,y\n12345678901234567890123,1", ["12345678901234567890123"]),
        ("x,y\nNA,1\nNG,2\n,3", ["NA", "NG", ""]),
        ("x,y\n007,1\n12,2\nA7,3", ["007", "12", "A7"]),
        ("y,x\n1,a;b\n2,c;d", ["a;b", "c;d"]),
        ('x,y\n"say ""hi"" ,\nthen go" ,1\n5" x 3",2', ['say "hi" ,\nthen go', '5" x 3"']),
        (",x\n0,5\n1,6", [5, 6]),
    ],
)
def test_a_column_keeps_its_values(text, expected):
    column = read_dataset(text.encode()).columns["x"]
    np.testing.assert_array_equal(column, expected)
    assert column.dtype.kind == np.array(expected).dtype.kind.replace("U", "O")


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("", "no rows", None),
        ("x,y\n,\n", "no rows", None),
        ("x,y\n1,2\n\n3\n4,5", "1 cell, but the header has 2", 4),
        ("x,y\n1,2\n3,4,5\n6,7", "3 cells, but the header has 2", 3),
        ("x,y\n1\n2\n3", "1 cell, but the header has 2", 2),
        ('sep=;\nx;y\n"a\nb";1\n2', "1 cell", 5),
        ("x, X\n1,2", "used twice", 1),
        ("x,,y\n1,2,3", "no name", 1),
        ("1,2\n3,4", "column names", 1),
        ("x,y\n1,2\n3,soon\n5,6", "“soon” in the column “y” is not a number", 3),
        ("x,y\n1,2\n3,1e999", "too large", 3),
        ("x;y\n1;2\n1.234;3", "could be 1234 or 1.234", 3),
        ('x,y\n"1,234",3', "could be 1234 or 1.234", 2),
        ("x;y\n1,5;2\n2.5;3", "another decimal mark", 3),
        ('x,y\n1,2\n3,"open\n5,6', "quotation mark", 3),
        ("x,y\na,2\nb,3\nTotal,5", "totals", 4),
    ],
)
def test_a_broken_or_ambiguous_file_is_refused_with_its_cause_and_line(text, cause, line):
    with pytest.raises(BadFile, match=cause) as refusal:
        read_dataset(text.encode())
    assert refusal.value.line == line
    assert line is None or f"Line {line}:" in str(refusal.value)


def test_a_renamed_workbook_is_called_a_workbook():
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(BadFile, match="Excel workbook"):
        read_dataset(workbook.getvalue())


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(BadFile, match="10 MB"):
        read_dataset(b"x\n" + b"1\n" * (MAX_BYTES // 2))


def test_a_long_file_with_a_title_and_decimal_commas_is_split_at_its_semicolons():
    data = b"Flats, Lagos\nx;y\n" + b"1,5;2\n" * 500
    assert contents(data) == [("x", "float64", [1.5] * 500), ("y", "int64", [2] * 500)]


@seeded
@given(
    st.lists(st.tuples(st.text('ab ,;|"\n'), st.integers(-(2**63), 2**63 - 1), st.floats(-1e9, 1e9))),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_saves_comes_back(rows, delimiter, quoting):
    rows = [("first", 1, 0.5), *((f"<{text}>", whole, real) for text, whole, real in rows)]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([("name", "n", "x"), *rows])
    assert list(zip(*read_dataset(file.getvalue().encode()).columns.values(), strict=True)) == rows


@settings(seeded, max_examples=400)
@given(
    st.binary()
    | st.text('xy012,,;\t"\n\n .-e').map(str.encode)
    | st.text().map(lambda t: f"sep={t}".encode())
)
def test_any_bytes_give_a_table_or_a_refusal(data):
    try:
        table = read_dataset(data)
    except BadFile:
        return
    assert len(table) > 0
    assert {len(column) for column in table.columns.values()} == {len(table)}


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("ticket", ["A/5 21171", "PC 17599", "STON/O2. 31", "LINE", "PP 9549", "W./C. 6608"]),
        ("InvoiceNo", ["C5363"]),
    ],
)
def test_a_column_of_codes_is_text_though_most_are_digits(name, others):
    cells = [*map(str, range(113800, 113810)), *others]
    table = read_dataset("\n".join([f"{name},age", *(f"{cell},30" for cell in cells)]).encode())
    assert table.columns[name].tolist() == cells


@pytest.mark.parametrize(
    "others", [["5K", "6K", "2M"], ["USD 40", "USD 50", "USD 60"], ["about 4", "c. 5", "1O"]]
)
def test_amounts_that_were_typed_loosely_are_not_taken_for_codes(others):
    with pytest.raises(BadFile, match="is not a number"):
        read_dataset("\n".join(["rent", *map(str, range(10)), *others]).encode())
