import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the Lagos flats, from 55 m² up", *dataset("lagos").columns("area", "rent"), 55.0)
    for n in (5, 12, 60):
        area = rng.choice(np.arange(25.0, 140), n, replace=False)
        rent = (4000 * area + rng.normal(3e4, 1.5e4, n)).round(-3)
        yield drawn(f"{n} flats", area, rent, float(np.sort(area)[rng.integers(1, n - 1)]))


@reference
def large_flat_rent(area, rent, smallest):
    return rent[area >= smallest].mean()


@mistake("boundary-left-out", "A flat of exactly `smallest` m² counts too. Use `>=`, not `>`.")
def strictly_larger(area, rent, smallest):
    return rent[area > smallest].mean()


@mistake("no-mask", "That is the average of every flat. Make a mask from `area`, and pick rents with it.")
def every_flat(area, rent, smallest):
    return rent.mean()


@mistake("wrong-column", "That is the average area of the large flats. Use the mask on `rent`.")
def their_area(area, rent, smallest):
    return area[area >= smallest].mean()


@mistake("mask-reversed", "You kept the small flats. Turn the comparison round.")
def small_flats(area, rent, smallest):
    return rent[area <= smallest].mean()


@mistake("mask-reversed")
def strictly_smaller(area, rent, smallest):
    return rent[area < smallest].mean()
