"""Plain advice for the errors that beginners meet most."""

import re
from collections.abc import Iterator

from grading.engine.name_hints import IN_NUMPY, USUAL_IMPORTS, closest, column_hint, name_hint
from grading.engine.reference import Part
from grading.engine.showing import named_inputs
from grading.engine.trial import Raised
from grading.sandbox.libraries import OFFERED
from grading.values.types import Table

# Likely names of columns that a DataFrame uses for something else.
TABLE_ATTRIBUTES = ("size", "count", "shape", "index", "rank", "mean", "min", "max", "sum", "values", "mode")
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
        "Python needs a single True or False here, and has a whole array of them. In place of `if`, pick "
        "rows with a mask, as in `x[x > 0]`, or use `np.where`. Join two masks as `(a) & (b)`."
    ),
    r"feature names (should match|unseen)|features, but .* is expecting": (
        "A model must predict from the same columns that it was fitted on. "
        "Make them in the same way both times, and leave the label out."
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
    r"__init__\(\) takes .* positional": (
        "A model is made from its settings, each given by name. The data goes to `.fit(X, y)` afterwards."
    ),
    r"\w\.\w+\(\) takes \d+ positional arguments? but": (
        "The method was given more values than it takes. In your own class, list `self` first."
    ),
    r"stack\(\) takes": "Put the columns in one list, in square brackets: `np.column_stack([a, b])`.",
    r"missing \d+ required|takes .* positional": (
        "The call has too few or too many values in its brackets. Give one for each argument, in order."
    ),
    r"keyword argument 'n_neighbours'": "scikit-learn spells it the American way: `n_neighbors`.",
    r"Ridge.*keyword argument '(penalty|lambda_?)'": "scikit-learn calls the penalty `alpha`.",
    r"unexpected keyword argument": "It has no setting of that name. Check how the name is spelt.",
    r"^InvalidParameterError": (
        "The model cannot use the value after “Got”. Give it one value, with no quotes round a variable."
    ),
    r"has no attribute '(coef|intercept)'": "Fitted numbers end in an underscore: `coef_` and `intercept_`.",
    r"'ellipsis'": "`...` marks a gap in the starter code. Put your own code in its place.",
    r"not found in axis": 'To leave out a column, say that it is one: `table.drop(columns="name")`.',
    r"'Series' object has no attribute": "This is a pandas column. `.to_numpy()` makes it a NumPy array.",
    r"'bool' object has no attribute": (
        "This is one True or False. To compare item by item, use `==` with a NumPy array on one side."
    ),
    r"'str' and '|and 'str'|concatenate str": (
        "Text is mixed with a number here. Look at what is in quotes, and at where each bracket closes."
    ),
    r"between instances of .*NoneType": "None cannot be compared with a number. Start from a number instead.",
    r"'NoneType' object|NoneType object|'NoneType' and|(and|of) 'NoneType'": (
        "A value here is None. That is what a function gives when it has no `return`, and what `.sort()`, "
        "`.append()` and `shuffle` give, since they change a thing where it stands."
    ),
    r"(\b|_)(method|function|ufunc|ArrayFunctionDispatcher)'": (
        "A function or method is used without being called. That takes round brackets: `x.mean()`."
    ),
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
    r"cannot be interpreted as an integer": (
        "This needs one whole number, such as `len(values)`. To go through a list, write `for x in values`."
    ),
    r"only integers, slices|indices must be (of )?integer": (
        "Square brackets take a mask, or positions that are whole numbers. `for x in values` gives the "
        "values themselves; `range(len(values))` gives their positions. To divide a position, use `//`."
    ),
    r"only integer scalar arrays": (
        "This takes one whole number, and was given an array. To pick items, put the mask or the positions "
        "in square brackets after a NumPy array."
    ),
    r"'bitwise_(and|or)'|perform 'r?(and|or)_'": "Put brackets round each comparison: `(x > 0) & (x < 9)`.",
    r"could not convert string to float": (
        "Text is used where a number is needed. Is it the name of a column, and not the column itself?"
    ),
    r"for \^|xor'": "In Python a power is written `**`, as in `x ** 2`. `^` means something else.",
    r"(length-1|0-dimensional|size-1) arrays can be converted": (
        "This takes one number, and was given an array. NumPy's functions, such as `np.sqrt`, take arrays."
    ),
    r"too many indices|invalid index to scalar": "The array has fewer dimensions. Print its `.shape`.",
    r"list assignment index": "The list has no item there yet. Add to its end with `.append(...)`.",
    r"^IndexError: .*out of (bounds|range)": "Positions count from 0, so the last of n items is at n − 1.",
    r"values to unpack": (
        "The number of names differs from the number of values that they are given. To go through two lists "
        "side by side, write `for a, b in zip(one, other)`."
    ),
    r"^ZeroDivisionError": "Something is divided by zero. Print the divisor just above that line.",
    r"^RecursionError": "A function keeps calling itself. Does it use its own name by mistake?",
    r"^UnboundLocalError": "That name is read before the function has given it a value. Set it further up.",
    r"^EOFError": "Nobody is there to type, so `input()` gets nothing. Use the values that you are given.",
    r"^SystemExit": "`exit()` ends the program without an answer. Use `return`.",
    r"cannot import name|module '[\w.]+' has no attribute|No module named '\w+\.": (
        "The library has nothing of that name. Check its spelling and its capital letters."
    ),
    r"^(ModuleNotFoundError|ImportError)": f"You can import the standard library and {', '.join(OFFERED)}.",
    r"^FileNotFoundError": "That file is not here. Use only the arguments and the files that you are given.",
    r"^(PermissionError|URLError|gaierror)": (
        "Your code runs sealed off. It can use files in its own folder, but no others, no network and no "
        "other programs."
    ),
}


