"""What the residuals have of a bend, or of a trend in another column. Neither is a sign of repeats."""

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
_LEAST_SHARE_OF_A_BEND, _LEAST_VALUES = 0.35, 4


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


@dataclass(frozen=True, slots=True)
class Curve:
    """The square and the cube of the fitted value."""

    direction: Floats
    coefficients: Floats
    of_model: Floats

    def at(self, design: Floats, z: Floats) -> Floats:
        return self.coefficients @ self.columns(design) - self.of_model @ z

    def columns(self, design: Floats) -> Floats:
        """The design is weighted, so its first row is the root of the weights."""
        fitted = self.direction @ design / design[0]
        return np.array([fitted * fitted, fitted * fitted * fitted]) * design[0]


def numbers_in(labels: pl.Series) -> Floats:
    """NaN for any other text."""
    if not (labels.dtype.is_numeric() or labels.dtype == pl.String):
        return np.full(len(labels), np.nan)
    if labels.dtype == pl.String:
        labels = labels.str.replace(",", ".", literal=True)
    return labels.cast(pl.Float64, strict=False).to_numpy()


def follows(values: Floats, y: Floats) -> bool:
    """Whether the column is y over again: rounded, logged, in other units, or what y was cut from."""
    steps = np.diff(y[np.argsort(values, kind="stable")])
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    ranks = [np.searchsorted(np.sort(each), each) for each in (values, y)]
    return bool(abs(np.asarray(np.corrcoef(ranks))[0, 1]) > 0.97)


def trend_in(labels: pl.Series, residuals: Residuals, weights: Floats, groups: int) -> Trend | None:
    values = numbers_in(labels)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    ranks = (2 * np.cumsum(counts) - counts) / counts.sum() - 1
    trend = Trend(
        distinct, ranks, min(groups // _GROUPS_PER_POWER + 1, _MOST_POWERS), np.zeros(0), np.zeros(0)
    )
    found = _fitted_beside(trend.columns(labels, weights), residuals, 0)
    return found and replace(trend, coefficients=found[0], of_model=found[1])


def curve_in(residuals: Residuals) -> Curve | None:
    """A bend would hide what the rows of a group share."""
    model = residuals.model
    if not model.terms.scales or len(np.unique(residuals.design[1])) < _LEAST_VALUES:
        return None
    direction = model.surface.coefficients / ((model.surface.coefficients @ residuals.design).std() or 1)
    curve = Curve(direction, np.zeros(0), np.zeros(0))
    weighted = model.surface.weighted(residuals.sample.rows)[0]
    found = _fitted_beside(curve.columns(weighted), residuals, _LEAST_SHARE_OF_A_BEND)
    return found and replace(curve, coefficients=found[0], of_model=found[1])


def _fitted_beside(columns: Floats, residuals: Residuals, least_share: float) -> tuple[Floats, Floats] | None:
    """The coefficients of more columns, and the change in the model's own; None unless they matter."""
    z = residuals.z
    overlap = columns @ z.T @ residuals.inverse
    left = columns - overlap @ z
    left[np.square(left).sum(axis=1) < 1e-12 * np.square(columns).sum(axis=1)] = 0
    if not left.any():
        return None
    fit, total = least_squares(left.T, residuals.values), float(residuals.values @ residuals.values)
    test = f_test(total - fit.error, z.shape[1] - fit.dof, fit.error, fit.dof - len(z))
    if not test.p_value < _RISK or fit.error > (1 - least_share) * total:
        return None
    return fit.coefficients, fit.coefficients @ overlap
