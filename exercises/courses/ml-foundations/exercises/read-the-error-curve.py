import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference

KS = np.arange(1, 20, 2)
TRAIN, VALIDATION = (
    np.column_stack(rows.columns("softness", "colour", "ripe"))
    for rows in (dataset("mangoes-train"), dataset("mangoes-validation"))
)


def errors(known, asked):
    distances = (asked[:, :1] - known[:, 0]) ** 2 + (asked[:, 1:2] - known[:, 1]) ** 2
    order = distances.argsort(axis=1)[:, : KS.max()]
    calls = 2 * known[order, 2].cumsum(axis=1)[:, KS - 1] > KS
    return (100 * (calls != asked[:, 2:]).mean(axis=0)).round(1)


def shown(make, label, known, asked):
    training, validation = errors(known, known), errors(known, asked)
    lines = [f"| {k} | {a:.1f}% | {b:.1f}% |" for k, a, b in zip(KS, training, validation, strict=True)]
    table = "\n".join(["| k | training error | validation error |", "|--:|--:|--:|", *lines])
    return make(label, training, validation).keep(table=table)


def cases(rng):
    yield shown(example, "the mangoes", TRAIN, VALIDATION)
    rows = rng.permutation(np.vstack([TRAIN, VALIDATION]))
    yield shown(drawn, "another split", rows[: len(TRAIN)], rows[len(TRAIN) :])


@reference
def best(training, validation):
    return KS[validation.argmin()]


@mistake(
    "tuned-on-train",
    "k = 1 always looks best on the training rows. Find the validation error that is lowest.",
)
def on_training(training, validation):
    return KS[training.argmin()]


@mistake(
    "highest-error", "That k has the highest validation error. These are wrong calls, so lower is better."
)
def highest(training, validation):
    return KS[validation.argmax()]


@mistake("later-tie", "That k ties for best, so it is a fair choice. The question asks for the smallest.")
def later(training, validation):
    tied = KS[validation == validation.min()].tolist()
    return any_of(tied[1:] or tied)


@mistake("error-not-k", "That is the lowest validation error. Give the k that reaches it.")
def lowest_error(training, validation):
    return any_of([validation.min(), validation.min() / 100])
