"""Plain advice for a name, or a column, that the code uses and does not have."""

import re
from difflib import get_close_matches

from grading.engine.reading import NAME, definition_of, in_ticks, lines_of

USUAL_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    **{name: f"import {name}" for name in ("math", "random", "statistics", "numpy", "pandas")},
    **{
        name: f"from sklearn.{module} import {name}"
        for module, names in {
            "linear_model": ("LinearRegression", "LogisticRegression", "Ridge"),
            "neighbors": ("KNeighborsClassifier",),
            "metrics": ("mean_absolute_error", "mean_squared_error", "accuracy_score", "r2_score"),
            "model_selection": ("train_test_split", "cross_val_score", "cross_val_predict", "KFold"),
        }.items()
        for name in names
    },
}
IN_NUMPY = {
    **{name: f"np.{name}" for name in ("mean", "average", "sqrt", "square", "argsort", "argmin", "argmax")},
    **{name: f"np.{name}" for name in ("array", "ones", "zeros", "eye", "column_stack", "polyfit")},
    **{name: f"np.linalg.{name}" for name in ("lstsq", "solve", "inv")},
}


def name_hint(name: str, function: str, columns: list[str], source: str) -> str:
    """`function` is the one in which the name was wanted."""
    if name in USUAL_IMPORTS:
        return f"Add `{USUAL_IMPORTS[name]}` at the top."
    if name.capitalize() in ("True", "False", "None"):
        return f"Python writes it with one capital letter: `{name.capitalize()}`."
    if "·" in name:
        return "To multiply, write `*` in place of the dot."
    lines = lines_of(source)
    code = definition_of(function, lines)
    arguments = code.arguments if code else []
    unknown = f"Nothing is called `{name}` at that point."
    word = re.escape(name)
    argument = rf"^def \w+\([^)]*\b{word}\b"

    def appears(pattern: str) -> bool:
        return any(re.search(pattern, line.code) for line in lines)

    if "self" in arguments and appears(rf"{argument}|\bself\.{word}\b"):
        return f"{unknown} Methods share values through `self`: store it as `self.{name}`, and read it so."
    if name in columns:
        return f'{unknown} The name of a column goes in quotes, after its table: `table["{name}"]`.'
    if appears(rf"\b{word}\.csv\b"):
        return f'The name of a file goes in quotes: `"{name}.csv"`.'
    if appears(rf"^{word} *=(?!=)|{argument}"):
        return f"{unknown} A name must be set before it is used, and one function cannot see another's names."
    if name in IN_NUMPY and appears(rf"\b{word}\("):
        return f"{unknown} NumPy has it, as `{IN_NUMPY[name]}`."
    if guess := closest(name, sorted({word for line in lines for word in NAME.findall(line.code)} - {name})):
        return f"{unknown} Did you mean `{guess}`?"
    given = f" `{function}` is given {in_ticks(arguments[:10])}." if arguments else ""
    return f"{unknown}{given} Names from a lesson, or from another exercise, do not carry over."


def column_hint(name: str, columns: list[str]) -> str:
    listed = in_ticks(columns)
    if name in columns:
        return f"That table has no column `{name}`, though another has. Print its `.columns`."
    if not name:
        return f"Square brackets on a table take a column's name ({listed}). For a position, use `.iloc[]`."
    guess = closest(name, columns)
    return f"There is no column `{name}`. " + (
        f"Did you mean `{guess}`?" if guess else f"There are {listed}."
    )


def closest(name: str, others: list[str]) -> str | None:
    by_letters = {other.casefold().replace("_", ""): other for other in others}
    matches = get_close_matches(name.casefold().replace("_", "")[:80], by_letters, 1, 0.75)
    return by_letters[matches[0]] if matches else None
