import numpy as np
from fitmark import any_of, dataset, drawn, example, mistake, reference

HOUSES = np.column_stack(dataset("three-houses").columns("size", "bedrooms", "age"))


def cases(rng):
    weights = np.linalg.solve(HOUSES, dataset("three-houses")["price"]).round(9)
    yield example("the lesson's house", *weights, 120, 4, 2)
    weights = rng.integers(4, 9) / 2, rng.integers(2, 7) * 5, -rng.integers(2, 6) / 2
    bedrooms = rng.integers(2, 6)
    size = 25 * bedrooms + 5 * rng.integers(2, 9)
    yield drawn("another house", *weights, size, bedrooms, rng.integers(2, 20))


@reference
def price(w_size, w_bedrooms, w_age, size, bedrooms, age):
    return float(w_size * size + w_bedrooms * bedrooms + w_age * age)


@mistake(
    "age-sign", "You added the age term. Its weight is negative: each year takes something off the price."
)
def age_added(w_size, w_bedrooms, w_age, size, bedrooms, age):
    return price(w_size, w_bedrooms, -w_age, size, bedrooms, age)


@mistake(
    "added-intercept",
    "That comes from fitting again with an intercept, which three rows cannot settle. Use the given weights.",
)
def refitted(w_size, w_bedrooms, w_age, size, bedrooms, age):
    prices, house = HOUSES @ [w_size, w_bedrooms, w_age], np.array([size, bedrooms, age])
    centre = HOUSES.mean(axis=0)
    weights = np.linalg.lstsq(HOUSES - centre, prices - prices.mean())[0]
    by_centring = (house - centre) @ weights + prices.mean()
    by_ones = np.append(house, 1) @ np.linalg.lstsq(np.c_[HOUSES, np.ones(3)], prices)[0]
    return any_of([by_centring, by_ones])
