"""The limits on a submission's text, checked before it is stored or run."""

from grading.text import printable

MAX_SOURCE_CHARACTERS = 100_000


class UnusableSource(ValueError):
    """The message is for the student."""


def checked_source(source: str) -> str:
    if len(source) > MAX_SOURCE_CHARACTERS:
        raise UnusableSource(
            f"Your code is {len(source):,} characters long, and the limit is {MAX_SOURCE_CHARACTERS:,}. "
            "Leave out pasted data, and anything that the answer does not need."
        )
    if not source.strip():
        raise UnusableSource("There is no code to grade.")
    # A form feed is white space to Python, and the other control characters mean nothing outside a string.
    return printable(source.replace("\f", "").removeprefix("\ufeff"))
