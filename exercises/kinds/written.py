"""Write a few sentences, which a person marks."""

from collections.abc import Iterator
from typing import Literal

from exercises.kinds.base import Kind, Marker, Response, Trial, Unusable, Variant
from grading.verdict import Status

LONGEST = 20_000


class Written(Kind):
    marker = Marker.PERSON
    kind: Literal["written"] = "written"
    rubric: str = ""  # For the marker alone.

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> None:
        text = "".join(response)
        if not text.strip():
            raise Unusable("Write your answer first.")
        if len(text) > LONGEST:
            raise Unusable(f"Your answer is {len(text):,} characters long, and the limit is {LONGEST:,}.")

    def trials(self, variant: Variant) -> Iterator[Trial]:
        yield [" "], Status.INVALID
