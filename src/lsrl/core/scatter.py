"""How the spread of single cases changes along the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Scatter:
    """A variance, in residual variances, whose log runs in straight pieces along one combination of terms."""

    direction: Floats
    """Of the surface's basis."""
    positions: Floats
    logs: Floats
    dof: float

    def variances(self, design: Floats) -> Floats:
        return np.asarray(np.exp(np.interp(self.direction @ design, self.positions, self.logs)))


def scatter_of(design: Floats, squares: Floats, directions: Sequence[tuple[Floats, int]]) -> Scatter:
    """Along whichever direction suits best. Each comes with the number of figures that went into choosing it.

    `squares` are of the standardised residuals.
    """
    fits = [(*_along(direction, design, squares), cost) for direction, cost in directions]
    return min(fits, key=lambda each: each[1] + 2 * each[2])[0]


def _along(direction: Floats, design: Floats, squares: Floats) -> tuple[Scatter, float]:
    """By Fisher's scoring, with knots evenly spaced in rank. It gives the deviance too."""
    along, count = direction @ design, len(squares)
    positions = np.unique(np.quantile(along, np.linspace(0, 1, 21)))
    ordered = np.sort(along)
    ranks = (np.searchsorted(ordered, positions) + np.searchsorted(ordered, positions, side="right")) / 2
    knots = min(2 + int(math.log(max(count / 25, 1), 2.5)), 8, len(positions))
    steps = np.linspace(ranks[0], ranks[-1], knots)
    at_positions = np.array([np.interp(ranks, steps, unit) for unit in np.eye(knots)]).T
    hats = np.array([np.interp(along, positions, column) for column in at_positions.T]).T
    solver, heights = np.linalg.pinv(hats), np.zeros(knots)
    for _ in range(30):
        step = np.clip(solver @ (squares * np.exp(-hats @ heights) - 1), -1, 1)
        heights += step
        if np.abs(step).max() < 1e-3:
            break
    logs = hats @ heights
    deviance = float((logs + squares * np.exp(-logs)).sum())
    return Scatter(direction, positions, at_positions @ heights, count / knots / 1.5), deviance + 2 * knots
