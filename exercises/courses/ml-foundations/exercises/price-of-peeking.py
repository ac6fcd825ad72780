import numpy as np
from fitmark import dataset, drawn, example, mistake, reference

KS = np.arange(1, 10, 2)
TRAIN, VALIDATION, TEST = (
    np.column_stack(rows.columns("softness", "colour", "ripe"))
    for rows in (dataset("mangoes-train"), dataset("mangoes-validation"), dataset("mangoes-test"))
)


def accuracies(asked):
    order = ((asked[:, None, :2] - TRAIN[:, :2]) ** 2).sum(axis=2).argsort(axis=1)
    calls = 2 * TRAIN[order, 2].cumsum(axis=1)[:, KS - 1] > KS
    return (100 * (calls == asked[:, 2:]).mean(axis=0)).round(1)


def shown(make, label, validation, test):
    lines = [f"| {k} | {a:.1f}% | {b:.1f}% |" for k, a, b in zip(KS, validation, test, strict=True)]
    table = "\n".join(["| k | validation accuracy | test accuracy |", "|--:|--:|--:|", *lines])
    return make(label, validation, test).keep(table=table)


def cases(rng):
    yield shown(example, "the mangoes", accuracies(VALIDATION), accuracies(TEST))
    while True:
        validation, test = (rng.choice(np.arange(74.0, 92), len(KS), replace=False) for _ in range(2))
        if validation.argmax() != test.argmax():
            yield shown(drawn, "other scores", validation, test)
            return


def report(honest, peeked):
    return honest, peeked, peeked - honest


@reference(returns="honest, peeked, gap")
def compare(validation, test):
    return report(test[validation.argmax()], test.max())


@mistake(
    "reported-validation",
    "Your first figure is the winner's validation accuracy. Read across to its test accuracy.",
)
def validation_score(validation, test):
    return report(validation.max(), test.max())


@mistake("reported-validation")
def validation_score_with_size_of_gap(validation, test):
    return validation.max(), test.max(), abs(test.max() - validation.max())
