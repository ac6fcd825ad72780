"""Turn the bytes of a file that someone saved into text, or say why that cannot be done."""

import logging
import re

from bs4.dammit import UnicodeDammit

from grading.text import unix_newlines

logging.getLogger("bs4.dammit").disabled = True  # It warns of undecodable bytes in an empty file.

# What people get when they mean to save or download a text file, whatever it is then called.
OTHER_FORMATS = {
    r"\{\\rtf": "This file is rich text; save it as plain text. In TextEdit, choose Format, Make Plain Text.",
    r"%PDF-": "This file is a PDF; use the file that it was made from.",
    r"(?i)\s*+<(?:!doctype html|html \w|html>\s*+<(?:head|body))": (
        "This file is a web page. Download the file itself or, if it shows a table, open it in a spreadsheet "
        "and save it as CSV."
    ),
    r"version \S+git-lfs": "This file only points to one in Git LFS; fetch that with git lfs pull.",
}


class BadFile(ValueError):
    """The file is broken or ambiguous. The message is for whoever sent it."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.text, self.line = message, line


class NotText(BadFile):
    pass


def text_of(data: bytes) -> str:
    """The text, with Unix newlines and no byte-order mark."""
    # It takes the first encoding that fits. A detector that weighs the odds garbles some valid UTF-8.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    for start, advice in OTHER_FORMATS.items():
        if re.match(start, text or ""):
            raise NotText(advice)
    if text is None or "\x00" in text:
        raise NotText("This file could not be read as text; save it as plain text in UTF-8.")
    return unix_newlines(text.removeprefix("\ufeff"))
