from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    yield example("the smallest Lagos flat", int(rent[0]), int(area[0]))
    for label in ("another flat", "a third flat", "a fourth flat"):
        yield drawn(label, int(rng.integers(150, 500)) * 1000, int(rng.integers(31, 120)))


# Two decimals always pass, so that whether they do is not left to the draw.
@reference(tolerance=5e-6)
def rent_per_metre(rent, area):
    return rent / area


@mistake("upside-down", "You divided the area by the rent. Divide the rent by the area.")
def area_over_rent(rent, area):
    return area / rent


@mistake("multiplied", "You multiplied. To share the rent among the square metres, divide with `/`.")
def product(rent, area):
    return float(rent * area)


@mistake(
    "fraction-dropped",
    "Your answer has lost its fraction. Divide with `/`, and use no `//`, `int` or `round`.",
)
def whole_part(rent, area):
    return float(rent // area)


@mistake(
    "hard-coded", "Your function gives the same answer for every flat. Work it out from `rent` and `area`."
)
def smallest_flat(rent, area):
    return 4500.0
