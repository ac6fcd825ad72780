"""Turn the bytes of a file that someone saved into text."""

import logging

from bs4.dammit import UnicodeDammit

from grading.text import unix_newlines

logging.getLogger("bs4.dammit").disabled = True  # It warns of undecodable bytes in an empty file.


class NotText(ValueError):
    """The bytes are not a text file. The message is for whoever sent them."""


def text_of(data: bytes) -> str:
    """The text, with Unix newlines and no byte-order mark."""
    # It takes the first encoding that fits. A detector that weighs the odds garbles some valid UTF-8.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\x00" in text:
        raise NotText("This file could not be read as text; save it as plain text in UTF-8.")
    return unix_newlines(text.removeprefix("\ufeff"))
