"""Text from outside, made safe to store and to show."""

import re
from collections.abc import Sequence

# PostgreSQL refuses NUL and lone surrogates, and a terminal obeys the other control characters.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
MOST_NAMED = 10


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    return UNSAFE.sub("\ufffd", unix_newlines(text))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str, limit: int = 60) -> str:
    return f"“{printable(shortened(text, limit))}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(names: Sequence[str], separator: str = ", ", most: int = MOST_NAMED) -> str:
    more = len(names) - most
    return separator.join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
