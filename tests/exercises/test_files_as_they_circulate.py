"""Datasets, settings and zip files as R, spreadsheets, Finder and people write them."""

import io
import stat
import unicodedata
import zipfile

import numpy as np
import pytest

from exercises.archives import unzipped, zipped
from exercises.banks import BadBank, convert_bank
from exercises.datasets import read_dataset
from exercises.files import BadFile, NotText, text_of
from exercises.folder import Folder
from exercises.front_matter import Yaml, split_front_matter
from exercises.problems import Unsound
from exercises.writing import with_front_matter


def columns(text):
    return {name: values.tolist() for name, values in read_dataset(text.encode()).columns.items()}


@pytest.mark.parametrize(
    "text",
    [
        "4.1,2.5,oak\n3.9,2.2,oak\n6.0,3.1,elm",
        "F,0.41,12\nM,0.38,9\nM,0.52,14",
        "1,0,1,good\n0,0,1,bad\n1,1,0,good",
        "2,?,van\n3,140,van\n1,95,car",
        "high,low,yes\nhigh,mid,no\nmid,low,yes",
    ],
)
def test_a_first_row_of_data_is_never_taken_for_the_names(text):
    with pytest.raises(BadFile, match="Line 1: this looks like data"):
        columns(text)


@pytest.mark.parametrize("header", ["town,2019,2021", "label,0,1", "town,size,0.5", "a,b,c"])
def test_numbers_can_name_columns(header):
    assert list(columns(f"{header}\na,5,6\nb,7,8")) == header.split(",")


def test_the_row_names_of_r_and_pandas_are_kept():
    assert columns('"","x"\n"Kano",1\n"Oyo",2') == {"row_id": ["Kano", "Oyo"], "x": [1, 2]}
    assert columns(",x\n17,1\n4,2") == {"row_id": [17, 4], "x": [1, 2]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["130", "?", ".", "..", "\\N"], [130, np.nan, np.nan, np.nan, np.nan]),
        (["$2.39", "$1,016.98", "-$3.50", "($4.00)", "$-1", "7"], [2.39, 1016.98, -3.5, -4, -1, 7]),
        (["$4,000", "$250"], [4000, 250]),
        (["1.200,50 €", "3 €"], [1200.5, 3]),
        (["45%", "0.7 %", "-100%", "0"], [0.45, 0.007, -1, 0]),
        (["0", "1", "0", "3+"], ["0", "1", "0", "3+"]),
        (["$", "$$", "$$$"], ["$", "$$", "$$$"]),
    ],
)
def test_a_column_has_the_values_that_its_spreadsheet_had(cells, expected):
    found = columns("x\ty\n" + "".join(f"{cell}\ta\n" for cell in cells))["x"]
    np.testing.assert_equal(found, expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n$5,a\n£5,b", "Line 3: “£5” in the column “x” is in another unit"),
        ("x,y\n5%,a\n5,b", "Line 3: “5” in the column “x” is in another unit"),
        ("x,y\n€1.200,a", "could be 1200 or 1.200; write it as 1200 or as 1.2000"),
        ("x,y\n5,a\n6,b\n-,c", "is not a number"),
        ('"x";"y"\n"1";5;6\n"2";7;8', "a row's name, as R writes it"),
        ("name  x    y\noak   0.4  12\nelm   0.3  9", "only spaces part the columns"),
        ("x,y,\n1,2,3", "column 3 has values but no name"),
    ],
)
def test_a_dataset_in_doubt_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadFile, match=cause):
        columns(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{\\rtf1\\ansi x,y\\\n1,2}", "rich text"),
        (b"%PDF-1.7\n\x00", "a PDF"),
        (b"\n\n<!DOCTYPE html>\n<html>", "web page"),
        ("<html>\n<body><table>".encode("utf-16"), "web page"),
        (b"version https://git-lfs.example/spec/v1\noid sha256:00\n", "Git LFS"),
    ],
)
def test_a_file_of_another_format_is_called_what_it_is(data, cause):
    with pytest.raises(NotText, match=cause):
        text_of(data)


def test_a_word_document_is_not_called_a_zip_file():
    with pytest.raises(BadBank, match="is a document"):
        convert_bank(zipped({"word/document.xml": b"<document/>"}))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a:\tb\t", "b"),
        ("a:\n  -\tb", ["b"]),
        ("a: 0.5 # a half", "0.5"),
        ("a: b  # a comment", "b"),
        ("a: Pasted\tfrom a table", "Pasted\tfrom a table"),
        ("a: [Why?, How]", ["Why?", "How"]),
        ("a: 'the # of rows' # a comment", "the # of rows"),
        (r"a: '$\theta$'", r"$\theta$"),
        (r'a: "$\\theta$\nnext"', "$\\theta$\nnext"),
    ],
)
def test_settings_keep_their_text(text, value):
    assert Yaml.read(text, "", 1).values == {"a": value}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a: Model #2", "lost at the #"),
        ("a: the # of rows", "lost at the #"),
        ("a: # of rows", "lost at the #"),
        (r'a: "$\theta$"', "single quotes"),
        (r'a: "$\frac12$"', "single quotes"),
        (r'a: "$\sigma$"', "single quotes"),
        ("a:\n\t- b", "not tabs"),
        ("a: “Trees: depth”", "Curly quotes"),
        ("a:b\nc: d", "space after the colon"),
    ],
)
def test_settings_that_would_be_misread_are_refused_with_the_cure(text, advice):
    with pytest.raises(Unsound, match=advice):
        Yaml.read(text, "", 1)


@pytest.mark.parametrize("text", ["Model #2", "$\\theta$ \n$\\nabla$", "a:\tb\t", "# of rows", ""])
def test_settings_that_fitmark_writes_are_never_in_doubt(text):
    assert split_front_matter(with_front_matter({"a": text}, ""), "")[0].values == {"a": text}


def saved_with_name(name, others=()):
    """zipfile would mark a name that is not ASCII as UTF-8, which Finder and Explorer do not."""
    data, stand_in = io.BytesIO(), "N" * len(name)
    with zipfile.ZipFile(data, "w") as archive:
        for member, content in [(stand_in, b"\x89PNG\r\n"), *others]:
            archive.writestr(member, content)
    return data.getvalue().replace(stand_in.encode(), name)


@pytest.mark.parametrize(
    "name", [unicodedata.normalize("NFD", "café.png").encode(), "café.png".encode("cp437")]
)
def test_a_bank_finds_an_image_whose_name_has_an_accent(name):
    bank = "1.  Which? ![A plot](café.png)\n*a) This\nb)  That\n"
    files = convert_bank(saved_with_name(name, [("bank.txt", bank), ("._bank.txt", b"\x00")])).files
    assert b"\x89PNG\r\n" in files.values()


def test_hidden_files_never_stop_a_zip_file():
    link = zipfile.ZipInfo("course/.venv/bin/python")
    link.external_attr = stat.S_IFLNK << 16
    data = saved_with_name(b"course/a.png", [(link, "python3"), ("course/Icon\r", "")])
    assert list(unzipped(data)) == ["course/a.png"]


def test_a_dataset_named_on_a_mac_is_found_by_its_name(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / unicodedata.normalize("NFD", "Café.csv")).write_text("x\n1\n")
    assert len(Folder(tmp_path).table("café")) == 1


@pytest.mark.parametrize("data", [b"x" + b"\n1" * 2**21, b"x," * 20_000 + b"\n1"], ids=["rows", "columns"])
def test_a_dataset_of_a_shape_that_would_take_gigabytes_is_refused(data):
    with pytest.raises(BadFile, match="too large"):
        read_dataset(data)
