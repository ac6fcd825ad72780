"""Ready-made ways to accept more than one answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grading.author.cases import AuthorError
from grading.values.types import AnyOf

TIE = 1e-12
ERRORS = {
    "squared": lambda yours, truth: np.sqrt(np.mean((yours - truth) ** 2)),
    "absolute": lambda yours, truth: np.mean(np.abs(yours - truth)),
    "wrong labels": lambda yours, truth: np.mean(yours != truth),
}


def any_of(answers: Iterable[Any]) -> AnyOf:
    """Returned by a reference or a mistake: each of these answers counts."""
    listed = list(answers)
    if not listed:
        raise AuthorError("any_of() needs at least one answer.")
    return AnyOf(listed)


def tied_best(scores: Mapping[Any, float], *, lowest: bool = False) -> list[Any]:
    """Every key whose score is the highest, or the lowest."""
    best = (min if lowest else max)(scores.values())
    return [key for key, score in scores.items() if abs(score - best) <= TIE * abs(best)]


@dataclass(frozen=True)
class HeldOutError:
    truth: str
    within: float
    zero_at: float
    error: str

    def __call__(self, case: Any, answer: Any, expected: Any) -> float | str:
        if not hasattr(case, self.truth):
            raise AuthorError(f"held_out_error() needs every case to .keep({self.truth}=…).")
        truth = np.ravel(getattr(case, self.truth))
        kind = None if self.error == "wrong labels" else float
        yours, best = (
            ERRORS[self.error](np.asarray(value, kind).ravel(), truth) for value in (answer, expected)
        )
        full, nothing = best * (1 + self.within), best * (1 + self.zero_at)
        if yours <= full + (TIE * np.abs(truth).max() if kind else 0):
            return 1.0
        if yours < nothing:
            return float((nothing - yours) / (nothing - full))
        return f"Your predictions have an error of {yours:.4g}. Full marks need {full:.4g} or less."


def held_out_error(
    truth: str, within: float = 0.05, zero_at: float = 0.5, error: str = "squared"
) -> HeldOutError:
    """Full marks for an error `within` a share of the reference's, sliding to none at `zero_at`.

    `truth` names the labels that each case keeps.
    """
    if error not in ERRORS:
        raise AuthorError(f"error= must be one of: {', '.join(ERRORS)}.")
    if not 0 <= within < zero_at:
        raise AuthorError("held_out_error() needs 0 <= within < zero_at.")
    return HeldOutError(truth, within, zero_at, error)
