from fitmark import drawn, example, mistake, reference


def cases(rng):
    yield example("the agent's line", 3, 40, 80)
    yield drawn("another line", rng.integers(4, 9) / 2, rng.integers(2, 13) * 5, rng.integers(25, 60) * 2)


@reference
def price(w, b, size):
    return w * size + b


@mistake("no-offset", "That is w times the size. Add b as well.")
def without_offset(w, b, size):
    return w * size


@mistake("added-first", "You added b to the size and then multiplied. Only the size is multiplied by w.")
def added_first(w, b, size):
    return w * (size + b)


@mistake("swapped-numbers", "You multiplied the size by b. Multiply it by w, and then add b.")
def swapped(w, b, size):
    return b * size + w
