import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import courseapp
from exercises.figures import BadFigure, fit_frame
from exercises.figures.axes import axis_over
from grading.verdict import Plot
from tests.exercises.figures.examples import EXAMPLES, figure, seeded, steps, table, two_classes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CSS = (Path(courseapp.__file__).parent / "static/figures.css").read_text()
MARKUP = '<script>"&\x00'


def elements(frame):
    return [element for panel in frame.panels for element in ElementTree.fromstring(panel).iter()]


def texts(frame):
    return [element.text for element in elements(frame) if element.text]


def paths(frame, css_class):
    return [element.get("d") for element in elements(frame) if css_class in element.get("class", "").split()]


def check_sound(frame):
    assert len(frame.panels) == 2
    assert frame.description
    assert len(frame.model_dump_json()) < 25_000
    for element in elements(frame):
        assert element.tag.rpartition("}")[2] in {"svg", "path", "text"}
        assert "style" not in element.attrib
        assert re.fullmatch(r"[-\d. MmHhlvz]*", element.get("d", ""))
        assert all(f".{name}" in CSS for name in element.get("class", "").split())


def plot(x, y, yours, reference, line=True, label="area"):
    return Plot(x=x, y=y, yours=yours, reference=reference, x_label=label, y_label=label, line=line)


@pytest.mark.parametrize("model", EXAMPLES)
def test_every_family_draws_plain_svg_at_both_ends_of_its_sliders(model):
    shown = figure(model)
    first, last = shown.frame(), shown.frame([len(slider.stops) - 1 for slider in shown.sliders])
    check_sound(first)
    check_sound(last)
    assert first.panels != last.panels
    assert first.description != last.description


@pytest.mark.parametrize("model", EXAMPLES)
def test_axes_hold_still_while_sliders_move(model):
    shown = figure(model)
    assert texts(shown.frame()) == texts(shown.frame([len(slider.stops) - 1 for slider in shown.sliders]))


def test_anscombes_sets_are_drawn_on_the_same_axes():
    shown = figure("least-squares", data="anscombe", x="x", y="y", group="set", degree=1, penalty=0)
    assert len({tuple(texts(shown.frame([position]))) for position in range(4)}) == 1


@pytest.mark.parametrize("model", EXAMPLES)
def test_an_authors_labels_are_escaped(model):
    frame = figure(model, x_label=MARKUP, y_label=MARKUP).frame()
    check_sound(frame)
    assert '<script>"&\ufffd' in texts(frame)


def test_a_verdicts_labels_are_escaped():
    assert '<script>"&\ufffd' in texts(fit_frame(plot([1], [1], [1], [1], label=MARKUP)))


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("line", {"data": "flats"}),
        ("least-squares", {"data": "flats", "held_out": "flats", "x": "area", "y": "rent"}),
        ("ridge", {"data": "flats", "features": ["area"] * 6, "y": "rent", "penalty": steps(0, 1999)}),
        ("threshold", {"data": "crowd", "x": "a", "y": "label"}),
        ("neighbours", {"data": "crowd", "k": steps(1, 200)}),
    ],
)
def test_a_big_dataset_gives_a_small_frame_that_says_it_was_thinned(model, changes):
    shown = figure(model, {"crowd": two_classes(2000, 3)}, **changes)
    frame = shown.frame()
    check_sound(frame)
    assert frame == shown.frame()
    assert " drawn)" in frame.model_dump_json()


def test_right_and_wrong_rows_differ_in_shape():
    frame = figure("threshold", threshold=0.75).frame()
    (right,), (wrong,) = paths(frame, "plot-right"), paths(frame, "plot-wrong")
    assert (right.count("h0"), wrong.count("M"), wrong.count("h0")) == (8, 2, 0)


def test_the_shaded_region_lies_where_label_one_does():
    corners = table(a=[0, 1, 0, 1], b=[0, 0, 1, 1], label=[0, 0, 0, 1])
    frame = figure("neighbours", {"training": corners}, k=1).frame()
    assert paths(frame, "plot-region") == ["".join(f"M48 {row}h48" for row in range(30, 60))]


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (0, 1e6, "0 200k 400k 600k 800k 1M"),
        (-0.3, 0.3, "−0.3 −0.2 −0.1 0 0.1 0.2 0.3"),
        (2000, 2020, "2000 2005 2010 2015 2020"),
        (-9500, 9500, "−10k −5k 0 5k 10k"),
    ],
)
def test_ticks_are_round_and_short(low, high, labels):
    assert [text for _, text in axis_over("", [low, high]).ticks] == labels.split()


@seeded
@given(st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=3))
def test_any_axis_holds_its_values_and_has_distinct_ticks(values):
    axis = axis_over("", values)
    labels = [text for _, text in axis.ticks]
    assert axis.low < min(values) <= max(values) < axis.high
    assert 2 <= len(set(labels)) == len(labels) <= 8


@pytest.mark.parametrize("model", EXAMPLES)
@seeded
@given(rows=st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 3), min_size=1, max_size=6))
def test_any_table_of_numbers_is_drawn_or_refused(model, rows):
    a, b, c = np.array(rows).T
    data = table(area=a, rent=c, nakshatra=a, chandana=b, vasant=c, a=a, b=b, label=c > 0)
    datasets = dict.fromkeys(["lagos", "ten-months", "training", "validation"], data)
    try:
        shown = figure(model, datasets, **({"k": 1} if model == "neighbours" else {}))
    except BadFigure:
        assert model == "ridge"
        assert np.ptp(c) < 1e-100
    else:
        check_sound(shown.frame())
        check_sound(shown.frame([len(slider.stops) - 1 for slider in shown.sliders]))


@seeded
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 4), min_size=1), st.booleans()
)
def test_any_answer_of_a_student_can_be_drawn(rows, line):
    check_sound(fit_frame(plot(*zip(*rows, strict=True), line=line)))


@pytest.mark.parametrize("line", [True, False])
def test_a_wild_answer_points_off_the_scale_and_leaves_the_data_readable(line):
    x, y, reference = [1, 2, 3], [10, 21, 30], [10.3, 20.3, 30.3]
    wild, right = (fit_frame(plot(x, y, yours, reference, line)) for yours in ([1e100] * 3, reference))
    assert texts(wild) == texts(right)
    assert ("plot-off-scale", "Off the scale") in wild.legend
    assert "yours gives 1e100" in wild.description


def test_fitted_values_are_joined_only_when_they_form_a_line():
    joined, apart = (fit_frame(plot([1, 2], [1, 2], [2, 2], [1, 2], line)) for line in (True, False))
    assert (len(paths(joined, "plot-yours-line")), len(paths(joined, "plot-yours"))) == (1, 1)
    assert (len(paths(apart, "plot-yours-line")), len(paths(apart, "plot-yours"))) == (0, 2)


def test_a_fit_to_many_rows_stays_small():
    check_sound(fit_frame(plot(*np.random.default_rng(0).normal(size=(4, 5000)).tolist(), line=False)))


def test_a_plot_of_nothing_has_no_panels():
    assert fit_frame(plot([], [], [], [])).panels == []


def test_an_error_is_not_shown_where_it_would_flatter_a_fit_that_differs():
    x, y, near, far = [1, 2], [1, 2], [1, 2.5], [1, 3]
    assert [value for _, value in fit_frame(plot(x, y, far, near)).readout] == ["0.5", "0.125"]
    assert len(fit_frame(plot(x, y, near, near)).readout) == 2
    assert fit_frame(plot(x, y, near, far)).readout == []
