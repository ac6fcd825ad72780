import numpy as np
from fitmark import dataset, drawn, example, forbid, mistake, reference

forbid("sklearn")


def cases(rng):
    x, y = dataset("ten-months").columns("nakshatra", "vasant")
    yield example("the line through the ten months", y, np.polyval(np.polyfit(x, y, 1), x).round(9))
    for label, rows, bias in (("a fair model", 5, 1), ("a good model", 80, 2), ("a poor model", 20, 14)):
        y = rng.normal(40, 10, rows).round(1)
        yield drawn(f"{label} on {rows} rows", y, (y + rng.normal(bias, 4, rows)).round(1))


@reference(absolute=5.1e-5)
def r_squared(y, predicted):
    return 1 - ((y - predicted) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@mistake("share-left", "That is the share of the error that is left. R² is 1 minus that.")
def share_left(y, predicted):
    return 1 - r_squared(y, predicted)


@mistake("mean-of-predictions", "The lazy model guesses the mean of `y`. Your second sum uses `predicted`.")
def swapped(y, predicted):
    return r_squared(predicted, y)


@mistake("mean-of-predictions")
def wrong_mean(y, predicted):
    return 1 - ((y - predicted) ** 2).sum() / ((y - predicted.mean()) ** 2).sum()


@mistake(
    "squared-correlation",
    "That is the squared correlation. It can differ from R², so work from the two sums of squares.",
)
def correlation(y, predicted):
    return np.corrcoef(y, predicted)[0, 1] ** 2


@mistake("clipped-at-zero", "R² can be negative, when a model does worse than guessing the mean. Let it.")
def never_negative(y, predicted):
    return max(r_squared(y, predicted), 0.0)
