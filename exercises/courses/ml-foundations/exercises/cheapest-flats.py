import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    shuffle = [2, 0, 3, 1]
    yield example("the Lagos flats, shuffled", area[shuffle], rent[shuffle], 2)
    for n, k in ((5, 3), (12, 4), (40, 7)):
        area = rng.choice(np.arange(25.0, 140), n, replace=False)
        rent = rng.choice(np.arange(150.0, 600), n, replace=False) * 1000
        yield drawn(f"the cheapest {k} of {n} flats", area, rent, k)


@reference
def cheapest_areas(area, rent, k):
    return area[np.argsort(rent)[:k]]


@mistake("positions-returned", "Those are the right flats' positions. Use them to pick from `area`.")
def positions(area, rent, k):
    return np.argsort(rent)[:k].astype(float)


@mistake("wrong-column", "Those are the lowest rents. Return the areas of those flats.")
def rents(area, rent, k):
    return np.sort(rent)[:k]


@mistake("sorted-by-area", "Those are the smallest flats, which need not be the cheapest. Order by `rent`.")
def smallest(area, rent, k):
    return np.sort(area)[:k]


@mistake("dearest", "Those are the dearest flats. `np.argsort` puts the cheapest at the front.")
def from_the_end(area, rent, k):
    return area[np.argsort(rent)[-k:]]


@mistake("dearest")
def dearest_first(area, rent, k):
    return from_the_end(area, rent, k)[::-1]
