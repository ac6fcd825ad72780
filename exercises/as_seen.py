"""Find, in a corrected question, the options and fields that a student saw.

A response names places, and never changes. So each place must mean in the new version what it meant on the
student's page.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from exercises.kinds.base import Kind, Variant
from exercises.kinds.blanks import Blanks, own_variant
from exercises.kinds.choice import Choice
from exercises.kinds.code import Code
from exercises.kinds.knobs import Knobs
from exercises.kinds.match import Match
from exercises.kinds.number import Number
from exercises.kinds.order import Order
from exercises.kinds.parts import Parts
from exercises.kinds.quantity import Quantity
from exercises.kinds.text import Text
from exercises.kinds.written import Written
from grading.text import quoted

TOKEN = re.compile(r"[^\W\d_]+|\S")
FIGURES = re.compile(r"[\d.,−]+")
NEARLY_THE_SAME = 0.8  # "minimise" and "maximise" are 0.75 alike.


class CannotCarry(Exception):
    """What the student did has no certain meaning in the new version. The message is for staff."""


def is_respelt(before: str, after: str) -> bool:
    """Whether only spelling differs. Another number, sign or word makes another option."""
    old, new = (TOKEN.findall(text.strip().removesuffix(".")) for text in (before, after))
    return len(old) == len(new) and all(map(is_same_word, old, new))


def is_same_word(before: str, after: str) -> bool:
    if min(len(before), len(after)) < 3:
        return before == after or (len(before) == 2 and before.casefold() == after.casefold())
    before, after = before.casefold(), after.casefold()
    is_alike = (
        sorted(before) == sorted(after) or SequenceMatcher(None, before, after).ratio() > NEARLY_THE_SAME
    )
    return is_alike and before[0] == after[0]  # A prefix turns a word into its opposite.


def texts_of(listed: Sequence[Any], variant: Variant) -> list[str]:
    return [variant.fill(one.text) for one in listed]


class Comparer:
    def __init__(self) -> None:
        self.respelt: dict[str, str] = {}  # For staff to check. One variant stands for all the others.

    def layout(self, old: Kind, seen: Variant, new: Kind, now: Variant) -> list[int]:
        """`now` has the new version's values. Raises `CannotCarry`."""
        match old, new:
            case Choice(), Choice():
                if old.multiple != new.multiple:
                    raise CannotCarry("`multiple` has changed, so the student was asked for something else.")
                return self.found(seen.layout, texts_of(old.options, seen), texts_of(new.options, now))
            case Order(), Order():
                if len(old.steps) != len(new.steps):
                    raise CannotCarry("There is now another number of steps.")
                return self.found(seen.layout, texts_of(old.steps, seen), texts_of(new.steps, now))
            case Match(), Match():
                self.require_in_place(old.choices, new.choices, "List them under `groups`")
                return self.found(seen.layout, texts_of(old.items, seen), texts_of(new.items, now))
            case Blanks(), Blanks():
                self.require_same_blanks(old, seen, new, now)
            case Parts(), Parts():
                require_same_parts(old, new)
            case Number(), Number():
                require_same_unit(old, new)
            case Knobs(), Knobs():
                before, after = ([(s.name, s.stops) for s in kind.figure.sliders] for kind in (old, new))
                if before != after:
                    raise CannotCarry("The sliders, or their values, have changed.")
            case (Text(), Text()) | (Code(), Code()) | (Written(), Written()):
                pass
            case _ if type(old) is type(new):
                raise CannotCarry("This kind of question cannot be regraded.")
            case _:
                raise CannotCarry("It is now another kind of question.")
        return []

    def found(self, layout: Sequence[int], before: list[str], after: list[str]) -> list[int]:
        """Where each of the texts that were shown now stands."""
        if before == after:
            return list(layout)
        gone, come = set(before) - set(after), set(after) - set(before)
        places = []
        for text in (before[index] for index in layout):
            heirs = [text] if text in after else [new for new in come if is_respelt(text, new)]
            if not heirs:
                raise CannotCarry(f"{quoted(text)} was shown, and has been removed or reworded.")
            rivals = sum(is_respelt(old, heirs[0]) for old in gone) if text in gone else 1
            if (len(heirs), rivals, before.count(text), after.count(heirs[0])) != (1, 1, 1, 1):
                raise CannotCarry(f"{quoted(text)} was shown, and could now be either of two.")
            if text in gone and FIGURES.sub("", text) not in [FIGURES.sub("", one) for one in self.respelt]:
                self.respelt[text] = heirs[0]
            places.append(after.index(heirs[0]))
        return places

    def require_in_place(self, before: list[str], after: list[str], remedy: str) -> None:
        """For a drop-down, whose order is the version's own and no part of a variant."""
        places = list(range(len(before)))
        try:
            if self.found(places, before, after) == places:
                return
        except CannotCarry:
            pass
        listed = ", ".join(map(quoted, before))
        raise CannotCarry(f"A drop-down's choices have changed. {remedy} as they were shown: {listed}.")

    def require_same_blanks(self, old: Blanks, seen: Variant, new: Blanks, now: Variant) -> None:
        if [blank.kind for blank in old.blanks] != [blank.kind for blank in new.blanks]:
            raise CannotCarry("There are now other blanks.")
        for before, after in zip(old.blanks, new.blanks, strict=True):
            if isinstance(before, Choice) and isinstance(after, Choice):
                shown, listed = before.texts(own_variant(before, seen)), after.texts(own_variant(after, now))
                self.require_in_place(shown, listed, "Use `place` to keep them")
            elif isinstance(before, Number) and isinstance(after, Number):
                require_same_unit(before, after)


def require_same_parts(old: Parts, new: Parts) -> None:
    pairs = list(zip(old.blanks, new.blanks, strict=False))
    if len(old.blanks) != len(new.blanks) or any(a.name != b.name and a.label != b.label for a, b in pairs):
        raise CannotCarry("There are now other blanks.")
    for before, after in pairs:
        require_same_unit(before, after)


def require_same_unit(old: Quantity, new: Quantity) -> None:
    """Naming a unit where there was none changes no number, unless it is per cent."""
    is_named_now = not old.unit and new.unit != "%"
    if old.scale != new.scale or not (old.unit == new.unit or is_named_now):
        raise CannotCarry("The answer is now asked for in another unit.")
