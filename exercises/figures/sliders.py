"""A setting as an author declares it, and the slider that it becomes."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from exercises.figures.numbers import written
from grading.verdict import Frozen

MOST_STOPS = 2000
LARGEST = 1e12  # Of settings and data alike, which keeps their squares and powers finite.


class Slider(Frozen):
    name: str
    label: str
    stops: list[float | str]
    start: int

    def text(self, position: int) -> str:
        return stop_text(self.stops[position])


def stop_text(stop: float | str) -> str:
    return stop if isinstance(stop, str) else written(stop, digits=12)


class Declared(Frozen):
    """Something read from an author's YAML, where a column named 2024 arrives as a number."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, serialize_by_alias=True)


def not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number, not yes or no")
    return value


Number = Annotated[float, BeforeValidator(not_boolean), Field(ge=-LARGEST, le=LARGEST)]


class Sliding(Declared):
    start: Number | None = None
    label: str | None = None

    @property
    def stops(self) -> list[float]:
        raise NotImplementedError

    @model_validator(mode="after")
    def can_slide(self) -> Self:
        stops = self.stops
        if len(stops) < 2 or len(set(stops)) < len(stops):
            raise ValueError(
                "a slider needs two or more stops, all different; for one, write just the number"
            )
        if self.start is not None and self.start not in stops:
            raise ValueError(f"`start` is {stop_text(self.start)}, which is not one of the slider's stops")
        return self


class Steps(Sliding):
    first: Number = Field(alias="from")
    to: Number
    step: Number = Field(1, gt=0)

    @property
    def stops(self) -> list[float]:
        # In binary, three steps of 0.1 would miss a score of exactly 0.3.
        first, last, step = (Decimal(repr(number)) for number in (self.first, self.to, self.step))
        count = math.floor((last - first) / step) + 1
        if count < 1:
            raise ValueError("`to` is below `from`")
        if count > MOST_STOPS:
            raise ValueError(f"the slider would have over {MOST_STOPS:,} stops; take a larger `step`")
        return [float(first + place * step) for place in range(count)]


class Listed(Sliding):
    values: list[Number] = Field(max_length=MOST_STOPS)

    @property
    def stops(self) -> list[float]:
        return self.values


def form_of(setting: Any) -> str:
    """The tags are in brackets so that a message can tell them from the author's keys."""
    if isinstance(setting, Listed) or (isinstance(setting, dict) and "values" in setting):
        return "[listed]"
    return "[steps]" if isinstance(setting, Steps | dict) else "[fixed]"


Setting = Annotated[
    Annotated[Number, Tag("[fixed]")] | Annotated[Steps, Tag("[steps]")] | Annotated[Listed, Tag("[listed]")],
    Discriminator(form_of),
]


def stops_of(setting: Setting) -> list[float]:
    return setting.stops if isinstance(setting, Sliding) else [setting]


def within(lowest: float, highest: float = LARGEST, whole: bool = False) -> AfterValidator:
    def check(setting: Setting) -> Setting:
        for stop in stops_of(setting):
            if whole and stop != int(stop):
                raise ValueError(f"{stop_text(stop)} is not a whole number")
            if not lowest <= stop <= highest:
                limit = f"least is {stop_text(lowest)}" if stop < lowest else f"most is {stop_text(highest)}"
                raise ValueError(f"it cannot be {stop_text(stop)}; the {limit}")
        return setting

    return AfterValidator(check)


Penalty = Annotated[Setting, within(0)]


@dataclass(frozen=True)
class Knob:
    """A setting as a family sees it. A fixed one has a single stop."""

    stops: list[float]
    start: float
    slider: Slider | None


def knob_of(name: str, setting: Setting) -> Knob:
    if not isinstance(setting, Sliding):
        return Knob([setting], setting, None)
    stops = setting.stops
    start = stops[0] if setting.start is None else setting.start
    slider = Slider(name=name, label=setting.label or name, stops=list(stops), start=stops.index(start))
    return Knob(stops, start, slider)
