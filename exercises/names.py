"""Make a file's name out of a title."""

import unicodedata
from collections.abc import Container
from itertools import count


def folded(words: str) -> str:
    """Lower-case ASCII, with no accents or apostrophes."""
    return unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower().replace("'", "")


def first_free(stem: str, taken: Container[str], ending: str = "") -> str:
    names = (stem + f"-{copy}" * (copy > 1) + ending for copy in count(1))
    return next(name for name in names if name not in taken)
