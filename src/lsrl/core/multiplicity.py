"""P-values and intervals that hold for a whole family of comparisons.

SciPy has these distributions only in `scipy.stats`, which takes over a second to import. Each is an integral
over a normal variable and over the estimate of the sd, of functions so smooth that evenly spaced points give
ten digits.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import chdtri, ndtr

from lsrl.core.column import Floats
from lsrl.core.distributions import t_critical

_Z = np.linspace(-8.5, 8.5, 137)
_NORMAL = np.exp(-_Z * _Z / 2) / np.exp(-_Z * _Z / 2).sum()
_SD_POINTS = 120
_MOST_EXACT = 30


@dataclass(frozen=True, slots=True)
class Family:
    """All pairs among `levels` means (Tukey, 1953, and Kramer, 1956); or, with `loadings`, each against one
    (Dunnett, 1955), where two comparisons correlate by the product of their loadings."""

    levels: int
    loadings: tuple[float, ...] = ()

    def p_values(self, ts: Floats, dofs: Floats) -> Floats:
        """The chance that the largest |t| of the family exceeds each."""
        tail = self._tail
        if len(ts) > _MOST_EXACT:
            grid = np.linspace(0, 12, 1200)
            logs = np.log(np.maximum(self._tail(grid), 1e-300))

            def tail(limits: Floats) -> Floats:
                return np.exp(np.interp(limits, grid, logs))

        found = np.full(len(ts), np.nan)
        for at in np.flatnonzero(np.isfinite(ts) & (dofs > 0)):
            sds, weights = _sds(float(dofs[at]))
            found[at] = min(float(tail(abs(ts[at]) * sds) @ weights), 1)
        return found

    def criticals(self, level: float, dofs: Floats) -> Floats:
        known = np.unique(dofs[dofs > 0])
        if not len(known):
            return np.full(len(dofs), np.nan)
        if len(known) > _MOST_EXACT:
            known = np.geomspace(known[0], known[-1], _MOST_EXACT)
        return np.interp(-1 / dofs, -1 / known, [self._critical(level, dof) for dof in known.tolist()])

    def _critical(self, level: float, dof: float) -> float:
        """By the secant method, from the multiples for one comparison and by Bonferroni's rule."""
        sds, weights = _sds(dof)

        def excess(t: float) -> float:
            return math.log(float(self._tail(t * sds) @ weights) / (1 - level))

        count = len(self.loadings) or math.comb(self.levels, 2)
        old, new = t_critical(level, dof), t_critical(1 - (1 - level) / count, dof)
        before = excess(old)
        while abs(new - old) > 1e-9 * new and abs(now := excess(new)) > 1e-10:
            old, new, before = new, new - now * (new - old) / (now - before), now
        return new

    def _tail(self, limits: Floats) -> Floats:
        """With a known sd."""
        with np.errstate(divide="ignore"):
            if not self.loadings:
                below, others = ndtr(_Z), self.levels - 1
                beyond = ndtr(_Z - math.sqrt(2) * limits[:, None]) / below
                return self.levels * (below**others * -np.expm1(others * np.log1p(-beyond))) @ _NORMAL
            inside = np.zeros((len(limits), len(_Z)))
            for loading, count in Counter(self.loadings).items():
                centres, sd = loading * _Z, math.sqrt(1 - loading**2)
                outside = ndtr((centres - limits[:, None]) / sd) + ndtr((-centres - limits[:, None]) / sd)
                inside += count * np.log1p(-np.minimum(outside, 1))
            return -np.expm1(inside) @ _NORMAL


def loadings_of(correlations: Floats) -> tuple[float, ...]:
    """One common factor, as in Hsu (1992). It is exact for one category alone, and for up to four levels."""
    loadings = np.full(len(correlations), math.sqrt(0.5))
    others = correlations - np.eye(len(correlations))
    for _ in range(200):
        rest = np.maximum(loadings @ loadings - loadings**2, 1e-12)
        loadings = np.clip((loadings + others @ loadings / rest) / 2, -0.98, 0.98)
    return tuple(loadings.round(8).tolist())


def _sds(dof: float) -> tuple[Floats, Floats]:
    """Values of the estimated sd over the true one, and their weights."""
    if dof > 1e6:
        return np.ones(1), np.ones(1)
    low, high = np.log(chdtri(dof, [1 - 1e-14, 1e-14]) / dof) / 2
    logs = np.linspace(low, high, _SD_POINTS)
    weights = np.exp(dof * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum()
