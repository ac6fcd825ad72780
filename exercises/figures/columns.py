"""Take from a course's datasets the columns that a figure needs."""

from collections.abc import Mapping

import numpy as np

from exercises.figures.declaration import BadFigure, Declaration, listed, named
from exercises.figures.sliders import LARGEST
from grading.values.types import Array, Table
from grading.verdict import Frozen

MOST_GROUPS = 50


class Columns(Frozen):
    """Plain lists, keyed by the names as the declaration spells them, so that they can be stored as JSON."""

    data: dict[str, list[float]]
    held_out: dict[str, list[float]] = {}
    groups: list[float | str] = []  # The group of each row of `data`.


def columns_for(declaration: Declaration, datasets: Mapping[str, Table]) -> Columns:
    def numbers_from(dataset: str) -> dict[str, list[float]]:
        return {name: numbers(column(datasets, dataset, name), name) for name in declaration.column_names()}

    held_out, group = declaration.held_out_name(), declaration.group_name()
    return Columns(
        data=numbers_from(declaration.data),
        held_out={} if held_out is None else numbers_from(held_out),
        groups=[] if group is None else groups(column(datasets, declaration.data, group), group),
    )


def column(datasets: Mapping[str, Table], dataset: str, name: str) -> Array:
    table = datasets.get(dataset.lower())
    if table is None:
        raise BadFigure(f"There is no dataset {named(dataset)}. The course has {listed(sorted(datasets))}.")
    if not len(table):
        raise BadFigure(f"The dataset {named(dataset)} has no rows.")
    for found, values in table.columns.items():
        if str(found).casefold() == name.casefold():
            return values
    raise BadFigure(f"{named(dataset)} has no column {named(name)}. It has {listed(table.columns)}.")


def numbers(values: Array, name: str) -> list[float]:
    if values.dtype.kind not in "biuf":
        raise BadFigure(f"The column {named(name)} holds text, and the figure needs numbers.")
    values = values.astype(float)
    for faulty, problem in (
        (np.isnan(values), "has no value in row {}; fill it in or delete the row"),
        (np.abs(values) > LARGEST, "is too large to draw in row {}; use a larger unit"),
    ):
        if faulty.any():
            raise BadFigure(f"The column {named(name)} {problem.format(faulty.argmax() + 1)}.")
    return list(values.tolist())


def groups(values: Array, name: str) -> list[float | str]:
    found: list[float | str] = list(map(str, values) if values.dtype.kind in "OU" else numbers(values, name))
    if not 2 <= (count := len(set(found))) <= MOST_GROUPS:
        raise BadFigure(
            f"`group` needs 2 to {MOST_GROUPS} different values, and {named(name)} has {count:,}."
        )
    return found
