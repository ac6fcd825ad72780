import numpy as np
from fitmark import dataset, drawn, example, mistake, reference

KS = np.arange(1, 20, 2)
TRAIN, *HELD_OUT = (
    np.column_stack(rows.columns("softness", "colour", "ripe"))
    for rows in (dataset("mangoes-train"), dataset("mangoes-validation"), dataset("mangoes-test"))
)
REST = np.vstack(HELD_OUT)
ORDER = ((REST[:, None, :2] - TRAIN[:, :2]) ** 2).sum(axis=2).argsort(axis=1)
RIGHT = (2 * TRAIN[ORDER, 2].cumsum(axis=1)[:, KS - 1] > KS) == REST[:, 2:]


def cases(rng):
    fixed = np.random.default_rng(0)
    deals = np.array([fixed.permutation(RIGHT) for _ in range(20)])
    halves = (half.mean(axis=1).round(3) for half in np.split(deals, 2, axis=1))
    yield example("20 deals of the mangoes, with ten values of k", *halves)
    for count, candidates in ((2, 3), (9, 5), (60, 12)):
        yield drawn(
            f"{count} deals of {candidates} candidates", *rng.binomial(50, 0.8, (2, count, candidates)) / 50
        )


def at(scores, places):
    return scores[np.arange(len(scores)), places]


@reference(absolute=5.1e-5)
def inflation(validation, test):
    return (test.max(axis=1) - at(test, validation.argmax(axis=1))).mean()


@mistake(
    "reported-validation", "Your honest score is the winner's validation accuracy. Use its test accuracy."
)
def validation_score(validation, test):
    return (test.max(axis=1) - validation.max(axis=1)).mean()


@mistake(
    "best-of-all-deals", "You take the best test score of the whole table. Take the best within each deal."
)
def overall_best(validation, test):
    return test.max() - at(test, validation.argmax(axis=1)).mean()


@mistake("last-of-the-tied", "When candidates tie on validation accuracy you take the last. Take the first.")
def last_tied(validation, test):
    return inflation(validation[:, ::-1], test[:, ::-1])


@mistake("first-deal-only", "That is the gap in the first deal alone. Is your `return` inside the loop?")
def first_deal(validation, test):
    return inflation(validation[:1], test[:1])
