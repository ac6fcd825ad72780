import numpy as np
from fitmark import dataset, drawn, example, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    by_eye = (rent - (4000 * area + 20000)) / 1000
    fitted = ((rent - np.polyval(np.polyfit(area, rent, 1), area)) / 1000).round()
    yield example("the Lagos flats", by_eye, fitted).keep(spiky="P", even="Q", large=by_eye.max())
    # The small misses add up to more than the large one, and their squares to less than its square.
    small = rng.integers(3, 6, 4)
    large = small.sum() - rng.integers(1, 4)
    lines = [rng.permutation([0, 0, 0, large]), small * rng.permutation([1, 1, -1, -1])]
    spiky = rng.integers(2)
    yield drawn("two other lines", lines[spiky], lines[1 - spiky]).keep(
        spiky="PQ"[spiky], even="QP"[spiky], large=large
    )


@reference(returns="absolute, squared")
def losses(P, Q):
    return np.abs([P, Q]).mean(axis=1), np.square([P, Q]).mean(axis=1)