def hint_for(raised: Raised, columns: list[str], source: str) -> str:
    """`columns` are those of the tables that the code was given."""
    quoted = re.findall(r"'([^']*)'", raised.text) or [""]
    text = f"{raised.type}: {raised.text}"
    if raised.type == "NameError":
        function = next((name for _, name in reversed(raised.frames) if not name.startswith("<")), "")
        return name_hint(quoted[0], function, columns, source)
    if columns and raised.type in ("KeyError", "InvalidIndexError") and "not found in axis" not in text:
        if raised.text.startswith("('"):
            return 'Several columns need two pairs of square brackets, as in `table[["a", "b"]]`.'
        return column_hint(quoted[0], columns)
    if raised.type == "AttributeError" and quoted[0] == "DataFrame" and closest(quoted[-1], columns):
        return column_hint(quoted[-1], columns)
    if raised.type == "AttributeError" and re.search(rf"(?m)^class {re.escape(quoted[0])}\b", source):
        return (
            f"Your object has no `{quoted[-1]}`. A method must be indented inside the class. A value must be "
            "stored, as in `self.X = X`, before it is read."
        )
    if text.startswith("ImportError: cannot import name") and quoted[0] in USUAL_IMPORTS:
        return f"Write `{USUAL_IMPORTS[quoted[0]]}`."
    if raised.type == "AttributeError" and quoted[0] in ("numpy", "numpy.ndarray") and quoted[-1] in IN_NUMPY:
        return f"NumPy has it as a function of its own: `{IN_NUMPY[quoted[-1]]}(...)`."
    if "not callable" in text and (found := re.search(r"(?m)^ *(sum|min|max|len|abs|list) *=(?!=)", source)):
        return f"Your variable `{found[1]}` hides Python's function of that name. Call it something else."
    return next((hint for pattern, hint in HINTS.items() if re.search(pattern, text)), "")


def hidden_columns(part: Part, source: str) -> Iterator[str]:
    """`houses.size` raises nothing, and is not the column."""
    for name, value in named_inputs(part, part.examples[0]) if part.uses_pandas else ():
        for column in TABLE_ATTRIBUTES:
            is_column = isinstance(value, Table) and column in value.columns
            if is_column and re.search(rf"\b{re.escape(name)}\.{column}\b(?!\()", source):
                yield f'`{name}.{column}` means something else to pandas. The column is `{name}["{column}"]`.'
