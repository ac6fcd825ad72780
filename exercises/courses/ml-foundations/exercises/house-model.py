import numpy as np
import pandas as pd
from fitmark import Fit, any_of, dataset, drawn, example, mistake, reference

FEATURES = ["size", "bedrooms", "age"]
THREE_HOUSES = dataset("three-houses").frame(*FEATURES, "price")
HELD_OUT = pd.DataFrame([[120.0, 4.0, 2.0]], columns=FEATURES)


def cases(rng):
    yield example("the three houses", THREE_HOUSES, HELD_OUT).keep(prices=[377])
    for known, unseen in ((8, 3), (40, 10), (300, 50)):
        size = rng.integers(45, 180, known + unseen)
        bedrooms = np.clip((size / 32 + rng.normal(0, 0.9, len(size))).round(), 1, 6)
        rows = np.column_stack([size, bedrooms, rng.integers(0, 35, len(size))])
        weights = rng.uniform([2, 10, -1.8], [3.5, 30, -0.6])
        prices = (rows @ weights + rng.normal(25, 10, len(size))).round()
        train = pd.DataFrame(np.column_stack([rows, prices])[:known], columns=THREE_HOUSES.columns)
        new = pd.DataFrame(rows[known:], columns=HELD_OUT.columns)
        yield drawn(f"{known} known houses and {unseen} new ones", train, new).keep(prices=prices[known:])


def plot(houses, predicted):
    return Fit(houses.new["size"], houses.prices, predicted, "size (m²)", "price ($ thousands)", line=False)


def arrays(train, new):
    rows = train.to_numpy()
    return rows[:, :3], rows[:, 3], new.to_numpy()


@reference(plot=plot)
def predict_prices(train, new):
    X, y, X_new = arrays(train, new)
    return X_new @ np.linalg.lstsq(X, y)[0]


@mistake(
    "added-intercept",
    "Your model has an intercept, and this one should have none. scikit-learn adds one unless you pass "
    "`fit_intercept=False`.",
)
def with_intercept(train, new):
    X, y, X_new = arrays(train, new)
    return (X_new - X.mean(axis=0)) @ np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0] + y.mean()


@mistake("size-only", "Your model uses only `size`. Fit a weight for `bedrooms` and for `age` too.")
def size_through_zero(train, new):
    X, y, X_new = arrays(train, new)
    return X_new[:, 0] * (X[:, 0] @ y) / (X[:, 0] @ X[:, 0])


@mistake("size-only")
def price_per_metre(train, new):
    X, y, X_new = arrays(train, new)
    return any_of([X_new[:, 0] * (y / X[:, 0]).mean(), X_new[:, 0] * y.sum() / X[:, 0].sum()])


@mistake("size-only")
def line_on_size(train, new):
    X, y, X_new = arrays(train, new)
    return np.polyval(np.polyfit(X[:, 0], y, 1), X_new[:, 0])


@mistake("hard-coded", "Your prices do not depend on `train`. Other houses need other weights, so fit them.")
def lesson_weights(train, new):
    return new.to_numpy() @ [2.5, 20, -1.5]


@mistake("hard-coded")
def lesson_price(train, new):
    return np.full(len(new), 377.0)
