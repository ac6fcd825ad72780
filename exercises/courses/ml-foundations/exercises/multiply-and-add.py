import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    X = np.column_stack(dataset("three-houses").columns("size", "bedrooms"))
    yield example("the three houses", X, np.array([2, 20]), 1).keep(chosen=X[1])
    X = np.column_stack([rng.choice(range(40, 130, 5), 3, replace=False), rng.integers(1, 5, 3)])
    weights, row = np.array([rng.integers(2, 5), rng.integers(2, 6) * 5]), rng.integers(1, 3)
    yield drawn("three other houses", X, weights, row).keep(chosen=X[row])


@reference
def total(X, weights, row):
    return X[row] @ weights


@mistake("counted-from-one", "That is the total of the row before. Rows are counted from 0.")
def row_before(X, weights, row):
    return X[row - 1] @ weights


@mistake("weights-crossed", "You crossed the weights over. The first weight goes with the first column.")
def crossed(X, weights, row):
    return X[row] @ weights[::-1]
