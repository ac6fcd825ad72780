"""Make a held-out prediction exercise from a dataset and the name of its label."""

import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any, NamedTuple

import numpy as np

from exercises.columns import is_text
from exercises.datasets import read_dataset
from exercises.files import BadFile
from exercises.folder import as_csv
from exercises.scaffolds import filled, title_line
from exercises.scaffolds.splitting import Split, split
from exercises.writing import literal
from grading.text import quoted, shortened
from grading.values.types import Array, Table

MOST_NUMBERED_CLASSES = 10
MOST_CLASSES = 50
MOST_COLUMNS_NAMED = 30
LOPSIDED = 0.7  # When one class has this share, always guessing it is hard to beat on plain accuracy.
LEAST_GAIN = 0.05  # The share of a constant guess's error that a model must take away.
# Where the marks start and end, on the way from the model's error to a constant guess's.
FULL_MARKS_AT, NO_MARKS_AT = 0.25, 0.9
EXAMPLE_EVERY = 4


class Task(NamedTuple):
    measure: str
    error: str  # This and the rest are Python.
    guess: str
    models: list[tuple[str, str]]  # A module and a model from it, the simplest first.


FOREST = '50, min_samples_leaf=3, max_features="sqrt", random_state=0'
COMMONEST = "pd.Series(labels).mode()[0]"
REGRESSION = Task(
    "root mean squared error",
    "np.sqrt(np.mean((np.asarray(predictions, float) - truth) ** 2))",
    "labels.mean()",
    [("linear_model", "Ridge()"), ("ensemble", f"RandomForestRegressor({FOREST})")],
)
CLASSIFICATION = Task(
    "share of wrong predictions",
    "np.mean(predictions != truth)",
    COMMONEST,
    [("linear_model", "LogisticRegression(max_iter=300)"), ("ensemble", f"RandomForestClassifier({FOREST})")],
)
LOPSIDED_CLASSIFICATION = Task(
    "balanced error (the share of wrong predictions in each class, averaged over the classes)",
    "np.mean([np.mean(predictions[truth == label] != label) for label in np.unique(truth)])",
    COMMONEST,
    [(module, model[:-1] + ', class_weight="balanced")') for module, model in CLASSIFICATION.models],
)


@dataclass(frozen=True)
class HeldOut:
    files: dict[str, bytes]
    notes: list[str]  # For the instructor: what was decided, and what was left out.


class Baseline(NamedTuple):
    solution: str
    model_error: float
    guess_error: float

    def bar(self, share: float, rounding: str) -> float:
        error = self.model_error + share * (self.guess_error - self.model_error)
        return float(Context(3, rounding).create_decimal(error))


def from_dataset(
    data: bytes, name: str, label: str, id: str = "", title: str = "", notice: str = ""
) -> HeldOut:
    """The exercise, `data/NAME.csv` and `data/NAME.secret.csv`. Raises `BadFile`, for the instructor.

    It loads scikit-learn and fits a model, which takes seconds. `notice` is a sentence for the prompt.
    """
    table = read_dataset(data)
    label = next((c for c in table.columns if c.casefold() == label.strip().casefold()), label)
    if label not in table.columns:
        columns = shortened(", ".join(table.columns), 400)
        raise BadFile(f"There is no column {quoted(label)}. The columns are: {columns}.")
    rows = split(table, label)
    task = task_for(np.concatenate([rows.known.columns[label], rows.secret.columns[label]]), label)
    is_numbered = task is not REGRESSION and not is_text(table.columns[label])
    baseline = baseline_for(task, rows, label)
    goal, zero_at = baseline.bar(FULL_MARKS_AT, ROUND_CEILING), baseline.bar(NO_MARKS_AT, ROUND_FLOOR)
    features = list(rows.known.columns)[:-1]
    shared = {"solution": baseline.solution, "guess": task.guess}
    python = filled(
        "held-out.py-tpl",
        **shared,
        name=name,
        label=repr(label),
        cast=".astype(int)" if is_numbered else "",
        error=task.error,
        goal=goal,
        zero_at=zero_at,
        model_error=f"{baseline.model_error:.4g}",
        guess_error=f"{baseline.guess_error:.4g}",
        every=EXAMPLE_EVERY,
    )
    prompt = filled(
        "held-out.md",
        **shared,
        title=title_line(title or shortened(f"Predict {label}", 200)),
        label=literal(" ".join(label.split())),
        columns=columns_in_words(rows.known, features) + (f" {notice}" if notice else ""),
        measure=task.measure,
        goal=in_words(goal),
        zero_at=in_words(zero_at),
    )
    texts = {
        f"exercises/{id or name}.md": prompt,
        f"exercises/{id or name}.py": python,
        f"data/{name}.csv": as_csv(rows.known),
        f"data/{name}.secret.csv": as_csv(rows.secret),
    }
    notes = [
        f"{'Regression' if task is REGRESSION else 'Classification'}, scored by the {task.measure}.",
        f"Students train on {len(rows.known):,} rows, and {len(rows.secret):,} are secret.",
        f"On the secret rows a constant guess has an error of {baseline.guess_error:.4g}, and the solution "
        f"{baseline.model_error:.4g}. Full marks need {in_words(goal)} or less.",
        *rows.notes,
    ]
    if baseline.model_error < 0.01 * baseline.guess_error:
        notes.append("The solution is almost perfect. Check that no column gives the label away.")
    return HeldOut({path: text.encode() for path, text in texts.items()}, notes)


