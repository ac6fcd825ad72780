"""Small exercises, written as an author would write them."""

from functools import cache
from textwrap import dedent

from exercises.folder import BUILT_IN, Folder
from grading.engine.reference import Reference

KEY = b"key"

IMPORTS = "import numpy as np; from fitmark import *"
ARRAYS = """
def cases(rng):
    yield example("three numbers", np.array([1.5, 4.25, 2.125]))
    for n in (6, 20):
        yield drawn(f"{n} numbers", rng.uniform(1, 9, n))
"""


def exercise(source, **settings):
    return Reference(source=IMPORTS + "\n" + dedent(source).removeprefix("\n"), **settings)


def on_arrays(source, **settings):
    """An exercise whose parts each take one array."""
    return exercise(dedent(source) + ARRAYS, **settings)


def code(source):
    return dedent(source).removeprefix("\n")


@cache
def built_in(id):
    return Folder(BUILT_IN).exercise(id).reference


MEAN = on_arrays("@reference\ndef mean(x): return x.mean()")
