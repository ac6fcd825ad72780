import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    x, change = dataset("ten-months").columns("nakshatra", "vasant")
    labels = (change > 0).astype(int)
    scores = np.polyval(np.polyfit(x, labels, 1), x).round(9) + 0.0  # Adding turns −0 into 0.
    yield example("the ten months, at 0.75", scores, labels, 0.75)
    # Prime counts make it unlikely that a wrong count gives the right share.
    for n, threshold in zip((7, 31, 401), rng.permutation([0.25, 0.5, 0.75]), strict=True):
        scores = rng.integers(0, 5, n) / 4
        labels = (rng.random(n) < 0.15 + 0.7 * scores).astype(int)
        yield drawn(f"{n} scores, at {threshold}", scores, labels, float(threshold))


@reference(tolerance=0, absolute=5.1e-4)
def accuracy(scores, labels, threshold):
    return ((scores >= threshold) == labels).mean()


@mistake("strict-threshold", "A score that is exactly on the threshold counts as up. Use `>=`, not `>`.")
def strictly_above(scores, labels, threshold):
    return ((scores > threshold) == labels).mean()


@mistake("percent-not-share", "That is a percentage. Return a share, from 0 to 1.")
def per_cent(scores, labels, threshold):
    return 100 * accuracy(scores, labels, threshold)


@mistake("fixed-threshold", "Your function always cuts at 0.5. Use the `threshold` that it is given.")
def always_a_half(scores, labels, threshold):
    return accuracy(scores, labels, 0.5)


@mistake("error-rate", "That is the share of wrong calls. Accuracy is the share of right ones.")
def wrong_calls(scores, labels, threshold):
    return 1 - accuracy(scores, labels, threshold)


@mistake("percent-not-share")
def strict_per_cent(scores, labels, threshold):
    return 100 * strictly_above(scores, labels, threshold)
