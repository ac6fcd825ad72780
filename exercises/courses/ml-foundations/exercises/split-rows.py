import numpy as np
from fitmark import dataset, drawn, example, mistake, reference

UNSHUFFLED = (
    "You held out one end of the table. If the rows are sorted, those are not typical, so shuffle first."
)


def cases(rng):
    houses = dataset("houses-train")
    yield example(
        "30 houses", np.column_stack(houses.columns("size", "bedrooms", "age")), houses["price"], 10
    )
    for rows, columns in ((40, 2), (150, 4)):
        X, y = rng.uniform(1, 99, (rows, columns)).round(1), np.sort(rng.uniform(100, 500, rows)).round(1)
        yield drawn(f"{rows} rows, sorted by label", X, y, int(rng.integers(rows // 4, rows // 3)))


def rows_of(*columns):
    return sorted(map(tuple, np.column_stack(columns).round(3).tolist()))


def check(given, answer, expected):
    X_train, X_held, y_train, y_held = answer
    X, y, n = np.vstack([X_train, X_held]), np.append(y_train, y_held), given.n_held
    if rows_of(X) != rows_of(given.X):
        return "Some rows are missing or used twice. Each row belongs in exactly one of the two sets."
    if rows_of(X, y) != rows_of(given.X, given.y):
        return (
            "Some rows have lost their own labels. Shuffle the row numbers once, and use them on both arrays."
        )
    if rows_of(X_held) in (rows_of(given.X[:n]), rows_of(given.X[-n:])):
        return UNSHUFFLED
    return True


@reference(returns="X_train, X_held, y_train, y_held", check=check)
def split(X, y, n_held):
    held, train = np.split(np.random.default_rng().permutation(len(y)), [n_held])
    return X[train], X[held], y[train], y[held]


@mistake("not-shuffled", UNSHUFFLED)
def first_rows(X, y, n_held):
    return X[n_held:], X[:n_held], y[n_held:], y[:n_held]


@mistake("not-shuffled")
def last_rows(X, y, n_held):
    return X[:-n_held], X[-n_held:], y[:-n_held], y[-n_held:]
