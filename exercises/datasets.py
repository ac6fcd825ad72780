"""Read an instructor's CSV file into a table, however it was saved.

A file that is merely untidy gives the same table as a clean one. A file that could mean two things is
refused, because a misread number would end up in every student's marks.
"""

import re
from itertools import pairwise

import numpy as np

from exercises.columns import MISSING, Cells, number_array, numbers_of, readings_of
from exercises.csv_rows import SAMPLE_ROWS, Row, all_rows, is_workbook, text_in, without_title
from exercises.files import BadFile
from exercises.numerals import marks_shown
from grading.text import counted, quoted
from grading.values.types import Table

MAX_COLUMNS = 2**14  # As in a spreadsheet.
ROW_ID = "row_id"
YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
TOTALS = frozenset({"total", "totals", "grand total"})


def read_dataset(data: bytes) -> Table:
    """Whole numbers come as int64, other numbers as float64 (NaN where missing), and text as objects."""
    if is_workbook(data):
        raise BadFile("This is an Excel workbook or a zip archive, not a CSV file; save the sheet as CSV.")
    found_rows, delimiter = all_rows(text_in(data))
    rows = without_title(list(found_rows))
    if len(rows) < 2:
        raise BadFile("The file has no rows of data; it needs a line of column names and rows under it.")
    columns = columns_of(rows[0], rows[1:])
    numbers = {column.name: found for column in columns if (found := numbers_of(column)) is not None}
    file_marks = {mark for found in numbers.values() for mark in marks_shown(found)}
    arrays = {}
    for column in columns:
        array = None
        if column.name in numbers:
            array = number_array(column, numbers[column.name], file_marks, delimiter)
        arrays[column.name] = np.array(column.texts, object) if array is None else array
    return Table(arrays)


def columns_of(header: Row, rows: list[Row]) -> list[Cells]:
    if len(header.cells) == 1 and all(is_spaced_out(row.cells[0]) for row in rows[:SAMPLE_ROWS]):
        raise BadFile(
            "only spaces part the columns; open it in a spreadsheet and save it as CSV.", rows[0].line
        )
    check_widths(header, rows)
    check_for_total(rows)
    lines = [row.line for row in rows]
    columns = []
    for place, name in enumerate(header.cells[: header.extent]):
        texts = [row.cells[place] for row in rows]
        if name:
            columns.append(Cells(name, texts, lines))
        elif place == 0 and are_row_names(texts):
            columns += [] if are_row_numbers(texts) else [Cells(ROW_ID, texts, lines)]
        elif any(texts):
            raise nameless(place + 1, header)
    check_names(columns, header.line)
    return columns


def is_spaced_out(cell: str) -> bool:
    """Several numbers, and not one that is grouped by spaces."""
    return not readings_of(cell) and sum(bool(readings_of(word)) for word in cell.split()[:20]) > 1


def check_widths(header: Row, rows: list[Row]) -> None:
    named = header.extent
    if named > MAX_COLUMNS:
        raise BadFile(f"This table is too large: it has over {MAX_COLUMNS:,} columns.")
    for row in rows:
        if len(row.cells) >= named and not any(row.cells[named:]):
            continue
        if named < row.extent <= len(header.cells):
            raise nameless(row.extent, header)
        advice = "Look for a missing cell, or a separator in a cell that is not in quotation marks."
        if all(len(other.cells) == named + 1 for other in rows):
            advice += " If the first cell is a row's name, as R writes it, give that column a name."
        cells = counted(len(row.cells), "cell")
        raise BadFile(f"this row has {cells}, but the header has {named}. {advice}", row.line)


def nameless(number: int, header: Row) -> BadFile:
    return BadFile(f"column {number} has values but no name; name it or delete it.", header.line)


def check_names(columns: list[Cells], line: int) -> None:
    if is_first_row_data(columns):
        raise BadFile(
            "this looks like data, not column names; add a line of names, in words, above it.", line
        )
    seen = set()
    for column in columns:
        if column.name.casefold() in seen:
            raise BadFile(f"the column name {quoted(column.name)} is used twice; rename one of them.", line)
        seen.add(column.name.casefold())


def is_first_row_data(columns: list[Cells]) -> bool:
    """Many classic datasets have no header. Their first row is like those under it."""
    if not any(character.isalpha() for column in columns for character in column.name):
        return True
    over_numbers = [column.name for column in columns if are_mostly_numbers(column.texts[:SAMPLE_ROWS])]
    if not all(readings_of(name) or name.lower() in MISSING for name in over_numbers):
        return False
    if over_numbers and not are_a_series(over_numbers):
        return True
    return 2 * sum(column.name in column.texts for column in columns) > len(columns)


def are_mostly_numbers(texts: list[str]) -> bool:
    filled = [text for text in texts if text.lower() not in MISSING]
    return 2 * sum(bool(readings_of(text)) for text in filled) > len(filled)


def are_a_series(names: list[str]) -> bool:
    """Years, or pixels 0, 1, 2 and so on, are numbers that do name columns."""
    if all(map(YEAR.fullmatch, names)):
        return True
    is_whole = len(names) > 1 and all(map(str.isdecimal, names))
    return is_whole and all(int(after) == int(before) + 1 for before, after in pairwise(names))


def check_for_total(rows: list[Row]) -> None:
    """Under a column of text, a spreadsheet's sums would pass for one more observation."""
    labels = [next(filter(None, row.cells)).lower().rstrip(":") for row in rows]
    if labels[-1] in TOTALS and labels.count(labels[-1]) == 1:
        raise BadFile("this is a row of totals, not of data; delete it.", rows[-1].line)


def are_row_names(texts: list[str]) -> bool:
    """pandas and R write these as a first column with no name."""
    return all(texts) and len(set(texts)) == len(texts)


def are_row_numbers(texts: list[str]) -> bool:
    return any(all(text == str(place) for place, text in enumerate(texts, first)) for first in (0, 1))
