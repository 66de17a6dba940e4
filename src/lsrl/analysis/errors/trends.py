"""The part of the residuals that follows a column of numbers smoothly. That is no sign of repeats."""

from dataclasses import dataclass, replace

import numpy as np
lazy import polars as pl

from lsrl.analysis.checks.cases import least_squares
from lsrl.analysis.errors.residuals import Residuals
from lsrl.core.column import Floats
from lsrl.core.distributions import f_test

_RISK = 0.01
_GROUPS_PER_POWER = 8
_MOST_POWERS = 4


@dataclass(frozen=True, slots=True)
class Trend:
    """A polynomial in the number's rank, and a change of each slope with it."""

    values: Floats
    ranks: Floats
    powers: int
    coefficients: Floats
    of_model: Floats
    """What the model's own terms take back."""

    def at(self, labels: pl.Series, z: Floats, weights: Floats) -> Floats:
        return self.coefficients @ self.columns(labels, weights) - self.of_model @ z

    def columns(self, labels: pl.Series, weights: Floats) -> Floats:
        ranks = np.nan_to_num(np.interp(numbers_in(labels), self.values, self.ranks))
        return np.vstack([weights * ranks, *(weights[0] * ranks**k for k in range(2, self.powers + 1))])


def numbers_in(labels: pl.Series) -> Floats:
    """NaN for any other text."""
    if not (labels.dtype.is_numeric() or labels.dtype == pl.String):
        return np.full(len(labels), np.nan)
    if labels.dtype == pl.String:
        labels = labels.str.replace(",", ".", literal=True)
    return labels.cast(pl.Float64, strict=False).to_numpy()


def follows(values: Floats, y: Floats) -> bool:
    """Whether the column is y over again: rounded, logged or in other units."""
    ranks = [np.searchsorted(np.sort(each), each) for each in (values, y)]
    return bool(abs(np.asarray(np.corrcoef(ranks))[0, 1]) > 0.97)


def trend_in(labels: pl.Series, residuals: Residuals, weights: Floats, groups: int) -> Trend | None:
    values = numbers_in(labels)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    ranks = (2 * np.cumsum(counts) - counts) / counts.sum() - 1
    trend = Trend(
        distinct, ranks, min(groups // _GROUPS_PER_POWER + 1, _MOST_POWERS), np.zeros(0), np.zeros(0)
    )
    columns, z = trend.columns(labels, weights), residuals.z
    overlap = columns @ z.T @ residuals.inverse
    left = columns - overlap @ z
    left[np.square(left).sum(axis=1) < 1e-12 * np.square(columns).sum(axis=1)] = 0
    if not left.any():
        return None
    fit, total = least_squares(left.T, residuals.values), float(residuals.values @ residuals.values)
    if not f_test(total - fit.error, len(values) - fit.dof, fit.error, fit.dof - len(z)).p_value < _RISK:
        return None
    return replace(trend, coefficients=fit.coefficients, of_model=fit.coefficients @ overlap)
