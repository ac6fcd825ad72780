import pytest
import yaml

from exercises.datasets import read_dataset
from exercises.figures import BadFigure, read_figure
from exercises.scaffolds.snippets import figure_of

LINE = {"model": "line", "data": "flats", "x": "area", "y": "rent", "w": 1, "b": 0, "caption": "Rents."}


def test_rows_with_a_missing_value_are_left_out_and_the_caption_says_so():
    flats = read_dataset(b"area,age,rent\n40,,180\n,3,240\n70,4,NA\n90,5,380\n")
    figure = read_figure(LINE, {"flats": flats})
    assert figure.columns.data == {"area": [40, 90], "rent": [180, 380]}
    assert figure.caption == "Rents. (This leaves out 2 rows with a missing value.)"


def test_a_figure_with_no_complete_row_is_refused():
    with pytest.raises(BadFigure, match="No row of `flats`"):
        read_figure(LINE, {"flats": read_dataset(b"area,rent\n40,\n,240\n")})


def test_a_figure_is_offered_for_columns_with_gaps():
    flats = read_dataset(b"area,rent\n,5\n7,\n" + b"".join(b"%d,%d\n" % (n, 3 * n) for n in range(12)))
    declared = yaml.safe_load("\n".join(figure_of("flats", flats).splitlines()[1:-1]))
    assert read_figure(declared, {"flats": flats}).columns.incomplete_rows == 2
