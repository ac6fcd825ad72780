import numpy as np
from fitmark import dataset, drawn, example, reference


def cases(rng):
    yield example("the Lagos flats", dataset("lagos")["area"], 500)
    area = rng.integers(7, 16) * 5 + np.cumsum([0, *rng.integers(3, 8, 3) * 5])
    yield drawn("four other flats", area, rng.integers(6, 13) * 50)


@reference(returns="below, between, beyond")
def other_areas(area, far):
    return area[0] // 2, (area[:-1] + area[1:]) // 2, area[-1] + 30
