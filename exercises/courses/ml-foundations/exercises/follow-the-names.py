from fitmark import drawn, example, mistake, reference


def cases(rng):
    yield example("the lesson's rate", 40, 4000, 70, 20000)
    area, new_area = rng.choice(range(30, 100, 10), 2, replace=False)
    yield drawn("another rate", area, rng.integers(2, 7) * 1000, new_area, rng.integers(1, 6) * 5000)


@reference
def printed(area, rate, new_area, fee):
    return rate * area + fee


@mistake("recalculated", "You used the new area. `rent` was worked out before `area` changed, and stays put.")
def like_a_spreadsheet(area, rate, new_area, fee):
    return rate * new_area + fee


@mistake("stopped-early", "That is `rent` after the second line. The fourth line changes it again.")
def before_the_fee(area, rate, new_area, fee):
    return rate * area
