"""Type a word or a short phrase."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, Self

from pydantic import Field, model_validator

from exercises.front_matter import Settings
from exercises.kinds.answers import Wording, with_a_key
from exercises.kinds.base import Commented, Response, Trial, Unusable, Variant, scored
from grading.verdict import Status, Verdict

LONGEST = 200
ACCENT = re.compile("[\u0300-\u036f\ufe0f]")  # Other marks, such as the vowels of Hindi, tell words apart.
DIGIT = re.compile(r"\d")
LEAD_IN = re.compile(r"^\W*(?:(?:it|this|that)(?: is|'s)(?: called)?(?: the| an?)?|the|an?) +(?=\w)")
STRAIGHT_QUOTES = str.maketrans('‘’“”"−', "'''''-")


@lru_cache(maxsize=1024)  # Each answer is compared with the same keys and mistakes.
def essence_of(text: str, is_code: bool) -> str:
    text = unicodedata.normalize("NFKC", text).translate(STRAIGHT_QUOTES)
    if is_code:
        return "".join(text.split()).strip("`")
    text = LEAD_IN.sub("", text.casefold())
    # Spaces and hyphens are free. A sign or a point belongs to the number that follows it.
    text = re.sub(r"[-.](?!\d)", "", ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return "".join(c for c in text if c in "-.+#<>=*/" or unicodedata.category(c)[0] in "LMN")


def may_be_misspelt(given: str, key: str) -> bool:
    """Another digit makes another answer, and so does a prefix, as in “unsupervised” or “not linear”."""
    shorter, longer = sorted((given, key), key=len)
    return DIGIT.findall(given) == DIGIT.findall(key) and not longer[2:].endswith(shorter)


class WrongText(Settings):
    id: str
    answers: list[str] = Field(min_length=1)
    message: str


class Text(Commented):
    kind: Literal["text"] = "text"
    accept: list[str] = []
    mistakes: list[WrongText] = []
    otherwise: str = "That is not the answer."
    code: bool = False  # Then letter case and punctuation count, and only spaces do not.
    answers: list[Wording] = []  # In place of `accept`. They are compared letter for letter.
    wildcards: bool = False
    match_case: bool = False

    @model_validator(mode="after")
    def has_one_key(self) -> Self:
        if bool(self.accept) == bool(self.answers):
            raise ValueError("Give `accept`, or else `answers`.")
        if self.answers and (self.mistakes or self.code):
            raise ValueError("`mistakes` and `code` go with `accept`, and not with `answers`.")
        if self.accept and (self.wildcards or self.match_case):
            raise ValueError("`wildcards` and `match_case` go with `answers`, and not with `accept`.")
        with_a_key(self.answers)
        return self

    def first_fitting(self, typed: str) -> Wording | None:
        rules = {"wildcards": self.wildcards, "match_case": self.match_case}
        return next((answer for answer in self.answers if answer.fits(typed, **rules)), None)

    def essence(self, text: str) -> str:
        return essence_of(text, self.code)

    def mistaken(self, variant: Variant) -> list[tuple[str, Response]]:
        return [(mistake.id, [variant.fill(text)]) for mistake in self.mistakes for text in mistake.answers]

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        typed = " ".join(response)
        if len(typed) > LONGEST or not (given := typed.strip() if self.answers else self.essence(typed)):
            raise Unusable("Type a word or a short phrase.")
        if answer := self.first_fitting(typed):
            return answer.verdict(variant, variant.fill(self.otherwise))
        accepted = [self.essence(variant.fill(text)) for text in self.accept]
        if given in accepted:
            return scored(1, "Right.")
        for mistake in self.mistakes:
            if given in [self.essence(variant.fill(text)) for text in mistake.answers]:
                return scored(0, variant.fill(mistake.message), diagnosis=mistake.id)
        alike = [text for text in accepted if may_be_misspelt(given, text)]
        if get_close_matches(given, alike, 1, 0.88):
            return scored(0, "That is very near. Check how it is written.")
        return scored(0, variant.fill(self.otherwise))

    def trials(self, variant: Variant) -> Iterator[Trial]:
        yield from (([variant.fill(text)], Status.CORRECT) for text in self.accept)
        if self.answers:
            # A wildcard further up may catch one key, as long as another is left.
            keys = [answer.example(self.wildcards) for answer in self.answers if answer.credit == 1]
            standing = (key for key in keys if (found := self.first_fitting(key)) and found.credit == 1)
            yield [next(standing, keys[0])], Status.CORRECT
        else:
            yield ["something else entirely"], Status.INCORRECT
        yield [" "], Status.INVALID
