from fitmark import drawn, example, reference


def cases(rng):
    yield example("the agent's line", 3, 40)
    yield drawn("another line", rng.integers(4, 13) / 2, rng.integers(3, 13) * 5)


@reference(returns="pounds")
def slope_in_pounds(w, b):
    return f"{1000 * w:,.0f}"
