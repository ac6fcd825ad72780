"""A figure or a working over a dataset, for an author to change. Each is sound as it stands."""

import numpy as np

from exercises.columns import is_text
from exercises.files import BadFile
from exercises.writing import fenced, settings_text
from grading.values.types import Array, Table


def figure_of(name: str, table: Table) -> str:
    """The last column that can be drawn, against the one that predicts it best. Raises `BadFile`."""
    columns = {
        heading: values
        for heading, values in table.columns.items()
        if not is_text(values) and len(set(values[~np.isnan(values)])) > 1
    }
    if len(columns) < 2:
        raise BadFile(f"A figure needs two columns of numbers that vary, and {name} has fewer.")
    y, targets = columns.popitem()
    x = max(columns, key=lambda heading: likeness(columns[heading], targets))
    settings = settings_text({"model": "least-squares", "data": name, "x": x, "y": y})
    caption = "caption: Raise the degree, and watch the errors."
    return fenced(f"{settings}degree: {{from: 1, to: 6}}\n{caption}", "figure")


def likeness(values: Array, targets: Array) -> float:
    """The size of their correlation, over the rows that have both."""
    both = ~np.isnan(values + targets)
    if len(set(values[both])) < 2 or len(set(targets[both])) < 2:
        return 0
    return float(abs(np.corrcoef(values[both], targets[both])[0, 1]))


def working_of(name: str, label: str) -> str:
    """`label` is a name that no other working of the lesson has."""
    code = f'import pandas as pd\n\ntable = pd.read_csv("{name}.csv")\nrows = len(table)\nprint(table.head())'
    return f"The dataset has {{{{ {label}.rows }}}} rows.\n\n" + fenced(code, f"working {label} the dataset")
