"""Type a word or a short phrase."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal

from pydantic import Field

from exercises.front_matter import Settings
from exercises.kinds.base import Kind, Response, Trial, Unusable, Variant, scored
from grading.verdict import Status, Verdict

LONGEST = 200
ACCENT = re.compile("[\u0300-\u036f\ufe0f]")  # Other marks, such as the vowels of Hindi, tell words apart.
STRAIGHT_QUOTES = str.maketrans('‘’“”"−', "'''''-")


class WrongText(Settings):
    id: str
    answers: list[str] = Field(min_length=1)
    message: str


class Text(Kind):
    kind: Literal["text"] = "text"
    accept: list[str] = Field(min_length=1)
    mistakes: list[WrongText] = []
    otherwise: str = "That is not the answer."
    code: bool = False  # Then letter case and punctuation count, and only spaces do not.

    def essence(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", text).translate(STRAIGHT_QUOTES)
        if self.code:
            return "".join(text.split()).strip("`")
        text = re.sub(r"^\W*(?:the|an?) +(?=\w)", "", text.casefold())
        # Spaces and hyphens are free. A sign or a point belongs to the number that follows it.
        text = re.sub(r"[-.](?!\d)", "", ACCENT.sub("", unicodedata.normalize("NFD", text)))
        return "".join(c for c in text if c in "-.+#<>=*/" or unicodedata.category(c)[0] in "LMN")

    def mistaken(self, variant: Variant) -> list[tuple[str, Response]]:
        return [(mistake.id, [variant.fill(text)]) for mistake in self.mistakes for text in mistake.answers]

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        typed = " ".join(response)
        if len(typed) > LONGEST or not (given := self.essence(typed)):
            raise Unusable("Type a word or a short phrase.")
        accepted = [self.essence(variant.fill(text)) for text in self.accept]
        if given in accepted:
            return scored(1, "Right.")
        for mistake in self.mistakes:
            if given in [self.essence(variant.fill(text)) for text in mistake.answers]:
                return scored(0, variant.fill(mistake.message), diagnosis=mistake.id)
        if get_close_matches(given, accepted, 1, 0.88):
            return scored(0, "That is very near. Check how it is written.")
        return scored(0, variant.fill(self.otherwise))

    def trials(self, variant: Variant) -> Iterator[Trial]:
        yield from (([variant.fill(text)], Status.CORRECT) for text in self.accept)
        yield ["something else entirely"], Status.INCORRECT
        yield [" "], Status.INVALID
