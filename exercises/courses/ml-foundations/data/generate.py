"""Write the generated datasets again. None of them is a record of anything real."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def save(name, table):
    table.to_csv(HERE / f"{name}.csv", index=False)


def mangoes():
    # With this seed, validation accuracy is highest at exactly k = 9 to 13.
    rng = np.random.default_rng(30669)
    ripe = rng.integers(0, 2, 300)
    softness, colour = rng.normal(4 + 2 * ripe, 1.3), rng.normal(4.2 + 1.6 * ripe, 1.4)
    table = pd.DataFrame({"softness": softness.round(3), "colour": colour.round(3), "ripe": ripe})
    save("mangoes-train", table[:150])
    save("mangoes-validation", table[150:225])
    save("mangoes-test", table[225:])


def many_flats():
    # Rent follows the Lagos line up to 120 m², and then levels off.
    rng = np.random.default_rng(2)
    area = rng.integers(25, 221, 50_000)
    rent = 4000 * np.minimum(area, 120) + 20_000 + rng.normal(0, 15_000, len(area))
    save("many-flats", pd.DataFrame({"area": area, "rent": rent.round(-3).astype(int)}))


mangoes()
many_flats()
