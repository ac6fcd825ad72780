from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the Lagos flats", dataset("lagos")["area"], 1, 2, 1).keep(start_plus_two=3)
    area = rng.choice(range(30, 125, 5), 6, replace=False)
    place, back, start = rng.integers(1, 4, 3)
    yield drawn("six other flats", area, place, back, start).keep(start_plus_two=start + 2)


@reference(returns="one, from_end, total")
def picked(area, place, back, start):
    return area[place], area[-back], area[start : start + 2].sum()


@mistake("counted-from-one", "You counted positions from 1. The first item is at position 0.")
def from_one(area, place, back, start):
    return picked(area, place - 1, back, start - 1)


@mistake("slice-end-included", "Your slice has one item too many. It stops just before its second number.")
def end_included(area, place, back, start):
    return area[place], area[-back], area[start : start + 3].sum()


@mistake(
    "from-one-end-included",
    "You counted positions from 1, but the first is 0. Also, a slice stops just before its second number.",
)
def from_one_end_included(area, place, back, start):
    return end_included(area, place - 1, back, start - 1)
