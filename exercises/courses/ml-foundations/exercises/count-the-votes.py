import numpy as np
from fitmark import dataset, drawn, example, mistake, reference

NAMES = "ABCDEFG"
MANGOES = np.column_stack(dataset("mangoes-train").columns("softness", "colour", "ripe")).round(1)


def shown(make, label, rows, new, k):
    distances, ripe = np.hypot(*(rows[:, :2] - new).T), rows[:, 2]
    cells = ["?", *(f"{distance:.2f}" for distance in distances[1:])]
    lines = [
        f"| {name} | {softness:.1f} | {colour:.1f} | {'yes' if is_ripe else 'no'} | {cell} |"
        for name, (softness, colour, is_ripe), cell in zip(NAMES, rows, cells, strict=True)
    ]
    table = "\n".join(["| mango | softness | colour | ripe | distance |", "|---|--:|--:|---|--:|", *lines])
    nearest = [NAMES[place] for place in distances.argsort()[:k]]
    case = make(label, *np.abs(rows[0, :2] - new).round(1), distances, ripe, k)
    return case.keep(table=table, nearest=nearest, softness=new[0], colour=new[1])


def is_clear(rows, new, k):
    """No near tie for the last vote, and mango A differs in both features."""
    distances = np.sort(np.hypot(*(rows[:, :2] - new).T))
    return distances[k] - distances[k - 1] > 0.15 and np.abs(rows[0, :2] - new).min() > 0.35


def cases(rng):
    yield shown(example, "the first seven mangoes", MANGOES[:7], np.array([5.0, 4.0]), 3)
    while True:
        rows, new, k = rng.permutation(MANGOES)[:7], rng.integers(8, 13, 2) / 2, int(rng.choice([3, 5]))
        if is_clear(rows, new, k):
            yield shown(drawn, "seven other mangoes", rows, new, k)
            return


@reference(returns="distance, votes")
def vote(across, up, distances, ripe, k):
    return distances[0], ripe[distances.argsort()[:k]].sum()


@mistake("everyone-votes", "You counted every ripe mango. Only the {{ k }} nearest get a vote.")
def all_seven(across, up, distances, ripe, k):
    return distances[0], ripe.sum()


@mistake("no-square-root", "That is the squared distance. Take its square root.")
def squared(across, up, distances, ripe, k):
    return distances[0] ** 2, vote(across, up, distances, ripe, k)[1]


@mistake(
    "differences-added", "You added the two differences. Square them first, add, and then take the root."
)
def added(across, up, distances, ripe, k):
    return across + up, vote(across, up, distances, ripe, k)[1]
