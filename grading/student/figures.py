"""Catch the Matplotlib figures that the code draws, as PNG images."""

import io
import sys
from contextlib import suppress
from typing import Any

MOST_PIXELS_A_SIDE = 900
LARGEST_FIGURE_BYTES = 250_000


class Gallery:
    def __init__(self, room: int) -> None:
        self.room = room
        self.images: list[bytes] = []
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            vars(pyplot)["show"] = pyplot.Figure.show = lambda *arguments, **options: self.catch()

    def catch(self) -> None:
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            return
        for number in pyplot.get_fignums()[: self.room]:
            self.room -= 1
            with suppress(Exception):  # A figure that cannot be drawn is no reason to lose a mark.
                self.images.append(as_png(pyplot.figure(number)))
        pyplot.close("all")

    def take(self) -> list[bytes]:
        self.catch()
        images, self.images = self.images, []
        return images


def as_png(figure: Any) -> bytes:
    """A detailed figure is drawn smaller, until it fits."""
    dpi = min(100, MOST_PIXELS_A_SIDE / max(figure.get_size_inches()))
    for scale in (1, 0.5, 0.25):
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=dpi * scale)
        if image.tell() <= LARGEST_FIGURE_BYTES:
            break
    return image.getvalue()
