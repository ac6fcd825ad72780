import json

import numpy as np
import pytest

from exercises.figures import BadFigure, Figure
from tests.exercises.figures.examples import EXAMPLES, figure, steps, table, two_classes

ODD = {
    "words": table(area=np.array(["big", "small"], object), rent=[1, 2]),
    "huge": table(area=[1, 1e300], rent=[1, 2]),
    "empty": table(area=[], rent=[]),
    "level": table(nakshatra=[1, 2], chandana=[2, 1], vasant=[3, 3]),
    "three": table(a=[1, 2, 3], b=[1, 2, 3], label=[0, 1, 2]),
    "crowd": two_classes(2001, 0),
}
FLATS = {"data": "flats", "x": "area", "y": "rent"}
FAULTS = [
    ("tree", {}, "`model`, which is one of `line`"),
    ("line", {"colour": "red"}, "`colour` is not a key"),
    ("line", {"caption": None, "captoin": "Rents."}, "`captoin` is not a key"),
    ("line", {"w": None}, "needs `w`"),
    ("line", {"w": {"from": 1}}, "needs `w.to`"),
    ("line", {"w": steps(1, 2, begin=1)}, "`w.begin` is not a key"),
    ("line", {"w": "steep"}, "In `w`, this must be a number"),
    ("line", {"w": True}, "not yes or no"),
    ("line", {"w": float("nan")}, "In `w`"),
    ("line", {"w": steps(0, 2000)}, "over 2,000 stops"),
    ("line", {"w": steps(0, 1, 1e-300)}, "over 2,000 stops"),
    ("line", {"w": steps(0, 1, 0)}, "In `w.step`"),
    ("line", {"w": steps(5, 1)}, "`to` is below `from`"),
    ("line", {"w": steps(0, 5, start=2.5)}, "2.5, which is not one of the slider's stops"),
    ("line", {"w": {"values": [1, 1]}}, "all different"),
    ("line", {"show": ["rmse"]}, "'mae' or 'mse'"),
    ("line", {"data": "abuja"}, "no dataset `abuja`"),
    ("line", {"x": "size"}, "no column `size`. It has `area`, `rent`"),
    ("line", {"data": "words"}, "`area` holds text"),
    ("line", {"data": "huge"}, "too large to draw in row 2"),
    ("line", {"data": "empty"}, "has no rows"),
    ("least-squares", {"degree": 13}, "the most is 12"),
    ("least-squares", {"degree": steps(1, 2, 0.5)}, "1.5 is not a whole number"),
    ("least-squares", {"penalty": -1}, "the least is 0"),
    ("least-squares", {"rows": 11}, "the dataset has 10 rows"),
    ("least-squares", {"rows": 6, "group": "sharad"}, "the smallest group has 5 rows"),
    ("least-squares", FLATS | {"group": "area"}, "2 to 50 different values"),
    ("least-squares", {"held_out": "lagos"}, "`lagos` has no column `nakshatra`"),
    ("ridge", {"data": "level"}, "never varies"),
    ("threshold", {"score": "chandana"}, "either `score`"),
    ("threshold", {"x": None}, "either `score`"),
    ("neighbours", {"features": ["a"]}, "In `features`"),
    ("neighbours", {"k": 121}, "only 120 rows"),
    ("neighbours", {"held_out": "three"}, "only 0 and 1"),
    ("neighbours", {"data": "crowd"}, "over 2,000 rows"),
]


@pytest.mark.parametrize(("model", "changes", "cause"), FAULTS)
def test_a_faulty_declaration_is_refused_with_its_cause(model, changes, cause):
    with pytest.raises(BadFigure) as raised:
        figure(model, ODD, **changes)
    assert cause in str(raised.value)


@pytest.mark.parametrize("model", EXAMPLES)
def test_a_stored_figure_draws_the_same_with_no_dataset_at_hand(model):
    original = figure(model)
    restored = Figure.model_validate(json.loads(json.dumps(original.model_dump(mode="json"))))
    assert restored.caption == "A caption."
    assert (restored.sliders, restored.frame()) == (original.sliders, original.frame())


def test_datasets_and_columns_match_in_any_letter_case():
    assert figure("line", data="Lagos", x="AREA").measure("mae") == figure("line").measure("mae")


def test_stops_land_exactly_on_their_decimals():
    slider = figure("line", w=steps(0, 0.45, 0.1, start=0.3, label="Slope")).sliders[0]
    assert (slider.name, slider.label, slider.start) == ("w", "Slope", 3)
    assert slider.stops == [0, 0.1, 0.2, 0.3, 0.4]


def test_a_stop_is_written_as_a_person_would_write_it():
    slider = figure("line", w={"values": [-20000, 0.25, "1e3"]}).sliders[0]
    assert [slider.text(position) for position in range(3)] == ["−20,000", "0.25", "1,000"]


def test_a_fixed_setting_has_no_slider():
    assert [slider.name for slider in figure("line", w=4000).sliders] == ["b"]


def test_no_positions_means_the_start():
    shown = figure("line", w=steps(1, 9, start=4))
    assert shown.frame() == shown.frame([3, 0])


@pytest.mark.parametrize("positions", [[], [0], [0, 0, 0], [-1, 0], [0, 9]])
def test_positions_that_the_sliders_lack_are_refused(positions):
    with pytest.raises(ValueError, match="position"):
        figure("line").frame(positions)


def test_an_unknown_measure_is_refused_with_those_that_exist():
    with pytest.raises(BadFigure, match="It has `mae`, `mse`, `sse`"):
        figure("least-squares").measure("held_out_mse")
    with pytest.raises(BadFigure, match="no measure `r2`"):
        figure("line").best("r2", lowest=False)
