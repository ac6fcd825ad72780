"""Write the built-in course's generated datasets again. None of them is a record of anything real."""

from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parents[1] / "exercises/courses/ml-foundations/data"


def save(name, table):
    table.to_csv(DATA / f"{name}.csv", index=False)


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


def houses():
    # Prices follow the three houses' weights, and also fall with the distance to a station, in km.
    rng = np.random.default_rng(3)
    size = rng.integers(45, 151, 230)
    bedrooms = np.clip((size / 32 + rng.normal(0, 0.6, len(size))).round(), 1, 5).astype(int)
    age, station = rng.integers(0, 36, len(size)), rng.uniform(0.2, 9.8, len(size)).round(1)
    price = 2.5 * size + 20 * bedrooms - 1.5 * age - 8 * (station - 5) + rng.normal(0, 8, len(size))
    table = pd.DataFrame({"size": size, "bedrooms": bedrooms, "age": age, "station": station})
    table["price"] = price.round().astype(int)
    save("houses-train", table[:30])
    save("houses-held-out", table[30:])


def bike_hires():
    # Hires peak in mild weather, and rain costs more at weekends. The moon has no effect.
    rng, days = np.random.default_rng(1), 800
    temperature, wind = rng.uniform(2, 34, days).round(1), rng.uniform(0, 35, days).round(1)
    rain = (rng.uniform(0, 12, days) * (rng.random(days) < 0.5)).round(1)
    weekend, moon = (rng.random(days) < 2 / 7).astype(int), rng.random(days).round(2)
    hires = 760 - 0.8 * (temperature - 22) ** 2 - 3 * wind - 9 * rain + weekend * (170 - 24 * rain)
    table = pd.DataFrame({"temperature": temperature, "rain": rain, "wind": wind, "weekend": weekend})
    table["moon"], table["hires"] = moon, (hires + rng.normal(0, 25, days)).round().astype(int)
    save("bike-hires", table[:200])
    save("bike-hires-practice", table[200:400])
    save("bike-hires.secret", table[400:])


mangoes()
many_flats()
houses()
bike_hires()
