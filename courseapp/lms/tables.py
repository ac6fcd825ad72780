"""Any uploaded table as rows of text, told by its content and not by its name."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from exercises.csv_rows import MAX_BYTES, MAX_CELLS, ZIP, Row, all_rows, check_size, is_workbook, text_in
from exercises.files import BadFile
from grading.text import quoted

MAX_UNPACKED_BYTES = 150_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000

TOO_LARGE = (
    f"This table is too large: the limits are {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
    f"{MAX_CELLS:,} cells. Delete what is not needed, and any stray cell far from the rest."
)
REFUSALS = {
    "size": TOO_LARGE,
    "password": "This workbook has a password; save a copy without one.",
    "damage": "This is not a workbook that can be read; open it in a spreadsheet and save it as CSV.",
    "crash": "This workbook is damaged, or too large once unpacked; save the sheet as CSV.",
}


@dataclass(frozen=True)
class Table:
    rows: list[Row]  # Those that are not empty, any title among them, numbered as a spreadsheet shows them.
    delimiter: str = ""  # None for a workbook.
    sheets: list[str] = field(default_factory=list)  # A workbook's filled sheets; the first was read.


def read_table(data: bytes) -> Table:
    return workbook_table(data) if is_workbook(data) else text_table(text_in(data))


def as_csv(data: bytes) -> bytes:
    """A workbook's first sheet as CSV, with each row on the line of its number. Text comes back as it is."""
    if not is_workbook(data):
        return data
    table = workbook_table(data)
    if len(table.sheets) > 1 and all(row.extent == 1 for row in table.rows):
        raise BadFile(
            f"The first sheet, {quoted(table.sheets[0])}, holds no table; move the data's sheet first."
        )
    text, line = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in table.rows:
        text.write("\n" * (row.line - line - 1))
        writer.writerow(row.cells)
        line = row.line
    return text.getvalue().encode()


def text_table(text: str) -> Table:
    rows, delimiter = all_rows(text)
    return Table(within_limits(rows), delimiter)


def workbook_table(data: bytes) -> Table:
    check_size(data)
    if data.startswith(ZIP) and unpacked_size(data) > MAX_UNPACKED_BYTES:
        raise BadFile(f"This workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV.")
    program = Path(__file__).with_name("workbook.py")
    command = [sys.executable, "-P", str(program), str(MAX_CELLS), str(2 * MAX_BYTES)]
    ended = subprocess.run(command, input=data, capture_output=True, check=False)
    found = {"refused": "crash"} if ended.returncode else json.loads(ended.stdout)
    if "refused" in found:
        raise BadFile(REFUSALS[found["refused"]])
    return Table(within_limits(Row(*row) for row in found["rows"]), sheets=list(found["sheets"]))


def unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadFile(REFUSALS["damage"]) from error


def within_limits(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice(rows, MAX_ROWS + 1))
    if not kept:
        raise BadFile("The file is empty.")
    width = max(row.extent for row in kept)
    if len(kept) > MAX_ROWS or width > MAX_COLUMNS or len(kept) * width > MAX_CELLS:
        raise BadFile(TOO_LARGE)
    return kept


def cell(row: Row, place: int | None) -> str:
    """Rows that are typed often stop short of the last column."""
    return row.cells[place] if place is not None and place < len(row.cells) else ""
