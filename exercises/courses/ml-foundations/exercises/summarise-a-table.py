import numpy as np
import pandas as pd
from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    lagos = dataset("lagos").frame("area", "rent").astype(int)
    yield example("the four Lagos flats").files({"flats.csv": lagos})
    for n in (5, 21, 81):
        # One flat is of exactly 60 m², to tell "larger than" from "at least".
        area = rng.permutation([60, rng.integers(61, 140), *rng.integers(25, 140, n - 2)])
        rent = (4000 * area + rng.normal(5e4, 1.5e4, n)).round(-3).astype(int)
        yield drawn(f"{n} flats").files({"flats.csv": pd.DataFrame({"area": area, "rent": rent})})


def columns():
    flats = pd.read_csv("flats.csv")
    return flats["area"].to_numpy(), flats["rent"].to_numpy()


@reference(script=True, returns="large_count, mean_rate")
def summary():
    area, rent = columns()
    return int(np.sum(area > 60)), np.mean(rent / area)


@mistake("boundary-included", "A flat of exactly 60 m² is not larger than 60. Use `>`, not `>=`.")
def at_least():
    area, rent = columns()
    return int(np.sum(area >= 60)), np.mean(rent / area)


@mistake(
    "length-of-mask", "Your count is of all the flats. A mask has an item for each, so take its `.sum()`."
)
def every_flat():
    area, rent = columns()
    return len(area), np.mean(rent / area)


@mistake("averaged-too-soon", "You averaged the columns and then divided. Divide first, flat by flat.")
def ratio_of_means():
    area, rent = columns()
    return int(np.sum(area > 60)), rent.mean() / area.mean()


@mistake("large-flats-only", "Your `mean_rate` is for the large flats alone. Average over all the flats.")
def rate_of_large():
    area, rent = columns()
    return int(np.sum(area > 60)), np.mean((rent / area)[area > 60])
