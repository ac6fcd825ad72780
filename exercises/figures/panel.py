"""One plot, as SVG. Its look is left to `figures.css`, because the site's CSP forbids inline styles."""

from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from exercises.figures.axes import Axis
from grading.text import printable, shortened
from grading.values.types import Array

WIDTH, HEIGHT = 360, 260
TOP, RIGHT, BOTTOM = 28, 352, 218
LEAST_LEFT = 42
LETTER_WIDTH = 7
LONGEST_LABEL = 44
FAR = 10  # Panels away. Browsers misdraw coordinates that are astronomically far out.
CROWD = 60  # More points than this are drawn fainter.

# Path commands from a point's centre. A series is one path, which takes a third of the bytes of elements.
DOT = "h0"
SQUARE = "m-3-3h6v6h-6z"
DIAMOND = "m0-6l6 6-6 6-6-6z"
CROSS = "m-4-4l8 8m0-8l-8 8"
ARROW_UP = "m0 1l4 7h-8z"
ARROW_DOWN = "m0-1l4-7h-8z"


@dataclass(frozen=True)
class Series:
    """`style` names a class of `figures.css`. A series with no label stays out of the legend."""

    style: str
    label: str = ""
    shape: str = DOT

    @property
    def css_class(self) -> str:
        return f"plot-{self.style}"


OFF_SCALE = Series("off-scale", "Off the scale")


class Panel:
    """Takes values in the units of its axes. What is added later is drawn on top."""

    def __init__(self, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.left = max([LEAST_LEFT, *(LETTER_WIDTH * len(text) + 8 for _, text in y.ticks)])
        self.paths: list[str] = []
        self.legend: dict[str, str] = {}

    def points(self, series: Series, x: Array, y: Array) -> None:
        """A point above or below the plot becomes an arrow at its edge, so that none goes missing."""
        height = self.y.share(y)
        inside = (height >= 0) & (height <= 1)
        marks = "".join(f"M{place}{series.shape}" for place in self._places(x[inside], y[inside]))
        self._add(series, marks, " plot-crowd" if len(x) > CROWD else "")
        for beyond, edge, arrow in (
            (height > 1, self.y.high, ARROW_UP),
            (height < 0, self.y.low, ARROW_DOWN),
        ):
            self._add(OFF_SCALE, "".join(f"M{place}{arrow}" for place in self._places(x[beyond], edge)))

    def curve(self, series: Series, x: ArrayLike, y: ArrayLike) -> None:
        places = self._places(x, y)
        self._add(series, "M" + " ".join(places) if places else "")

    def sticks(self, series: Series, x: Array, start: ArrayLike, end: ArrayLike) -> None:
        ends = zip(self._places(x, start), self._places(x, end), strict=True)
        self._add(series, "".join(f"M{first} {last}" for first, last in ends))

    def vertical(self, series: Series, x: float) -> None:
        self.curve(series, x, [self.y.low, self.y.high])

    def horizontal(self, series: Series, y: float) -> None:
        self.curve(series, [self.x.low, self.x.high], y)

    def shade_from(self, series: Series, x: float) -> None:
        self.curve(series, [x, self.x.high, self.x.high, x], [self.y.low] * 2 + [self.y.high] * 2)

    def shade_cells(self, series: Series, shaded: Array) -> None:
        """`shaded` is a grid of booleans over the whole plot, with its first row at the bottom."""
        rows, columns = shaded.shape
        changes = np.diff(np.pad(shaded, ((0, 0), (1, 1))).astype(int))
        runs = zip(np.argwhere(changes == 1).tolist(), np.nonzero(changes == -1)[1].tolist(), strict=True)
        strokes = "".join(f"M{start} {row}h{end - start}" for (row, start), end in runs)
        across, down = (RIGHT - self.left) / columns, (BOTTOM - TOP) / rows
        grid = f"matrix({across:.4f} 0 0 {-down:.4f} {self.left} {BOTTOM - down / 2:.2f})"
        self.legend[series.css_class] = series.label
        self.paths.append(f'<path class="{series.css_class}" transform="{grid}" d="{strokes}"/>')

    def svg(self) -> str:
        width, height = RIGHT - self.left, BOTTOM - TOP
        # An inner svg clips what it holds, and unlike a clipPath it needs no id that is unique on the page.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">'
            f"{self._y_axis()}{self._x_axis()}"
            f'<svg x="{self.left}" y="{TOP}" width="{width}" height="{height}" '
            f'viewBox="{self.left} {TOP} {width} {height}">{"".join(self.paths)}</svg></svg>'
        )

    def _add(self, series: Series, commands: str, more_classes: str = "") -> None:
        if commands:
            self.paths.append(f'<path class="{series.css_class}{more_classes}" d="{commands}"/>')
            if series.label:
                self.legend[series.css_class] = series.label

    def _across(self, x: ArrayLike) -> Array:
        return pixels(self.x.share(x), self.left, RIGHT)

    def _down(self, y: ArrayLike) -> Array:
        return pixels(self.y.share(y), BOTTOM, TOP)

    def _places(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        across, down = np.broadcast_arrays(self._across(x), self._down(y))
        return [f"{a:g} {d:g}" for a, d in zip(across.tolist(), down.tolist(), strict=True)]

    def _y_axis(self) -> str:
        ticks = [(float(self._down(tick)), text) for tick, text in self.y.ticks]
        grid = "".join(f"M{self.left} {down:g}H{RIGHT}" for down, _ in ticks)
        labels = "".join(text_at("tick", self.left - 6, down + 4, "end", text) for down, text in ticks)
        return f'<path class="plot-grid" d="{grid}"/>{labels}' + text_at(
            "title", 2, 13, "start", self.y.label
        )

    def _x_axis(self) -> str:
        ticks = [(float(self._across(tick)), text) for tick, text in self.x.ticks]
        marks = "".join(f"M{across:g} {BOTTOM}v4" for across, _ in ticks)
        if sum(LETTER_WIDTH * (len(text) + 2) for _, text in ticks) > RIGHT - self.left:
            ticks = ticks[::2]
        labels = "".join(
            text_at("tick", min(across, WIDTH - LETTER_WIDTH * len(text) / 2), BOTTOM + 17, "middle", text)
            for across, text in ticks
        )
        title = text_at("title", (self.left + RIGHT) / 2, HEIGHT - 6, "middle", self.x.label)
        return f'<path class="plot-axis" d="M{self.left} {BOTTOM}H{RIGHT}{marks}"/>{labels}{title}'


def pixels(shares: Array, start: float, end: float) -> Array:
    return np.asarray(start + np.clip(shares, -FAR, FAR) * (end - start)).round(1)


def text_at(style: str, x: float, y: float, anchor: str, text: str) -> str:
    content = escape(shortened(printable(text), LONGEST_LABEL))
    return f'<text class="plot-{style}" x="{x:g}" y="{y:g}" text-anchor="{anchor}">{content}</text>'
