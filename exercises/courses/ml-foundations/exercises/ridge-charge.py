import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def pair(make, label, first, second, penalty):
    return make(label, first, second, (first + second) / 2, penalty)


def cases(rng):
    *twins, y = dataset("ten-months").columns("nakshatra", "chandana", "vasant")
    weights = np.linalg.lstsq(np.column_stack([np.ones(len(y)), *twins]), y)[0][1:].round(9)
    yield pair(example, "the ten months", *weights, 1)
    first = -rng.integers(1, 7) / 2
    yield pair(drawn, "other twins", first, rng.integers(1, 6) - first, rng.choice([2, 3, 4, 10]))


def charges(uneven, even):
    return float(uneven), float(even), float(uneven - even)


@reference(returns="uneven, even, saving")
def compare(first, second, half, penalty):
    return charges(penalty * (first**2 + second**2), penalty * 2 * half**2)


@mistake("negative-square", "You took the negative weight's square away. A square is never negative.")
def sign_kept(first, second, half, penalty):
    return charges(penalty * (second**2 - first**2), penalty * 2 * half**2)


@mistake("sum-squared", "You added the weights and then squared. Square each one first.")
def added_first(first, second, half, penalty):
    return charges(penalty * (first + second) ** 2, penalty * (2 * half) ** 2)


@mistake("not-squared", "You added the sizes of the weights. Ridge charges for their squares.")
def sizes(first, second, half, penalty):
    return charges(penalty * (second - first), penalty * 2 * half)
