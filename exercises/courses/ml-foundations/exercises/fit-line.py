from fitmark import Fit, dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the four Lagos flats", *dataset("lagos").columns("area", "rent"))
    for n, base in ((5, 6e4), (30, -3e4), (400, 6e4)):  # With b below w too, so that sorting them fails.
        area = (350 + rng.choice(1100, n, replace=False)) / 10
        rent = rng.uniform(2500, 6000) * area + rng.normal(base * rng.uniform(0.7, 1.4), 6e3, n)
        yield drawn(f"{n} flats", area, rent.round(-2))


def plot(flats, w, b):
    return Fit(flats.area, flats.rent, w * flats.area + b, "area (m²)", "rent (₦)")


# To the nearest naira: b can come out near zero, where a share of it would leave no room for rounding.
@reference(returns="w, b", absolute=1, plot=plot)
def fit_line(area, rent):
    across = area - area.mean()
    w = across @ rent / (across @ across)
    return w, rent.mean() - w * area.mean()


@mistake("swapped-order", "You have both numbers, the wrong way round. Return the slope w first, then b.")
def offset_first(area, rent):
    return fit_line(area, rent)[::-1]


@mistake("no-intercept", "Your line is forced through zero, so it cannot fit a base rent.")
def through_zero(area, rent):
    return area @ rent / (area @ area), 0.0


@mistake("no-intercept")
def through_the_mean(area, rent):
    return rent.mean() / area.mean(), 0.0


@mistake("axes-swapped", "Your line predicts area from rent. It should predict rent from area.")
def area_on_rent(area, rent):
    return fit_line(rent, area)


@mistake("two-points", "Your line joins the first flat to the last. Every flat should have its say.")
def first_to_last(area, rent):
    w = (rent[-1] - rent[0]) / (area[-1] - area[0])
    return w, rent[0] - w * area[0]


@mistake(
    "mixed-ddof",
    "`np.cov` divides by n − 1 and `np.var` divides by n, so your slope is a little too steep. "
    "Give both the same `ddof`.",
)
def cov_over_var(area, rent):
    w = fit_line(area, rent)[0] * len(area) / (len(area) - 1)
    return w, rent.mean() - w * area.mean()


@mistake(
    "hard-coded", "Your function gives the same line for any flats. Work w and b out from `area` and `rent`."
)
def lagos_line(area, rent):
    return 4045.6621, 19589.0411
