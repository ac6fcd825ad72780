"""Turn the bytes of a file that someone saved into text."""

import charset_normalizer

from grading.text import unix_newlines


class NotText(ValueError):
    """The bytes are not a text file. The message is for whoever sent them."""


def text_of(data: bytes) -> str:
    """The text, with Unix newlines and no byte-order mark."""
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\x00" in str(match):
        raise NotText("This file could not be read as text; save it as plain text in UTF-8.")
    return unix_newlines(str(match).removeprefix("\ufeff"))
