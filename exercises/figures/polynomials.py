"""Fit a polynomial by least squares, for many penalties at once."""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

from grading.values.types import Array

NARROWEST = 1e-9


@dataclass(frozen=True, eq=False)
class Polynomials:
    """One polynomial for each penalty, in powers of (x − centre) / radius: powers of x itself lose digits."""

    centre: float
    radius: float
    scaled: Array  # A row for each penalty.

    def __call__(self, x: Array) -> Array:
        """A row of predictions for each penalty."""
        return np.asarray(polyval((x - self.centre) / self.radius, self.scaled.T))

    @property
    def coefficients(self) -> Array:
        """Of 1, x, x²…"""
        return self.scaled @ unscaling(self.centre, self.radius, self.scaled.shape[1]).T


def unscaling(centre: float, radius: float, terms: int) -> Array:
    """The matrix that turns scaled coefficients into those of the powers of x."""
    matrix = np.zeros((terms, terms))
    for k in range(terms):
        for power in range(k + 1):
            matrix[power, k] = comb(k, power) * (-centre / radius) ** (k - power) / radius**power
    return matrix


def triangle(rows: Array) -> Array:
    """The R of a QR factorisation: a few rows with the same least-squares solution as all of them."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def settled_terms(x: Array, degree: int) -> int:
    """Repeated readings of one x settle only one number between them."""
    return min(degree + 1, len(np.unique(x)))


def fit_polynomials(x: Array, y: Array, degree: int, penalties: Array) -> Polynomials:
    """Minimise the sum of squared errors + penalty × the squared coefficients of x, x²…

    With no penalty and too few different x, many polynomials tie, and this gives the one of lowest degree.
    """
    centre, radius = float(x.max() + x.min()) / 2, max(float(np.ptp(x)) / 2, NARROWEST)
    terms = degree + 1
    rows = triangle(np.column_stack([polyvander((x - centre) / radius, degree), y]))
    scaled = np.zeros((len(penalties), terms))
    settled = settled_terms(x, degree)
    scaled[:, :settled] = np.linalg.lstsq(rows[:, :settled], rows[:, -1])[0]
    if settled > 1 and (positive := penalties > 0).any():
        shrinking = np.pad(unscaling(centre, radius, terms)[1:], ((0, 0), (0, 1)))
        scaled[positive] = penalised(rows, shrinking, penalties[positive])
    return Polynomials(centre, radius, scaled)


def penalised(rows: Array, shrinking: Array, penalties: Array) -> Array:
    """A penalty is more rows, which ask for coefficients of zero. The last column holds the targets."""
    repeated = np.broadcast_to(rows, (len(penalties), *rows.shape))
    systems = np.concatenate([np.sqrt(penalties)[:, None, None] * shrinking, repeated], axis=1)
    # The rows differ vastly in size, and QR keeps the small ones' digits only if the large ones come first.
    order = np.argsort(-np.abs(systems[:, :, :-1]).max(axis=2), axis=1)
    triangles = triangle(np.take_along_axis(systems, order[:, :, None], axis=1))
    terms = rows.shape[1] - 1
    return np.linalg.solve(triangles[:, :terms, :terms], triangles[:, :terms, terms:])[:, :, 0]