def task_for(labels: Array, label: str) -> Task:
    counts = Counter(labels.tolist())
    if not is_text(labels):
        are_codes = len(counts) <= MOST_NUMBERED_CLASSES and all(n % 1 == 0 and abs(n) < 1e9 for n in counts)
        if not are_codes:
            return REGRESSION
    if len(counts) > MOST_CLASSES:
        many = (
            f"{quoted(label)} has {len(counts):,} different values, and the limit is {MOST_CLASSES} classes."
        )
        raise BadFile(f"{many} If they are amounts, remove any units or currency signs.")
    return LOPSIDED_CLASSIFICATION if max(counts.values()) > LOPSIDED * len(labels) else CLASSIFICATION


def baseline_for(task: Task, rows: Split, label: str) -> Baseline:
    """The simplest model that beats every constant guess, on the example as well as on the secret rows."""
    import pandas as pd

    known, secret = (pd.DataFrame(half.columns) for half in (rows.known, rows.secret))
    asked = np.arange(len(known)) % EXAMPLE_EVERY == 0
    error = defined("error", f"import numpy as np\nerror = lambda predictions, truth: {task.error}")

    def tried(solution: str, train: Any, test: Any) -> Baseline:
        predict, truth = defined("predict", solution), test[label].to_numpy()
        predictions = predict(train.drop(columns=label), train[label].to_numpy(), test.drop(columns=label))
        guesses = [truth.mean()] if task is REGRESSION else set(truth)
        best = min(error(np.array([guess] * len(truth)), truth) for guess in guesses)
        return Baseline(solution, float(error(predictions, truth)), float(best))

    for module, model in task.models:
        solution = filled(
            "held-out-solution.py-tpl", module=module, kind=model.partition("(")[0], model=model
        )
        try:
            with warnings.catch_warnings(action="ignore"):
                trials = [tried(solution, known, secret), tried(solution, known[~asked], known[asked])]
        except ValueError as problem:
            cause = shortened(str(problem).partition("\n")[0], 200)
            raise BadFile(f"A model cannot be fitted to these rows: {cause}") from problem
        if all(trial.model_error < (1 - LEAST_GAIN) * trial.guess_error < np.inf for trial in trials):
            return trials[0]
    raise BadFile(
        f"Neither a linear model nor a forest predicts {quoted(label)} clearly better than a constant guess, "
        "so the marks would be luck. Choose another label, or add rows or columns."
    )


def defined(name: str, source: str) -> Callable[..., Any]:
    """The very code that the exercise will hold. It is Fitmark's own, and has nothing from the dataset."""
    names: dict[str, Callable[..., Any]] = {}
    exec(source, names)
    return names[name]


def columns_in_words(table: Table, features: list[str]) -> str:
    names = [
        literal(" ".join(name.split())) + (" (text)" if is_text(table.columns[name]) else "")
        for name in features[:MOST_COLUMNS_NAMED]
    ]
    more = f" and {len(features) - len(names)} more" if len(features) > len(names) else ""
    has_gaps = any(not is_text(values) and np.isnan(values).any() for values in table.columns.values())
    return f"The columns are {', '.join(names)}{more}." + " Some numbers are missing (NaN)." * has_gaps


def in_words(number: float) -> str:
    return f"{number:,.15g}"
