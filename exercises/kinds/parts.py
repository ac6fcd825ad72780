"""Fill in several numbers. An early slip is carried forward, so that it is charged only once."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, repeat
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from exercises.kinds.base import Kind, Response, Trial, Unusable, Variant, scored
from exercises.kinds.quantity import Quantity, exact
from exercises.typed_numbers import Unreadable, read_number
from grading.verdict import Remark, Status, Verdict

NAME = re.compile(r"\b[A-Za-z_]\w*")

CARRIED = "This follows from your earlier answers, so it earns its mark."
EASED = "This fits your earlier answers, but they leave nothing to work out here. Mend them first."


class Blank(Quantity):
    name: str = Field(pattern=r"^[A-Za-z_]\w*$")
    label: str
    weight: int = Field(1, ge=1)
    follows: str = ""  # Arithmetic on the variant's values and the earlier blanks.

    def carried(self, known: dict[str, Any]) -> Fraction | None:
        """What this blank comes to, from the given numbers."""
        try:
            sums = NAME.sub(lambda name: f"({float(known[name[0]]):.12g})", self.follows)
            return read_number(sums)
        except (Unreadable, KeyError, TypeError, ValueError):
            return None

    def is_eased(self, value: Fraction, known: dict[str, Any]) -> bool:
        """Whether the answer is zero, or a zero has left only a number to copy. Neither shows a method."""
        used = [f"{float(known[name]):.12g}" for name in NAME.findall(self.follows)]
        return value == 0 or ("0" in used and f"{float(value):.12g}" in used)


class Parts(Kind):
    kind: Literal["parts"] = "parts"
    blanks: list[Blank] = Field(min_length=2, max_length=20)

    @model_validator(mode="after")
    def has_distinct_names(self) -> Self:
        if len({blank.name for blank in self.blanks}) < len(self.blanks):
            raise ValueError("Two blanks have the same name.")
        return self

    def outputs(self) -> list[str]:
        return [blank.name for blank in self.blanks if blank.answer is None]

    def keys(self, worked_out: dict[str, float]) -> list[Fraction]:
        return [exact(worked_out[b.name] if b.answer is None else b.answer) for b in self.blanks]

    def agree(self, values: list[Fraction], keys: list[Fraction]) -> bool:
        return all(map(Blank.accepts, self.blanks, values, keys))

    def mistaken(self, variant: Variant) -> list[tuple[str, Response]]:
        return [(m.id, list(map(Blank.write, self.blanks, self.keys(m.key)))) for m in variant.mistakes]

    def form(self, variant: Variant, draft: Response) -> dict[str, Any]:
        texts = zip(self.blanks, chain(draft, repeat("")), strict=False)
        return {"blanks": [b.field() | {"label": variant.fill(b.label), "text": text} for b, text in texts]}

    def from_text(self, variant: Variant, text: str) -> Response:
        return text.split(";")

    def echo(self, place: int, text: str, decimal_mark: str) -> str:
        return self.blanks[place].reading(text, decimal_mark) if 0 <= place < len(self.blanks) else ""

    def values_in(self, response: Response, decimal_mark: str) -> list[Fraction]:
        if len(response) != len(self.blanks):
            raise Unusable(f"Give {len(self.blanks)} numbers, one for each blank.")
        values = []
        for number, (blank, text) in enumerate(zip(self.blanks, response, strict=True), 1):
            try:
                values.append(blank.read(text, decimal_mark))
            except Unusable as problem:
                raise Unusable(f"Blank {number}: {problem}") from problem
        return values

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        values, known, remarks = self.values_in(response, decimal_mark), dict(variant.values), []
        keys = self.keys(variant.key)
        for blank, value, key in zip(self.blanks, values, keys, strict=True):
            if blank.accepts(value, key):
                right, text = True, ""
            elif (
                blank.follows
                and (carried := blank.carried(known)) is not None
                and blank.accepts(value, carried)
            ):
                right = not blank.is_eased(value, known)
                text = CARRIED if right else EASED
            else:
                right, text = False, blank.scale_advice(value, key) or blank.general_reason(value, key)
            remarks.append(Remark(about=variant.fill(blank.label), right=right, text=text))
            known[blank.name] = value
        earned = sum(blank.weight for blank, remark in zip(self.blanks, remarks, strict=True) if remark.right)
        score = Fraction(earned, sum(blank.weight for blank in self.blanks))
        if score == 1:
            return scored(1, "Right, every one.", remarks)
        named = ((mistake, self.keys(mistake.key)) for mistake in variant.mistakes)
        mistakes = [(mistake, wrong) for mistake, wrong in named if not self.agree(wrong, keys)]
        for mistake, wrong in mistakes:
            if self.agree(values, wrong):
                # A credit can raise the score, and never takes away what the right blanks earned.
                return scored(
                    max(float(score), mistake.credit), variant.fill(mistake.message), remarks, mistake.id
                )
        for mistake, wrong in mistakes:
            if all(map(Blank.resembles, self.blanks, values, wrong)):
                return scored(score, variant.fill(mistake.message), remarks, mistake.id)
        # A second slip must not hide the first, if only one mistake begins that way.
        end = [remark.right for remark in remarks].index(False) + 1
        begun = {mistake.id: mistake for mistake, wrong in mistakes if self.agree(values[:end], wrong)}
        if len(begun) == 1:
            [mistake] = begun.values()
            return scored(score, variant.fill(mistake.message), remarks, mistake.id)
        tally = f"Blanks right: {sum(remark.right for remark in remarks)} of {len(remarks)}."
        return scored(score, f"{tally} Go back to the first that is wrong, and check each step.", remarks)

    def trials(self, variant: Variant) -> Iterator[Trial]:
        keys = self.keys(variant.key)
        right = list(map(Blank.write_key, self.blanks, keys))
        yield right, Status.CORRECT
        known = variant.values | {blank.name: key for blank, key in zip(self.blanks, keys, strict=True)}
        for place, blank in enumerate(self.blanks):
            yield [*right[:place], blank.far_from(float(keys[place])), *right[place + 1 :]], Status.PARTIAL
            if blank.follows:
                earlier = {
                    name: v for name, v in known.items() if name not in [b.name for b in self.blanks[place:]]
                }
                carried = blank.carried(earlier)
                if carried is None or not blank.accepts(carried, keys[place]):
                    raise ValueError(f"`follows` of the blank {blank.name} does not come to its key.")
        yield right[1:], Status.INVALID
