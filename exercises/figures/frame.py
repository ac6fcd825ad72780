"""What a page shows of a figure at one position of its sliders."""

from collections.abc import Sequence

from exercises.figures.panel import Panel
from grading.verdict import Frozen

Readout = list[tuple[str, str]]


class Frame(Frozen):
    """The panels are escaped markup. Everything else is plain text, for the template to escape."""

    panels: list[str]
    legend: list[tuple[str, str]]  # CSS class, label.
    readout: Readout  # Label, value.
    description: str


def frame_of(panels: Sequence[Panel], readout: Readout, description: str) -> Frame:
    legend = {css_class: label for panel in panels for css_class, label in panel.legend.items()}
    return Frame(
        panels=[panel.svg() for panel in panels],
        legend=list(legend.items()),
        readout=readout,
        description=description,
    )
