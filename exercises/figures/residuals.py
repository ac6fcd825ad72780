"""Losses, and the pair of panels that sets a fit beside its residuals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from exercises.figures.axes import Axis
from exercises.figures.numbers import written
from exercises.figures.panel import CROWD, SQUARE, Panel, Series
from exercises.figures.thinning import MOST_POINTS, rows_label, rows_to_draw
from grading.values.types import Array

CURVE_SAMPLES = 120
MOST_HELD_OUT_POINTS = 100
ZERO = Series("guide")
STICKS = Series("residual", "Residual")

# The residuals run along the last axis, so that one call can score many fits.
LOSSES: dict[str, Callable[[Array], Array]] = {
    "mae": lambda residuals: np.abs(residuals).mean(axis=-1),
    "mse": lambda residuals: np.square(residuals).mean(axis=-1),
    "sse": lambda residuals: np.square(residuals).sum(axis=-1),
}
LOSS_LABELS = {"mae": "Mean absolute error", "mse": "Mean squared error", "sse": "Sum of squared errors"}


@dataclass(frozen=True, eq=False)
class Points:
    x: Array
    y: Array

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Array | slice) -> "Points":
        return Points(self.x[rows], self.y[rows])


def fit_panels(
    axes: tuple[Axis, Axis, Axis],
    predict: Callable[[Array], Array],
    fit_label: str,
    data: Points,
    held_out: Points | None = None,
) -> list[Panel]:
    """`axes` are those of x, y and the residuals."""
    x_axis, y_axis, residual_axis = axes
    fit, residuals = Panel(x_axis, y_axis), Panel(x_axis, residual_axis)
    residuals.horizontal(ZERO, 0)
    if len(data) <= CROWD:
        fit.sticks(STICKS, data.x, predict(data.x), data.y)
        residuals.sticks(STICKS, data.x, 0, data.y - predict(data.x))

    def scatter(style: Series, points: Points, most: int) -> None:
        rows = rows_to_draw(len(points), most)
        series = Series(style.style, rows_label(style.label, rows, len(points)), style.shape)
        drawn = points.take(rows)
        fit.points(series, drawn.x, drawn.y)
        residuals.points(series, drawn.x, drawn.y - predict(drawn.x))

    scatter(Series("data", "Training rows" if held_out else "Rows"), data, MOST_POINTS)
    if held_out:
        scatter(Series("held-out", "Held-out rows", SQUARE), held_out, MOST_HELD_OUT_POINTS)
    along = x_axis.samples(CURVE_SAMPLES)
    fit.curve(Series("fit", fit_label), along, predict(along))
    return [fit, residuals]


def residuals_in_words(data: Points, fitted: Array) -> str:
    """Thirds are enough to tell a tilt or a bend from scatter, for a reader who cannot see the plot."""
    residuals = data.y - fitted
    if np.abs(residuals).max() <= 1e-9 * np.abs(data.y).max():
        return "Every row lies on it."
    reach = f"The residuals run from {written(residuals.min(), 3)} to {written(residuals.max(), 3)}"
    if len(data) < 6:
        return f"{reach}."
    thirds = np.array_split(residuals[np.argsort(data.x)], 3)
    left, middle, right = (written(third.mean(), 2) for third in thirds)
    return f"{reach}, and average {left} on the left, {middle} in the middle and {right} on the right."
