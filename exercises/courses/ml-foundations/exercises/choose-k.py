from functools import lru_cache

import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference, tied_best, unchanged

LARGEST_K = 31


def mangoes(rows):
    return np.column_stack(rows.columns("softness", "colour")), rows["ripe"].astype(int)


def cases(rng):
    splits = [dataset("mangoes-train"), dataset("mangoes-validation"), dataset("mangoes-test")]
    yield example(
        "the mangoes", *(array for rows in splits for array in mangoes(rows)), list(range(1, 20, 2))
    )
    for train, validation, test in ((100, 41, 59), (130, 53, 67), (160, 61, 79)):
        y = rng.integers(0, 2, train + validation + test)
        X = rng.normal(5 + np.outer(y, rng.uniform(1.1, 1.7, 2)), 1.3)
        cuts = [train, train + validation]
        arrays = [array for pair in zip(np.split(X, cuts), np.split(y, cuts), strict=True) for array in pair]
        ks = sorted(rng.choice(np.arange(1, LARGEST_K + 1, 2), 10, replace=False).tolist())
        yield drawn(f"{len(y)} rows", *arrays, ks)


@lru_cache(maxsize=16)
def calls(known, labels, asked):
    """Each asked row's call at every k. Every mistake below needs these, so they are kept, keyed by bytes."""
    known, asked = (np.frombuffer(rows).reshape(-1, 2) for rows in (known, asked))
    distances = (asked[:, :1] - known[:, 0]) ** 2 + (asked[:, 1:] - known[:, 1]) ** 2
    votes = np.frombuffer(labels, int)[distances.argsort(axis=1)[:, :LARGEST_K]].cumsum(axis=1)
    return 2 * votes > np.arange(1, LARGEST_K + 1)


def accuracies(X_known, y_known, X, y, ks):
    shares = (calls(X_known.tobytes(), y_known.tobytes(), X.tobytes()) == y[:, None]).mean(axis=0).tolist()
    return {k: shares[k - 1] for k in ks}


@reference(
    returns="k, test_accuracy",
    tolerance=0,
    absolute=5.1e-4,
    leak=unchanged("k", when_shuffled="y_test", mistake="tuned-on-test"),
)
def choose_k(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    test = accuracies(X_train, y_train, X_test, y_test, ks)
    return any_of((k, test[k]) for k in tied_best(accuracies(X_train, y_train, X_val, y_val, ks)))


@mistake(
    "tuned-on-test",
    "The test rows had a say in your choice of k, so their accuracy flatters the model. Choose on the "
    "validation rows alone.",
)
def best_on_test(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    test = accuracies(X_train, y_train, X_test, y_test, ks)
    return any_of((k, test[k]) for k in tied_best(test))


@mistake("tuned-on-test")
def best_on_both(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    test = accuracies(X_train, y_train, X_test, y_test, ks)
    validation = accuracies(X_train, y_train, X_val, y_val, ks)
    return any_of((k, test[k]) for k in tied_best({k: validation[k] + test[k] for k in ks}))


@mistake("tuned-on-test")
def ties_broken_on_test(*arguments):
    test = dict(choose_k(*arguments).answers)
    return any_of((k, test[k]) for k in tied_best(test))


@mistake(
    "tuned-on-train",
    "Your k is the one that does best on the training rows, where each row is its own nearest neighbour. "
    "Choose on the validation rows.",
)
def best_on_train(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    test = accuracies(X_train, y_train, X_test, y_test, ks)
    return any_of((k, test[k]) for k in tied_best(accuracies(X_train, y_train, X_train, y_train, ks)))


@mistake(
    "reported-validation",
    "Your k is right, but you return its validation accuracy. Return its test accuracy.",
)
def validation_accuracy(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    validation = accuracies(X_train, y_train, X_val, y_val, ks)
    return any_of((k, validation[k]) for k in tied_best(validation))


@mistake(
    "index-not-k", "You return the position of the best k in `ks`, not k itself. Look it up: `ks[position]`."
)
def position(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    # The position may also have been counted from 1, or used as k for the last fit.
    test = accuracies(X_train, y_train, X_test, y_test, range(1, LARGEST_K + 1))
    best = tied_best(accuracies(X_train, y_train, X_val, y_val, ks))
    places = [(ks.index(k) + first, k) for k in best for first in (0, 1)]
    return any_of((place, test[used]) for place, k in places for used in {k, place or k})


@mistake(
    "refit-with-validation",
    "You fitted again on the training and validation rows together. That is often sensible, but this "
    "exercise asks for the model that was fitted on the training rows only.",
)
def refit(X_train, y_train, X_val, y_val, X_test, y_test, ks):
    test = accuracies(np.vstack([X_train, X_val]), np.append(y_train, y_val), X_test, y_test, ks)
    return any_of((k, test[k]) for k in tied_best(accuracies(X_train, y_train, X_val, y_val, ks)))
