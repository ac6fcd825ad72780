"""A student's fit beside the reference, for the verdict on a wrong answer."""

import numpy as np

from exercises.figures.axes import axis_over, residual_axis
from exercises.figures.frame import Frame, frame_of
from exercises.figures.numbers import computed
from exercises.figures.panel import CROSS, DIAMOND, Panel, Series
from exercises.figures.residuals import LOSSES, ZERO
from exercises.figures.thinning import rows_label, rows_to_draw
from grading.text import counted
from grading.values.types import Array
from grading.verdict import Plot

MOST_POINTS = 120
LARGEST = 1e150  # Its square is still finite.
NEAR = 3  # Times the data's range. An axis stretched further would flatten the data into a stripe.


def fit_frame(plot: Plot) -> Frame:
    series = (plot.x, plot.y, plot.yours, plot.reference)
    count = min(map(len, series))
    if not count:
        return frame_of([], [], "There are no points to draw.")
    table = np.clip([values[:count] for values in series], -LARGEST, LARGEST)
    x, y, yours, reference = table[:, np.argsort(table[0], kind="stable")]
    rows = np.union1d(rows_to_draw(count, MOST_POINTS), [0, count - 1])

    known = np.concatenate([y, reference])
    room = NEAR * (np.ptp(known) or np.abs(known).max() or 1)
    near = np.abs(yours - y) <= room
    x_axis = axis_over(plot.x_label, x)
    fits = Panel(x_axis, axis_over(plot.y_label, known, yours[near]))
    residuals = Panel(x_axis, residual_axis(y - reference, (y - yours)[near]))
    fits.points(Series("data", rows_label("Rows", rows, count)), x[rows], y[rows])
    residuals.horizontal(ZERO, 0)
    for style, label, shape, fitted in (
        ("reference", "Reference", DIAMOND, reference),
        ("yours", "Yours", CROSS, yours),
    ):
        marked = rows
        if plot.line and x[0] < x[-1]:
            fits.curve(Series(f"{style}-line", f"{label}: fit"), x[rows], fitted[rows])
            label += ": residual"
            marked = rows[np.abs(fits.y.share(fitted[rows]) - 0.5) > 0.5]  # Only arrows, where it leaves.
        markers = Series(style, label, shape)
        fits.points(markers, x[marked], fitted[marked])
        residuals.points(markers, x[rows], (y - fitted)[rows])

    own, theirs = (float(LOSSES["mse"](y - fitted)) for fitted in (yours, reference))
    readout = [("Your mean squared error", computed(own)), ("The reference's", computed(theirs))]
    if own < theirs and computed(own) != computed(theirs):
        readout = []  # The reference has another aim, such as a penalty, and this would flatter a wrong fit.
    description = (
        f"Your fit and the reference on {counted(count, 'row')} of {plot.y_label} against {plot.x_label}, "
        f"with the residuals of both. {gap_in_words(x, yours, reference, plot.x_label)}"
    )
    return frame_of([fits, residuals], readout, description)


def gap_in_words(x: Array, yours: Array, reference: Array, x_label: str) -> str:
    worst = np.abs(yours - reference).argmax()
    if yours[worst] == reference[worst]:
        return "The two agree."
    return (
        f"They differ most where {x_label} is {computed(x[worst])}: yours gives {computed(yours[worst])} "
        f"and the reference {computed(reference[worst])}."
    )
