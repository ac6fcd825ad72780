"""Find the header and the rows in the text of a CSV file, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from exercises.files import BadFile, text_of

MAX_BYTES = 10_000_000
MAX_CELLS = 3_000_000
MAX_LINES = 2**20  # A spreadsheet may save every one of its empty rows.
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # .xlsx and .ods; .xls.
# The comma comes last and so loses ties: it is the one that also turns up inside numbers and names.
DELIMITERS = "\t;|,"
ONE_COLUMN = "\t"  # Any delimiter that the file does not use would do.
SAMPLE_ROWS = 100
EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
NUMBER_WITH_COMMA = re.compile(r"[-+−]?[\d. ]+(?:,[\d.]+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells, up to the last one that is filled."""
        return max(place for place, cell in enumerate(self.cells, 1) if cell)


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadFile(f"The file is larger than {MAX_BYTES // 10**6} MB; keep fewer rows or columns.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def text_in(data: bytes) -> str:
    """Counting is quick, so a table that would take gigabytes is refused before it is split."""
    check_size(data)
    text = text_of(data)
    if text.count("\n") > MAX_LINES or max(map(text.count, DELIMITERS)) > MAX_CELLS:
        raise BadFile(f"This table is too large: it has over {MAX_LINES:,} lines or {MAX_CELLS:,} cells.")
    return text if text.strip(f"{DELIMITERS} \n") else ""


def all_rows(text: str) -> tuple[Iterator[Row], str]:
    """The rows that are not empty, any title among them, and the delimiter."""
    if hint := EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]  # The newline stays, to keep the line numbers.
    else:
        delimiter = delimiter_of(text)
    return rows_of(text, delimiter), delimiter


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    # Only strict mode notices a quote left open, but it also refuses spaces after a closing one.
    padded_quote = rf'(?<![^\n{re.escape(delimiter)}]) *+("(?:[^"]++|"")*+") *+'
    lines = io.StringIO(re.sub(padded_quote, r"\1", text) if '" ' in text else text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip().replace("\xa0", " ") for cell in raw]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        message = "a quotation mark is not closed at the end of its cell, or the cell is too long."
        raise BadFile(message, line) from error


def delimiter_of(text: str) -> str:
    samples = {delimiter: sample_of(text, delimiter) for delimiter in DELIMITERS}
    delimiter = max(samples, key=lambda delimiter: rows_that_fit(samples[delimiter]))
    rows = samples[delimiter]
    if not rows_that_fit(rows):
        # One column, unless the first line says otherwise: then the rows under it are ragged.
        in_header = (each for each, sample in samples.items() if sample and len(sample[0].cells) > 1)
        return next(in_header, ONE_COLUMN)
    is_one_column = len(rows[0].cells) == 1 and all(
        NUMBER_WITH_COMMA.fullmatch(delimiter.join(row.cells)) for row in rows[1:]
    )
    return ONE_COLUMN if is_one_column else delimiter


def sample_of(text: str, delimiter: str) -> list[Row]:
    rows = []
    with suppress(BadFile):  # Quotes look misplaced under the wrong delimiter.
        for row in islice(rows_of(text, delimiter), SAMPLE_ROWS):
            rows.append(row)
    return rows


def rows_that_fit(rows: list[Row]) -> int:
    width = usual_width(rows)
    return sum(len(row.cells) == width for row in rows) if width > 1 else 0


def usual_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def without_title(rows: list[Row]) -> list[Row]:
    """A title is narrower than the table, and is either a single cell or set apart by an empty row."""
    sample = rows[:SAMPLE_ROWS]
    width = min(usual_width(sample), max((row.extent for row in sample), default=0))
    start = 0
    for place, (row, below) in enumerate(pairwise(sample)):
        if row.extent >= width:
            break
        is_single_cell = place == start and sum(map(bool, row.cells)) == 1
        if is_single_cell or below.line > row.line + 1:
            start = place + 1
    return rows[start:]
