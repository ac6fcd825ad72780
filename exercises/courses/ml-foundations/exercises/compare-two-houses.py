import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    houses = dataset("three-houses")
    weights = np.linalg.solve(np.column_stack(houses.columns("size", "bedrooms", "age")), houses["price"])
    yield example("the lesson's weights", *weights.round(9), 10, 6)
    weights = rng.integers(4, 9) / 2, rng.integers(2, 7) * 5, -rng.integers(2, 6) / 2
    yield drawn("other weights", *weights, rng.integers(6, 16) * 2, rng.integers(2, 10))


@reference
def difference(w_size, w_bedrooms, w_age, larger, older):
    return float(w_size * larger + w_age * older)


@mistake(
    "age-sign", "You counted the extra years as a gain. Their weight is negative, so they take some off."
)
def age_added(w_size, w_bedrooms, w_age, larger, older):
    return float(w_size * larger - w_age * older)


@mistake("size-only", "That is what the extra space adds. The second house is older too.")
def space_alone(w_size, w_bedrooms, w_age, larger, older):
    return float(w_size * larger)


@mistake(
    "bedroom-counted", "You added a bedroom. Both houses have the same number, so that weight drops out."
)
def with_a_bedroom(w_size, w_bedrooms, w_age, larger, older):
    return float(w_size * larger + w_age * older + w_bedrooms)
