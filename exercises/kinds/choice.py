"""Pick one option, or all that apply. Options are dealt from pools, and each has its reason."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from exercises.front_matter import Settings
from exercises.kinds.base import Kind, Response, Trial, Unusable, Variant, places_in, places_named, scored
from grading.text import counted
from grading.verdict import Remark, Status, Verdict


class Option(Settings):
    text: str = Field(min_length=1)
    why: str = Field(min_length=1)
    mistake: str | None = None


class Choice(Kind):
    is_typed = False
    kind: Literal["choice"] = "choice"
    right: list[Option] = Field(min_length=1)
    wrong: list[Option] = Field(min_length=1)
    multiple: bool = False
    show: int | None = Field(None, ge=2)

    @model_validator(mode="after")
    def has_enough_options(self) -> Self:
        texts = [option.text.casefold() for option in self.options]
        if len(set(texts)) < len(texts):
            raise ValueError("Two options have the same text.")
        if self.show and self.show > self.most_shown:
            raise ValueError(
                f"`show` is {self.show}, but only {self.most_shown} options can be shown together."
            )
        return self

    @property
    def options(self) -> list[Option]:
        return self.right + self.wrong

    @property
    def most_shown(self) -> int:
        return len(self.wrong) + (len(self.right) if self.multiple else 1)

    def layout(self, rng: Random) -> list[int]:
        size, right = self.show or self.most_shown, len(self.right)
        # At least one of each, so that neither ticking everything nor ticking nothing is ever right.
        count = rng.randint(max(1, size - len(self.wrong)), min(right, size - 1)) if self.multiple else 1
        dealt = rng.sample(range(right), count) + rng.sample(range(right, len(self.options)), size - count)
        return rng.sample(dealt, size)

    def texts(self, variant: Variant) -> list[str]:
        return [variant.fill(self.options[index].text) for index in variant.layout]

    def is_fair(self, variant: Variant) -> bool:
        return len(set(self.texts(variant))) == len(variant.layout)

    def right_places(self, variant: Variant) -> set[int]:
        return {place for place, index in enumerate(variant.layout) if index < len(self.right)}

    def form(self, variant: Variant, draft: Response) -> dict[str, Any]:
        options = [(text, str(place) in draft) for place, text in enumerate(self.texts(variant))]
        return {"options": options, "multiple": self.multiple}

    def from_text(self, variant: Variant, text: str) -> Response:
        return places_named(text, self.texts(variant))

    def in_words(self, variant: Variant, response: Response) -> str:
        return "; ".join(text for place, text in enumerate(self.texts(variant)) if str(place) in response)

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        complaint = "Tick at least one of the options." if self.multiple else "Choose one of the options."
        ticked = set(places_in(response, len(variant.layout), complaint))
        if not ticked or (len(ticked) > 1 and not self.multiple):
            raise Unusable(complaint)
        right, texts = self.right_places(variant), self.texts(variant)
        hits, slips = len(ticked & right), len(ticked - right)
        # Ticking everything earns 1 − 1.
        score = max(Fraction(hits, len(right)) - Fraction(slips, len(texts) - len(right)), Fraction(0))
        options = [self.options[index] for index in variant.layout]
        # Once the question is answered, the options left alone can be explained too.
        explained = sorted(range(len(texts)) if score == 1 else ticked, key=lambda place: place not in ticked)
        remarks = [
            Remark(about=texts[place], right=place in right, text=variant.fill(options[place].why))
            for place in explained
        ]
        diagnosis = next(filter(None, (options[place].mistake for place in sorted(ticked - right))), None)
        return scored(score, self.reason(hits, slips, len(right)), remarks, diagnosis)

    def reason(self, hits: int, slips: int, right: int) -> str:
        if not self.multiple or (hits == right and not slips):
            return ""  # The chosen option's own reason leads.
        wrong = f"You ticked {counted(slips, 'wrong option')}." if slips else "All that you ticked is right."
        return wrong + (" At least one right option is still unticked." if hits < right else "")

    def trials(self, variant: Variant) -> Iterator[Trial]:
        right, places = self.right_places(variant), range(len(variant.layout))
        yield [str(place) for place in sorted(right)], Status.CORRECT
        yield from (([str(place)], Status.INCORRECT) for place in places if place not in right)
        yield [str(place) for place in places], Status.INCORRECT if self.multiple else Status.INVALID
        yield [], Status.INVALID
