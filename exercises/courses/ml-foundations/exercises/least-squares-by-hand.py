import numpy as np
from fitmark import dataset, drawn, example, mistake, reference


def centred(area, rent):
    return area - area.mean(), rent - rent.mean(), area.mean(), rent.mean()


def cases(rng):
    yield example("the Lagos flats", *centred(*dataset("lagos").columns("area", "rent")))
    area = np.sort(rng.choice(range(30, 130, 10), 4, replace=False))
    rent = rng.integers(3, 6) * 1000 * area + (rng.integers(6, 10) + rng.permutation([-1, 0, 0, 1])) * 10000
    yield drawn("four other flats", *centred(area, rent))


@reference(returns="top, bottom, w, b")
def line(across, up, mean_area, mean_rent):
    top, bottom = across @ up, across @ across
    return top, bottom, top / bottom, mean_rent - top / bottom * mean_area


@mistake("added-not-subtracted", "For b, subtract w times the mean area from the mean rent. You added it.")
def added(across, up, mean_area, mean_rent):
    return line(across, up, -mean_area, mean_rent)


@mistake("mean-as-intercept", "Your b is the line's height at the average flat. b is its height at 0 m².")
def mean_rent_as_b(across, up, mean_area, mean_rent):
    return line(across, up, 0, mean_rent)


@mistake("means-not-sums", "You averaged where the first two blanks ask for sums. The slope is the same.")
def averaged(across, up, mean_area, mean_rent):
    top, bottom, w, b = line(across, up, mean_area, mean_rent)
    return top / len(across), bottom / len(across), w, b
