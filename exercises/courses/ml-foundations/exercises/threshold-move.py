import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def shown(make, label, scores, labels, threshold):
    rows = [f"| {score:z.2f} | {'up' if up else 'down'} |" for score, up in zip(scores, labels, strict=True)]
    table = "\n".join(["| score | what happened |", "|--:|---|", *rows])
    right = int(((scores >= threshold) == labels).sum())
    return make(label, scores, labels, threshold).keep(table=table, right=right)


def cases(rng):
    x, change = dataset("ten-months").columns("nakshatra", "vasant")
    labels = (change > 0).astype(int)
    yield shown(example, "the ten months", np.polyval(np.polyfit(x, labels, 1), x).round(9), labels, 0.75)
    scores = rng.integers(0, 5, 10) / 4
    labels = (rng.random(10) < 0.15 + 0.7 * scores).astype(int)
    yield shown(drawn, "ten other months", scores, labels, float(rng.choice([0.25, 0.5, 0.75])))


@reference
def accuracy(scores, labels, threshold):
    return 100 * ((scores >= threshold) == labels).mean()


@mistake(
    "strict-threshold", "You called a score that is exactly on the threshold down. At or above means up."
)
def strictly_above(scores, labels, threshold):
    return 100 * ((scores > threshold) == labels).mean()


@mistake("share-not-percent", "That is the right share. The question asks for it in per cent.")
def share(scores, labels, threshold):
    return accuracy(scores, labels, threshold) / 100


@mistake("count-not-percent", "That is the number of right calls. Give it as a percentage of the ten.")
def count(scores, labels, threshold):
    return accuracy(scores, labels, threshold) / 10


@mistake("error-rate", "That is the percentage of wrong calls. Accuracy counts the right ones.")
def wrong_calls(scores, labels, threshold):
    return 100 - accuracy(scores, labels, threshold)
