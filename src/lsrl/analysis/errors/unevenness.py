"""The signs of unequal spread that decide the errors. They are heeded sooner than a fan is flagged."""

import math

import numpy as np

from lsrl.analysis.errors.residuals import Residuals
from lsrl.core.column import Floats
from lsrl.core.distributions import chance_of_one_variance
from lsrl.core.rows import level_codes
from lsrl.core.scatter import Scatter, scatter_of
from lsrl.core.terms import Product

_MOST_SCALES = 10
_MOST_RANKS = 256
_SLOPES = np.linspace(-6, 6, 49)


def chance_of_evenness(residuals: Residuals) -> float:
    """A p-value, over the ways in which the spread might change: along each x, with the prediction, from
    level to level, and towards the edges of the data."""
    usable = residuals.remaining > 1e-6
    squares = _squares(residuals)[usable]
    chances = []
    for direction in _along(residuals):
        ordered = np.sort(along := (direction @ residuals.design)[usable])[:: len(squares) // _MOST_RANKS + 1]
        below = np.searchsorted(ordered, along)
        ranks = below + np.append(np.searchsorted(ordered, ordered, side="right"), len(ordered))[below]
        chances.append(_trend(squares, ranks / len(ordered) / 2))
    for codes in _levels(residuals):
        sizes = np.bincount(codes[usable], residuals.remaining[usable])
        means = np.bincount(codes[usable], residuals.values[usable] ** 2)[sizes > 0] / sizes[sizes > 0]
        chances.append(chance_of_one_variance(means, sizes[sizes > 0].astype(float), least=1e-9))
    edges = 1 - residuals.remaining[usable]
    # A bow tie is rarer than a fan, so it has a smaller share of the risk.
    at_edges = _trend(squares, np.sqrt(edges / edges.max())) if np.ptp(edges) > 1e-6 * edges.max() else 1
    return min(min(chances, default=1) * len(chances) / 0.8, at_edges / 0.2, 1)


def scatter_in(residuals: Residuals) -> Scatter:
    terms, squares = residuals.model.terms, _squares(residuals)
    usable = residuals.remaining > 1e-6
    directions = [(direction, 0) for direction in _along(residuals)]
    for at, (codes, levels) in enumerate(zip(_levels(residuals), terms.levels)):
        # As if each level had one more row, of the usual spread.
        logs = np.log((np.bincount(codes, squares * usable) + 1) / (np.bincount(codes, usable) + 1))
        cells = [Product((), ((at, level),)) for level in levels]
        direction = np.zeros(len(terms.basis))
        for cell, value in zip(cells, logs - logs[0]):
            if cell in terms.basis:
                direction[terms.basis[cell]] = value
        directions.append((direction, len(levels) - 2))
    return scatter_of(residuals.design[:, usable], squares[usable], directions)


def _squares(residuals: Residuals) -> Floats:
    return np.maximum(residuals.values**2 / np.maximum(residuals.remaining, 1e-6), 1e-6)


def _along(residuals: Residuals) -> list[Floats]:
    terms, units = residuals.model.terms, np.eye(len(residuals.design))
    scales = [units[terms.design.positions[at,]] for at in range(min(len(terms.scales), _MOST_SCALES))]
    fitted = residuals.model.surface.coefficients / residuals.model.solution.residual_sd
    return [*scales, fitted] if terms.predictors > 1 else scales


def _levels(residuals: Residuals) -> list[np.ndarray]:
    return level_codes(residuals.sample.rows.xs, residuals.model.terms)


def _trend(squares: Floats, along: Floats) -> float:
    """By the likelihood ratio of a variance whose log is a straight line."""
    along, count = along - along.mean(), len(squares)
    if count > 400:  # in bins, which are as good and far quicker
        bins = np.rint((along - along.min()) / (np.ptp(along) or 1) * 200).astype(int)
        squares = np.asarray(np.bincount(bins, squares), float)
        along = np.bincount(bins, along) / np.maximum(np.bincount(bins), 1)
    totals = np.exp(-np.outer(_SLOPES * min(1, 8 / math.sqrt(count)), along)) @ squares
    return math.erfc(math.sqrt(max(count * math.log(squares.sum() / totals.min()) / 2, 0)))
