import numpy as np
from fitmark import dataset, drawn, example, forbid, mistake, reference

forbid("sklearn", "scipy")


def features(rows):
    return np.column_stack(rows.columns("softness", "colour"))


def cases(rng):
    train, new = dataset("mangoes-train"), features(dataset("mangoes-validation"))[:10]
    mangoes = example("ten new mangoes, with k = 5", 5)
    yield mangoes.then("fit", features(train), train["ripe"].astype(int)).then("predict", new)
    for known, unseen, columns, k in (
        (9, 6, 2, 3),
        (40, 30, 3, 1),
        (120, 80, 4, int(rng.choice([7, 9, 11]))),
    ):
        y = rng.permutation(np.arange(known + unseen) % 2)
        X = rng.normal(5 + 0.8 * y[:, None], 1.3, (len(y), columns))
        case = drawn(f"{known} rows of {columns} features, with k = {k}", k)
        yield case.then("fit", X[:known], y[:known]).then("predict", X[known:])


@reference
class Neighbours:
    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y

    def distances(self, differences):
        return (differences**2).sum(axis=2)

    def shares(self, X_new):
        order = self.distances(X_new[:, None] - self.X).argsort(axis=1)
        return self.y[order[:, : self.k]].mean(axis=1)

    def predict(self, X_new):
        return (self.shares(X_new) > 0.5).astype(int)


@mistake(
    "farthest",
    "Your voters are the farthest rows. `np.argsort` puts the smallest first, so take the first k.",
)
class Farthest(Neighbours):
    def distances(self, differences):
        return -super().distances(differences)


@mistake("manhattan", "You add the sizes of the differences. Euclidean distance adds their squares.")
class Manhattan(Neighbours):
    def distances(self, differences):
        return np.abs(differences).sum(axis=2)


@mistake(
    "summed-then-squared", "You add the differences and then square, so they can cancel. Square each first."
)
class Cancelling(Neighbours):
    def distances(self, differences):
        return differences.sum(axis=2) ** 2


@mistake("two-features", "Your distance uses only the first two columns. `X` may have any number.")
class TwoColumns(Neighbours):
    def distances(self, differences):
        return super().distances(differences[:, :, :2])


@mistake("k-ignored", "Only the very nearest row has a vote in your model. Let the nearest `self.k` vote.")
class OnlyOne(Neighbours):
    def __init__(self, k):
        self.k = 1


@mistake(
    "share-not-call", "You return the share of votes for 1. Turn it into a call: 1 if it is above a half."
)
class Shares(Neighbours):
    def predict(self, X_new):
        return self.shares(X_new)


@mistake(
    "no-axis",
    "Every call is the first training row's label. Did you sum without `axis=1`? "
    "You need one distance for each training row.",
)
class OneDistance(Neighbours):
    def predict(self, X_new):
        return np.full(len(X_new), self.y[0])
