import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    months = dataset("ten-months")
    X = np.column_stack(months.columns("nakshatra", "chandana"))
    yield example("the ten months, in five folds", X, months["vasant"], 1.0, 5)
    for folds, each, columns in ((3, 3, 2), (4, 8, 3), (10, 6, 5)):
        X = rng.normal(2, 1.5, (folds * each, columns)).round(2)
        y = (X @ rng.uniform(-4, 4, columns) + rng.normal(30, 3, len(X))).round(2)
        yield drawn(f"{len(y)} rows in {folds} folds", X, y, round(rng.uniform(2, 15), 1), folds)


def error(X, y, penalty, fitted, scored):
    centre, level = X[fitted].mean(axis=0), y[fitted].mean()
    Xc = X[fitted] - centre
    weights = np.linalg.solve(Xc.T @ Xc + penalty * np.eye(X.shape[1]), Xc.T @ (y[fitted] - level))
    return ((y[scored] - level - (X[scored] - centre) @ weights) ** 2).mean()


def masks(y, folds):
    return [np.arange(len(y)) // (len(y) // folds) == fold for fold in range(folds)]


def errors(X, y, penalty, folds):
    return np.array([error(X, y, penalty, ~held, held) for held in masks(y, folds)])


@reference
def cross_validate(X, y, penalty, folds):
    return errors(X, y, penalty, folds).mean()


@mistake(
    "fitted-on-everything", "Your model is fitted to every row, the held-out block too. Fit on the rest only."
)
def nothing_held_out(X, y, penalty, folds):
    return error(X, y, penalty, slice(None), slice(None))


@mistake(
    "scored-on-training",
    "You score each model on the rows that it was fitted to. Score it on the held-out block.",
)
def training_errors(X, y, penalty, folds):
    return np.mean([error(X, y, penalty, ~held, ~held) for held in masks(y, folds)])


@mistake("sets-swapped", "You fit on one block and score on the rest. It should be the other way round.")
def swapped(X, y, penalty, folds):
    return np.mean([error(X, y, penalty, held, ~held) for held in masks(y, folds)])


@mistake("one-fold", "That is one fold's error. Collect them all, and return their mean after the loop.")
def first_fold(*arguments):
    return errors(*arguments)[0]


@mistake("one-fold")
def last_fold(*arguments):
    return errors(*arguments)[-1]


@mistake(
    "r-squared-not-error",
    "That is the mean R², which is what `score` gives. Work out the mean squared error.",
)
def scores(X, y, penalty, folds):
    return np.mean(1 - errors(X, y, penalty, folds) / [y[held].var() for held in masks(y, folds)])


@mistake("penalty-ignored", "`penalty` has no effect on your result. Pass it on, as `Ridge(alpha=penalty)`.")
def default_penalty(X, y, penalty, folds):
    return cross_validate(X, y, 1, folds)
