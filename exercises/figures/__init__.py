"""Figures that move under sliders, drawn on the server as SVG. Authors: see `docs/figures.md`."""

from exercises.figures.declaration import BadFigure
from exercises.figures.figure import Figure, read_figure
from exercises.figures.frame import Frame
from exercises.figures.sliders import Slider
from exercises.figures.student_fit import fit_frame

__all__ = ["BadFigure", "Figure", "Frame", "Slider", "fit_frame", "read_figure"]
