"""Covariances that assume nothing of the spread (HC2), or of rows in one cluster (CR2).

Rows are in orthonormal coordinates z, so a cluster's block of the hat matrix has the eigenvalues of
G = Σ z z'. Its residuals are too small by √(I - G), and so its score s = Σ z e is corrected to B s, with
B = (I - G)^-½. The covariance is Σ (B s)(B s)'. A row by itself has G = z z'.

Were the errors independent and alike, the variance of a unit contrast c would be a sum of χ² with mean 1.
Satterthwaite matches it to one χ², whose 1 / dof is the sum of squares of P, where
P[j, k] = [j = k] c' G B² c - u[j]' u[k] and u = G B c. That is the rule of Bell and McCaffrey (2002).
HC2 is from MacKinnon and White (1985), and the test of several contrasts from Pustejovsky and Tipton (2018).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lsrl.core.column import Floats

MOST_IN_QUARTIC = 8
# A leverage this near to 1 leaves no residual to learn from.
_EXACT = 1e-10
_MOST_EXACT_WORK = 4e9
_MOST_PAIRED_ROWS = 1000
_CHUNK_CELLS = 1 << 21


@dataclass(frozen=True, slots=True)
class Sandwich:
    """It merges by adding."""

    meat: Floats
    inverse_dofs: Floats
    """The quartic form or, where there are probes, its value for each."""
    joint: Floats
    """For each hypothesis, the total variance of the entries of its covariance matrix."""

    def merge(self, other: Sandwich) -> Sandwich:
        return Sandwich(
            self.meat + other.meat, self.inverse_dofs + other.inverse_dofs, self.joint + other.joint
        )


class Tested(NamedTuple):
    """What degrees of freedom are wanted for."""

    probes: Floats | None
    """Single contrasts, or None for all of them at once, as a quartic form."""
    hypotheses: Sequence[Floats]
    """Each has several orthonormal columns."""


def of_rows(z: Floats, residuals: Floats, tested: Tested, *, is_whole: bool = False) -> Sandwich:
    """`z` has a column for each row. Residuals are in residual sds; one that is forced to 0 counts as 1.

    The sum over pairs of rows needs them all. Otherwise it gets its bound by Cauchy and Schwarz, which makes
    1 / dof = Σ (c' z)⁴ / (1 - h), and is too high by about the leverages h.
    """
    remaining = 1 - np.einsum("in,in->n", z, z)
    is_exact = remaining < _EXACT if remaining.min() < _EXACT else None
    roots = 1 / np.sqrt(remaining if is_exact is None else np.where(is_exact, np.inf, remaining))
    scores = z * (residuals * roots if is_exact is None else np.where(is_exact, 1, residuals * roots))
    joint = [_joint_of_rows(z, each, remaining, roots, is_whole=is_whole) for each in tested.hypotheses]
    inverse_dofs = _inverse_dofs_of_rows(z, remaining, roots, tested.probes, is_whole=is_whole)
    return Sandwich(scores @ scores.T, inverse_dofs, np.array(joint))


def _joint_of_rows(
    z: Floats, hypothesis: Floats, remaining: Floats, roots: Floats, *, is_whole: bool
) -> float:
    along = hypothesis.T @ z * roots
    diagonal = np.einsum("in,in->n", along, along)
    if not is_whole or len(diagonal) > _MOST_PAIRED_ROWS:
        return 2 * float(np.square(diagonal) @ remaining)
    pairs = np.square((z.T @ z) * (along.T @ along)).sum()
    return 2 * float(np.square(diagonal) @ (2 * remaining - 1) + pairs)


def _inverse_dofs_of_rows(
    z: Floats, remaining: Floats, roots: Floats, probes: Floats | None, *, is_whole: bool
) -> Floats:
    width, inverse = len(z), roots * roots
    is_whole = is_whole and z.size * width * (width if probes is None else probes.shape[1]) < _MOST_EXACT_WORK
    step = _CHUNK_CELLS // width**2
    pieces = [slice(start, start + step) for start in range(0, len(inverse), step)]
    outer = ((np.einsum("in,jn->nij", z[:, each], z[:, each]), each) for each in pieces)
    if probes is not None:
        squares = np.square(probes.T @ z)
        if not is_whole:
            return np.square(squares) @ inverse
        diagonal = squares * inverse  # each u is a multiple of its z, so the u' u are sums of z z'
        shared = sum(diagonal[:, each] @ g.reshape(len(g), -1) for g, each in outer)
        return np.square(diagonal) @ (2 * remaining - 1) + np.square(shared).sum(axis=1)
    if is_whole:
        pairs = ((g * roots[each, None, None], g * inverse[each, None, None]) for g, each in outer)
        return _inverse_dofs(pairs, None)
    rooted, (first, second) = z * roots, _triangle(width)
    squares, places = np.empty((len(first), len(inverse))), np.empty((width, width), int)
    for row, a, b in zip(squares, first, second):
        np.multiply(z[a], rooted[b], out=row)
    places[first, second] = places[second, first] = np.arange(len(first))
    return (squares @ squares.T)[np.ix_(places.ravel(), places.ravel())]


@cache
def _triangle(width: int) -> tuple[Any, ...]:
    return np.triu_indices(width)


def of_clusters(sums: Floats, width: int, tested: Tested) -> tuple[Sandwich, Floats]:
    """`sums` has a row for each cluster: the lower triangle of its G, and then its s.

    It also gives, as rows, the directions in which some cluster is fitted exactly. They have no residual to
    learn from, and are given the textbook's variance.
    """
    step = max(_CHUNK_CELLS // 4 // width**2, 1)
    chunks = [sums[at : at + step] for at in range(0, len(sums), step)]
    meat, exact = np.zeros((width, width)), []
    joint = [_Joint(each, len(sums)) for each in tested.hypotheses]

    def pairs() -> Iterator[tuple[Floats, Floats]]:
        for chunk in chunks:
            products, (first, second) = np.empty((len(chunk), width, width)), np.tril_indices(width)
            products[:, first, second] = products[:, second, first] = chunk[:, :-width]
            roots, directions = _inverse_roots(products)
            corrected = np.vstack([np.einsum("jab,jb->ja", roots, chunk[:, -width:]), directions])
            meat[:] += corrected.T @ corrected
            exact.append(directions)
            once = products @ roots
            twice = once @ roots
            for each in joint:
                each.add(once, twice)
            yield once, twice

    inverse_dofs = _inverse_dofs(pairs(), tested.probes)
    return Sandwich(meat, inverse_dofs, np.array([each.total() for each in joint])), np.vstack(exact)


def _inverse_roots(products: Floats) -> tuple[Floats, Floats]:
    """Each cluster's B, and the directions in which I - G is singular."""
    identity = np.eye(products.shape[1])
    # The binomial series is exact to a double for small G, and far quicker than eigenvectors.
    roots = identity + products / 2 + products @ products @ (3 / 8 * identity + 5 / 16 * products)
    large = np.flatnonzero(np.einsum("jii->j", products) > 1e-3)
    sizes, vectors = np.linalg.eigh(products[large])
    is_exact = sizes > 1 - _EXACT
    roots[large] = vectors / np.sqrt(np.where(is_exact, np.inf, 1 - sizes))[:, None] @ vectors.mT
    return roots, vectors.mT[is_exact]


class _Joint:
    """For a hypothesis C, the sum over pairs of clusters of tr(P²) + tr(P)², with P now a matrix.

    Where the pairs are too many, those of two different clusters get their bound, as in `of_rows`.
    """

    def __init__(self, hypothesis: Floats, clusters: int) -> None:
        self._hypothesis, self._own = hypothesis, 0.0
        self._is_paired = hypothesis.size <= _MOST_PAIRED_ROWS and (
            clusters * hypothesis.size**2 < _MOST_EXACT_WORK
        )
        self._shared: Any = 0

    def add(self, once: Floats, twice: Floats) -> None:
        u, diagonal = once @ self._hypothesis, self._hypothesis.T @ twice @ self._hypothesis
        rest = diagonal - (2 if self._is_paired else 1) * (u.mT @ u)
        self._own += float((diagonal * rest).sum() + np.einsum("jii", diagonal) @ np.einsum("jii", rest))
        if self._is_paired:
            flat = u.reshape(len(u), -1)
            self._shared += flat.T @ flat

    def total(self) -> float:
        if not self._is_paired:
            return self._own
        shared = self._shared.reshape(self._hypothesis.shape * 2)
        return self._own + float(np.square(shared).sum() + np.einsum("asbt,atbs", shared, shared))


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
