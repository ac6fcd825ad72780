"""Catch the Matplotlib figures that the code draws, as PNG images."""

import io
import sys
from contextlib import suppress
from typing import Any

MOST_PIXELS_A_SIDE = 900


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
            figure, image = pyplot.figure(number), io.BytesIO()
            with suppress(Exception):  # A figure that cannot be drawn is no reason to lose a mark.
                dpi = min(100, MOST_PIXELS_A_SIDE / max(figure.get_size_inches()))
                figure.savefig(image, format="png", dpi=dpi)
                self.images.append(image.getvalue())
        pyplot.close("all")

    def take(self) -> list[bytes]:
        self.catch()
        images, self.images = self.images, []
        return images
