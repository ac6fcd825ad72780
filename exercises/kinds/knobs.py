"""Move a figure's sliders until a measure is good enough. The server works the measure out for itself."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import model_validator

from exercises.figures import Figure
from exercises.kinds.base import Kind, Response, Trial, Unusable, Variant, places_in, scored
from exercises.kinds.quantity import Typed, exact
from exercises.typed_numbers import Unreadable, read_number
from grading.values.show import number
from grading.verdict import Status, Verdict

MEASURES = {
    "mae": "mean absolute error",
    "mse": "mean squared error",
    "sse": "sum of squared errors",
    "held_out_mse": "held-out mean squared error",
    "r2": "R²",
}


class Knobs(Kind):
    kind: Literal["knobs"] = "knobs"
    figure: Figure
    measure: str
    at_most: Typed | None = None
    at_least: Typed | None = None

    @model_validator(mode="after")
    def has_one_goal(self) -> Self:
        if (self.at_most is None) == (self.at_least is None):
            raise ValueError("Set either `at_most` or `at_least`.")
        if not self.figure.sliders:
            raise ValueError("The figure has no slider.")
        self.figure.measure(self.measure, self.start)
        return self

    @property
    def start(self) -> list[int]:
        return [slider.start for slider in self.figure.sliders]

    @property
    def measure_name(self) -> str:
        return MEASURES.get(self.measure, self.measure.replace("_", " "))

    def written(self, value: float) -> str:
        return f"{number(value * 100)}%" if self.measure == "accuracy" else f"{float(number(value)):,.10g}"

    @property
    def goal(self) -> str:
        if self.at_most is not None:
            return f"{self.written(self.at_most)} or less"
        return f"{self.written(self.at_least or 0)} or more"

    def form(self, variant: Variant, draft: Response) -> dict[str, Any]:
        return {"figure": self.figure, "goal": f"Bring the {self.measure_name} to {self.goal}."}

    def from_text(self, variant: Variant, text: str) -> Response:
        try:
            values = [read_number(piece) for piece in text.split(";")]
        except Unreadable:
            return []
        if len(values) != len(self.figure.sliders):
            return []
        places = [
            {exact(stop): str(i) for i, stop in enumerate(s.stops) if not isinstance(stop, str)}
            for s in self.figure.sliders
        ]
        return [known.get(value, "") for known, value in zip(places, values, strict=True)]

    def positions(self, response: Response) -> list[int]:
        sliders, complaint = self.figure.sliders, "Set every slider to one of its values."
        if len(response) != len(sliders):
            raise Unusable(complaint)
        return [
            places_in([text], len(s.stops), complaint)[0] for text, s in zip(response, sliders, strict=True)
        ]

    def in_words(self, variant: Variant, response: Response) -> str:
        try:
            pairs = zip(self.figure.sliders, self.positions(response), strict=True)
        except Unusable:
            return ""
        return ", ".join(f"{slider.name} = {slider.text(position)}" for slider, position in pairs)

    def judge(self, variant: Variant, response: Response, decimal_mark: str) -> Verdict:
        value = self.figure.measure(self.measure, self.positions(response))
        reached = f"Your {self.measure_name} is {self.written(value)}"
        if self.at_most is not None:
            met = exact(value) <= exact(self.at_most)
        else:
            met = exact(value) >= exact(self.at_least or 0)
        return (
            scored(1, f"{reached}, which meets the goal.")
            if met
            else scored(0, f"{reached}. The goal is {self.goal}. Move a slider, and see which way it goes.")
        )

    def trials(self, variant: Variant) -> Iterator[Trial]:
        _, best = self.figure.best(self.measure, lowest=self.at_most is not None)
        yield [str(position) for position in best], Status.CORRECT
        yield [str(position) for position in self.start], Status.INCORRECT
        yield ["-1"] * len(best), Status.INVALID
