import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    x, y = dataset("ten-months").columns("nakshatra", "vasant")
    errors = []
    for fold in np.split(np.arange(len(y)), 5):
        line = np.polyfit(np.delete(x, fold), np.delete(y, fold), 1)
        errors.append(np.abs(y[fold] - np.polyval(line, x[fold])).mean())
    yield example("the ten months", len(y), 5, np.round(errors, 1))
    folds = rng.integers(3, 7)
    yield drawn("another table", folds * rng.integers(7, 30), folds, rng.integers(20, 90, folds) / 10)


@reference(returns="held, fitted, error")
def rounds(rows, folds, errors):
    return rows / folds, rows - rows / folds, errors.mean()


@mistake("best-fold", "That is the luckiest fold's error. Report the mean of them all.")
def best(rows, folds, errors):
    return rows / folds, rows - rows / folds, errors.min()


@mistake("sum-not-mean", "That is the total of the errors. Divide it by the number of folds.")
def total(rows, folds, errors):
    return rows / folds, rows - rows / folds, errors.sum()


@mistake("sets-swapped", "It is the other way round: one fold is held out, and all the rest are fitted.")
def swapped(rows, folds, errors):
    return rows - rows / folds, rows / folds, errors.mean()


@mistake(
    "folds-not-rows", "{{ folds }} is the number of folds. Divide the rows among them to get one fold's size."
)
def fold_count(rows, folds, errors):
    return folds, rows - folds, errors.mean()
