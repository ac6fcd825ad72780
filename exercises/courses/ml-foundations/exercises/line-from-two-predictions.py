from fitmark import drawn, example, mistake, reference


def quotes(w, b, small, large):
    return small, w * small + b, large, w * large + b


def cases(rng):
    yield example("the second agent's line", *quotes(3.5, 10, 60, 100), 88)
    w, b, small = rng.integers(4, 10) / 2, rng.integers(2, 13) * 5, rng.integers(4, 8) * 10
    large = small + rng.integers(2, 6) * 10
    yield drawn("another line", *quotes(w, b, small, large), small + rng.integers(1, 10) * 2)


@reference(returns="w, b, predicted")
def line(small, low, large, high, yours):
    w = (high - low) / (large - small)
    return w, low - w * small, low + w * (yours - small)


@mistake(
    "price-over-size", "You divided one price by its size, but part of that price is b. Use the changes."
)
def through_zero(small, low, large, high, yours):
    return low / small, 0, low / small * yours


@mistake(
    "first-price-as-intercept", "Your b is the prediction at {{ small }} m². It should be the one at 0 m²."
)
def starts_at_the_small_house(small, low, large, high, yours):
    w = (high - low) / (large - small)
    return w, low, w * yours + low
