"""Plain advice for the errors that beginners meet most."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from grading.engine.reference import Part
from grading.engine.showing import named_inputs
from grading.engine.trial import Raised
from grading.sandbox.libraries import OFFERED
from grading.values.types import Table

# Likely names of columns that a DataFrame uses for something else.
TABLE_ATTRIBUTES = ("size", "count", "shape", "index", "rank", "mean", "min", "max", "sum", "values", "mode")
USUAL_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "math": "import math",
    "LinearRegression": "from sklearn.linear_model import LinearRegression",
    "Ridge": "from sklearn.linear_model import Ridge",
    "KNeighborsClassifier": "from sklearn.neighbors import KNeighborsClassifier",
}
# Matched in order against "Type: text".
HINTS = {
    r"^ValueError: (operands could not be broadcast|matmul: |shapes .* not aligned|matrices are not aligned)"
    r"|inconsistent numbers of samples|all the input array|Dot product shape|shape mismatch"
    r"|Incompatible dimensions|solve1?: Input operand|same length": (
        "Two arrays have shapes that do not fit together. Print the `.shape` of each, just above that line."
    ),
    r"Expected (2D array|a 2-dimensional)|1-dimensional array given": (
        "This needs a table, with one row for each example. `x.reshape(-1, 1)` makes an array one column."
    ),
    r"truth value of (an array|a Series|a DataFrame)": (
        "`if`, `and` and `or` need a single True or False, and this is a whole array of them. Use `&` and "
        "`|` to combine arrays, or `np.where` to choose row by row."
    ),
    r"feature names (should match|unseen)|features, but .* is expecting": (
        "A model must predict from the same columns that it was fitted on. Is the label among them?"
    ),
    r"must be square": (
        "`solve` and `inv` need as many rows as columns. With more rows than that, use `np.linalg.lstsq`."
    ),
    r"inhomogeneous shape": (
        "Things of different lengths are being made into one array. If they come from `np.linalg.lstsq`, "
        "take only the first, with `[0]`."
    ),
    r"Singular matrix": (
        "These rows cannot settle that many numbers, or one column repeats another. Check what you fit."
    ),
    r"^NotFittedError|has no attribute '(coef|intercept)_'": (
        "Call the model's `.fit(...)` first. Until then it has no weights, and cannot predict."
    ),
    r"\.(fit|predict)\(\) missing 1 required|has no attribute '_validate_params'": (
        "Make the model first, with brackets, and then give it the data: `LinearRegression().fit(X, y)`."
    ),
    r"\w\.\w+\(\) takes \d+ positional arguments? but": (
        "The method was given more values than it takes. In your own class, list `self` first."
    ),
    r"'NoneType' object|NoneType object|'NoneType' and|(and|of) 'NoneType'": (
        "A value here is None. That is what a function gives when it has no `return`, and what methods such "
        "as `.sort()` and `.append()` give."
    ),
    r"'(builtin_function_or_)?method'": "A method is used without being called. Add brackets: `x.mean()`.",
    r"object is not callable": (
        "Round brackets call a function, and this is not one. To multiply, write `*`; to index, use `[ ]`."
    ),
    r"can't multiply sequence|'list' and '|and 'list'|'list' object has no attribute": (
        "This is a plain list, which does no arithmetic. Turn it into an array first, with `np.array(...)`."
    ),
    r"'numpy.ndarray' object has no attribute": (
        "This is a NumPy array, which lacks the methods of a list and of a pandas table. Use it as it is, or "
        "with NumPy's functions, such as `np.abs(x)`."
    ),
    r"'(int|float|numpy.\w+)' object is not (iterable|subscriptable)|'(int|float|numpy.\w+)' has no len": (
        "This is a single number, and is used as if it were several. To count up to n, write `range(n)`."
    ),
    r"only integers, slices|indices must be integers|cannot be interpreted as an integer": (
        "A position or a count must be a whole number. `for x in values` gives the values themselves; "
        "`for i in range(len(values))` gives their positions."
    ),
    r"for \^|'bitwise_xor'": "In Python a power is written `**`, as in `x ** 2`. `^` means something else.",
    r"(length-1|0-dimensional|size-1) arrays can be converted": (
        "This takes one number, and was given an array. NumPy's functions, such as `np.sqrt`, take arrays."
    ),
    r"too many indices|invalid index to scalar": "The array has fewer dimensions. Print its `.shape`.",
    r"^IndexError: .*out of (bounds|range)": "Positions count from 0, so the last of n items is at n − 1.",
    r"values to unpack": "The number of names left of `=` differs from the number of values on its right.",
    r"^ZeroDivisionError": "Something is divided by zero. Print the divisor just above that line.",
    r"^RecursionError": "A function keeps calling itself, and nothing makes it stop.",
    r"^UnboundLocalError": "That name is read before the function has given it a value.",
    r"^EOFError": "Nobody is there to type, so `input()` gets nothing. Use the values that you are given.",
    r"^SystemExit": "`exit()` ends the program without an answer. Use `return`.",
    r"cannot import name|module '[\w.]+' has no attribute|No module named '\w+\.": (
        "The library has nothing of that name. Check its spelling and its capital letters."
    ),
    r"^(ModuleNotFoundError|ImportError)": f"You can import the standard library and {', '.join(OFFERED)}.",
    r"^FileNotFoundError": "Files on your own computer are not here. Use the data that your code is given.",
    r"^(PermissionError|URLError|gaierror)": (
        "Your code runs sealed off. It can use files in its own folder, but no others, no network and no "
        "other programs."
    ),
    r"^(IndentationError|TabError)": (
        "Lines in one block must start with the same spaces, and a line that ends in `:` opens a deeper one."
    ),
    r"^SyntaxError: expected ':'": "A line that starts with `def`, `if`, `for` or `while` ends with a colon.",
    r"^SyntaxError: invalid character": (
        "That character comes from a word processor or a web page. Delete it and type it again."
    ),
    r"^SyntaxError: invalid decimal literal": "Python needs the `*` of a product: write `2 * x`, not `2x`.",
    r"Maybe you meant '=='": "`=` gives a name a value. To ask whether two values are equal, write `==`.",
    r"was never closed|unmatched '|does not match opening": "Each opening bracket needs its closing bracket.",
    r"'return' outside function": "Indent the `return` line, so that it is inside the function.",
}


def hint_for(raised: Raised, columns: list[str], source: str) -> str:
    """`columns` are those of the tables that the code was given."""
    quoted = re.findall(r"'([^']*)'", raised.text) or [""]
    if raised.type == "NameError":
        return name_hint(quoted[0], source)
    if columns and raised.type == "KeyError":
        if raised.text.startswith("('"):
            return 'Several columns need two pairs of square brackets, as in `table[["a", "b"]]`.'
        return column_hint(quoted[0], columns)
    if raised.type == "AttributeError" and quoted[0] == "DataFrame" and closest(quoted[-1], columns):
        return column_hint(quoted[-1], columns)
    text = f"{raised.type}: {raised.text}"
    return next((hint for pattern, hint in HINTS.items() if re.search(pattern, text)), "")


def name_hint(name: str, source: str) -> str:
    if name in USUAL_IMPORTS:
        return f"Add `{USUAL_IMPORTS[name]}` at the top."
    guess = closest(name, sorted(set(re.findall(r"[^\W\d]\w*", source)) - {name}))
    return f"Nothing is called `{name}` at that point." + (f" Did you mean `{guess}`?" if guess else "")


def column_hint(name: str, columns: list[str]) -> str:
    listed = ", ".join(f"`{column}`" for column in columns)
    if name in columns:
        return f"That table has no column `{name}`, though another has. Print its `.columns`."
    if not name:
        return f"Square brackets on a table take a column's name ({listed}). For a position, use `.iloc[]`."
    guess = closest(name, columns)
    return f"There is no column `{name}`. " + (
        f"Did you mean `{guess}`?" if guess else f"There are {listed}."
    )


def hidden_columns(part: Part, source: str) -> Iterator[str]:
    """`houses.size` raises nothing, and is not the column."""
    for name, value in named_inputs(part, part.examples[0]) if part.uses_pandas else ():
        for column in TABLE_ATTRIBUTES:
            is_column = isinstance(value, Table) and column in value.columns
            if is_column and re.search(rf"\b{re.escape(name)}\.{column}\b(?!\()", source):
                yield f'`{name}.{column}` means something else to pandas. The column is `{name}["{column}"]`.'


def closest(name: str, others: list[str]) -> str | None:
    by_letters = {other.casefold().replace("_", ""): other for other in others}
    matches = get_close_matches(name.casefold().replace("_", "")[:80], by_letters, 1, 0.75)
    return by_letters[matches[0]] if matches else None
