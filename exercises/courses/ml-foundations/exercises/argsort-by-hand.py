import numpy as np
from fitmark import dataset, drawn, example, reference


def shown(make, label, area):
    order = np.argsort(area)
    return make(label, area).keep(
        in_order=area[order], from_one=order + 1, ranks=np.argsort(order), backwards=order[::-1]
    )


def is_ambiguous(order):
    """Whether the ranks are the answer, or the answer backwards, and so would point to no one mistake."""
    return np.argsort(order).tolist() in (order, order[::-1])


def cases(rng):
    yield shown(example, "the Lagos flats, shuffled", dataset("lagos")["area"][[2, 0, 1, 3]])
    area = rng.choice(range(30, 125, 5), 4, replace=False)
    while is_ambiguous(np.argsort(area).tolist()):
        area = rng.permutation(area)
    yield shown(drawn, "four other flats", area)


@reference
def positions(area):
    return np.argsort(area)
