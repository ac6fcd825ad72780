"""Call a function on a case's inputs. A student's code and the reference are called by the same lines."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.random.bit_generator

entropy = random.Random(0)


class Inputs(NamedTuple):
    arguments: tuple[Any, ...]
    calls: tuple[tuple[str, tuple[Any, ...]], ...]  # Methods to call on the result, with their arguments.
    files: dict[str, str]


def take_over_unseeded_chance() -> None:
    """Once, in a warm parent: a generator that is given no seed then takes one from `seed_chance`."""
    seed_from = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_from(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    # Where `default_rng()` and `RandomState()` turn.
    vars(numpy.random.bit_generator)["randbits"] = entropy.getrandbits


def seed_chance(seed: int) -> None:
    """Make every usual source of randomness repeat, so that the same code always earns the same mark."""
    random.seed(seed)
    np.random.seed(seed)
    entropy.seed(seed + 1)


def call(function: Callable[..., Any], inputs: Inputs, seed: int) -> Any:
    for name, text in inputs.files.items():
        Path(name).write_text(text)
    seed_chance(seed)
    result = made = function(*inputs.arguments)
    for method, arguments in inputs.calls:
        result = getattr(made, method)(*arguments)
    return result
