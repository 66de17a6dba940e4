"""Covariances that assume nothing of the spread (HC2), or of rows in one cluster (CR2).

Rows are in orthonormal coordinates z, so a cluster's block of the hat matrix has the eigenvalues of
G = Σ z z'. Its residuals are too small by √(I - G), and so its score s = Σ z e is corrected to B s, with
B = (I - G)^-½. The covariance is Σ (B s)(B s)'. A row by itself has G = z z'.

Were the errors independent and alike, the variance of a unit contrast c would be a sum of χ² with mean 1.
Satterthwaite matches it to one χ², whose 1 / dof is the sum of squares of P, where
P[j, k] = [j = k] c' G B² c - u[j]' u[k] and u = G B c. That is Bell and McCaffrey's rule.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from lsrl.core.column import Floats

MOST_IN_QUARTIC = 8
# A leverage this near to 1 leaves no residual to learn from.
_EXACT = 1e-10
_MOST_EXACT_WORK = 4e9
_CHUNK_CELLS = 1 << 21


@dataclass(frozen=True, slots=True)
class Sandwich:
    """It merges by adding."""

    meat: Floats
    inverse_dofs: Floats
    """The quartic form or, where there are probes, its value for each."""

    def merge(self, other: Sandwich) -> Sandwich:
        return Sandwich(self.meat + other.meat, self.inverse_dofs + other.inverse_dofs)


def of_rows(z: Floats, residuals: Floats, probes: Floats | None, *, is_whole: bool = False) -> Sandwich:
    """`z` has a column for each row. Residuals are in residual sds; one that is forced to 0 counts as 1.

    The sum over pairs of rows needs them all. Otherwise it gets its bound by Cauchy and Schwarz, which makes
    1 / dof = Σ (c' z)⁴ / (1 - h), and is too high by about the leverages h.
    """
    remaining = 1 - np.einsum("in,in->n", z, z)
    is_exact = remaining < _EXACT if remaining.min() < _EXACT else None
    roots = 1 / np.sqrt(remaining if is_exact is None else np.where(is_exact, np.inf, remaining))
    scores = z * (residuals * roots if is_exact is None else np.where(is_exact, 1, residuals * roots))
    meat, width, inverse = scores @ scores.T, len(z), roots * roots
    is_whole = is_whole and z.size * width * (width if probes is None else probes.shape[1]) < _MOST_EXACT_WORK
    step = _CHUNK_CELLS // width**2
    pieces = [slice(start, start + step) for start in range(0, len(inverse), step)]
    outer = ((np.einsum("in,jn->nij", z[:, each], z[:, each]), each) for each in pieces)
    if probes is not None:
        squares = np.square(probes.T @ z)
        if not is_whole:
            return Sandwich(meat, np.square(squares) @ inverse)
        diagonal = squares * inverse  # each u is a multiple of its z, so the u' u are sums of z z'
        shared = sum(diagonal[:, each] @ g.reshape(len(g), -1) for g, each in outer)
        return Sandwich(meat, np.square(diagonal) @ (2 * remaining - 1) + np.square(shared).sum(axis=1))
    if is_whole:
        pairs = ((g * roots[each, None, None], g * inverse[each, None, None]) for g, each in outer)
        return Sandwich(meat, _inverse_dofs(pairs, None))
    rooted, (first, second) = z * roots, _triangle(width)
    squares, places = np.empty((len(first), len(inverse))), np.empty((width, width), int)
    for row, a, b in zip(squares, first, second):
        np.multiply(z[a], rooted[b], out=row)
    places[first, second] = places[second, first] = np.arange(len(first))
    return Sandwich(meat, (squares @ squares.T)[np.ix_(places.ravel(), places.ravel())])


@cache
def _triangle(width: int) -> tuple[Any, ...]:
    return np.triu_indices(width)


def of_clusters(products: Floats, scores: Floats, probes: Floats | None) -> Sandwich:
    """`products` has each cluster's G, and `scores` its s."""
    identity, squared = np.eye(scores.shape[1]), products @ products
    # The binomial series is exact to a double for small G, and far quicker than eigenvectors.
    roots = identity + products / 2 + squared @ (3 / 8 * identity + 5 / 16 * products)
    large = np.flatnonzero(np.einsum("jii->j", products) > 1e-3)
    sizes, vectors = np.linalg.eigh(products[large])
    is_exact = sizes > 1 - _EXACT
    roots[large] = vectors / np.sqrt(np.where(is_exact, np.inf, 1 - sizes))[:, None] @ vectors.mT
    corrected = np.vstack([np.einsum("jab,jb->ja", roots, scores), vectors.mT[is_exact]])
    halfway, step = products @ roots, max(_CHUNK_CELLS // identity.size, 1)
    pairs = (
        (halfway[at : at + step], halfway[at : at + step] @ roots[at : at + step])
        for at in range(0, len(roots), step)
    )
    return Sandwich(corrected.T @ corrected, _inverse_dofs(pairs, probes))


def _inverse_dofs(pairs: Iterable[tuple[Floats, Floats]], probes: Floats | None) -> Floats:
    """From G B and G B², a few clusters at a time."""
    own: Any = 0
    shared: Any = 0
    for once, twice in pairs:
        count, width, _ = once.shape
        if probes is None:
            flat, diagonal = once.reshape(count, -1), twice.reshape(count, -1)
            own += diagonal.T @ (diagonal - 2 * (once @ once).reshape(count, -1))
            shared += (flat.T @ flat).reshape((width,) * 4).swapaxes(1, 2).reshape(width**2, -1)
        else:
            u = (probes.T @ once.reshape(-1, width).T).reshape(-1, count, width)
            diagonal = (probes.T[:, :, None] * probes.T[:, None]).reshape(-1, width**2) @ twice.reshape(
                count, -1
            ).T
            own += (diagonal * (diagonal - 2 * np.einsum("kja,kja->kj", u, u))).sum(axis=1)
            shared += u.mT @ u
    return np.asarray(own + (shared.T @ shared if probes is None else np.square(shared).sum(axis=(1, 2))))
