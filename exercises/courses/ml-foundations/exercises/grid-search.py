import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference, tied_best

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def mangoes(rows):
    return np.column_stack(rows.columns("softness", "colour")), rows["ripe"].astype(int)


def cases(rng):
    splits = *mangoes(dataset("mangoes-train")), *mangoes(dataset("mangoes-validation"))
    yield example("the mangoes", *splits, list(range(1, 20, 2)), list(POWERS))
    for train, validation, columns in ((40, 31, 3), (60, 43, 4), (80, 59, 5)):
        y = rng.integers(0, 2, train + validation)
        X = rng.normal(5 + np.outer(y, rng.uniform(0.3, 1.3, columns)), 1.3)
        ks = sorted(rng.choice(np.arange(1, 20, 2), 5, replace=False).tolist())
        metrics = rng.permutation(list(POWERS)).tolist()
        yield drawn(f"{len(y)} rows", X[:train], y[:train], X[train:], y[train:], ks, metrics)


def accuracies(X_train, y_train, X, y, ks, metrics):
    scores, differences = {}, X[:, None] - X_train
    for metric in metrics:
        votes = y_train[np.linalg.norm(differences, POWERS[metric], axis=2).argsort(axis=1)].cumsum(axis=1)
        scores |= {(k, metric): float(((2 * votes[:, k - 1] > k) == y).mean()) for k in ks}
    return scores


def winners(scores):
    return any_of((*pair, scores[pair]) for pair in tied_best(scores))


@reference(returns="k, metric, accuracy", tolerance=0, absolute=5.1e-5)
def grid_search(X_train, y_train, X_val, y_val, ks, metrics):
    return winners(accuracies(X_train, y_train, X_val, y_val, ks, metrics))


@mistake(
    "metric-ignored", "Every model of yours uses Euclidean distance. Pass `metric=metric` when you make it."
)
def always_euclidean(X_train, y_train, X_val, y_val, ks, metrics):
    scores = accuracies(X_train, y_train, X_val, y_val, ks, ["euclidean"])
    return winners({(k, metric): scores[k, "euclidean"] for k in ks for metric in metrics})


@mistake("tuned-on-train", "You score each model on its own training rows. Score it on the validation rows.")
def on_training(X_train, y_train, X_val, y_val, ks, metrics):
    return grid_search(X_train, y_train, X_train, y_train, ks, metrics)


@mistake(
    "paired-not-crossed",
    "You try the first k with the first metric, and so on. Try every k with every metric.",
)
def zipped(X_train, y_train, X_val, y_val, ks, metrics):
    scores = accuracies(X_train, y_train, X_val, y_val, ks, metrics)
    return winners({pair: scores[pair] for pair in zip(ks, metrics, strict=False)})


@mistake("last-not-best", "You return the last pair that you tried. Keep the best k and metric as you go.")
def last_pair(X_train, y_train, X_val, y_val, ks, metrics):
    scores, last = accuracies(X_train, y_train, X_val, y_val, ks, metrics), (ks[-1], metrics[-1])
    return any_of([(*last, scores[last]), (*last, max(scores.values()))])
