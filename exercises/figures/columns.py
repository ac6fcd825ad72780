"""Take from a course's datasets the columns that a figure needs."""

from collections.abc import Mapping

import numpy as np

from exercises.columns import is_text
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
    incomplete_rows: int = 0  # Left out, of both datasets.


def columns_for(declaration: Declaration, datasets: Mapping[str, Table]) -> Columns:
    names, held_out, group = declaration.column_names(), declaration.held_out_name(), declaration.group_name()
    data, incomplete = complete_rows(datasets, declaration.data, names if group is None else [*names, group])
    others, more = ({}, 0) if held_out is None else complete_rows(datasets, held_out, names)
    return Columns(
        data={name: numbers(data[name], name) for name in names},
        held_out={name: numbers(values, name) for name, values in others.items()},
        groups=[] if group is None else groups(data[group], group),
        incomplete_rows=incomplete + more,
    )


def complete_rows(
    datasets: Mapping[str, Table], dataset: str, names: list[str]
) -> tuple[dict[str, Array], int]:
    """The columns without the rows in which any of them has no value, and how many those were."""
    columns = {name: column(datasets, dataset, name) for name in names}
    for name, values in columns.items():
        if not is_text(values) and (huge := np.abs(values) > LARGEST).any():
            row = huge.argmax() + 1
            raise BadFigure(f"The column {named(name)} is too large to draw in row {row}; use a larger unit.")
    gaps = np.any([values == "" if is_text(values) else np.isnan(values) for values in columns.values()], 0)
    if gaps.all():
        raise BadFigure(f"No row of {named(dataset)} has a value in each of {listed(columns)}.")
    return {name: values[~gaps] for name, values in columns.items()}, int(gaps.sum())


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
    if is_text(values):
        raise BadFigure(f"The column {named(name)} holds text, and the figure needs numbers.")
    return list(values.astype(float).tolist())


def groups(values: Array, name: str) -> list[float | str]:
    found: list[float | str] = list(map(str, values) if is_text(values) else numbers(values, name))
    if not 2 <= (count := len(set(found))) <= MOST_GROUPS:
        raise BadFigure(
            f"`group` needs 2 to {MOST_GROUPS} different values, and {named(name)} has {count:,}."
        )
    return found
