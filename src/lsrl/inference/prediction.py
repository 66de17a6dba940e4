"""Predictions, their intervals, and the guard against extrapolation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Mask
from lsrl.core.distributions import t_criticals
from lsrl.core.moments import Range
from lsrl.core.rows import level_codes
from lsrl.core.terms import Cell
from lsrl.data.weights import usable_weights
from lsrl.inference.new_values import NewValues
from lsrl.model.leverage import has_joint_limit, leverage_limit
from lsrl.model.model import Model

Status = Literal["ok", "extrapolated", "refused", "range_unknown", "missing"]
STATUSES: tuple[Status, ...] = get_args(Status)
OK, EXTRAPOLATED, REFUSED, RANGE_UNKNOWN, MISSING = range(5)
INTERVALS = ("mean_low", "mean_high", "low", "high")
_BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, slots=True)
class Predictions:
    new: NewValues
    status: NDArray[np.uint8]
    """Positions in STATUSES."""
    predicted: Floats
    """In y's own units, like the intervals; NaN where there is none."""
    intervals: dict[str, Floats]

    def __len__(self) -> int:
        return len(self.status)

    def at(self, index: int) -> list[Any]:
        """The values that were asked about."""
        values = [(x, x.values[index].item()) for x in self.new.xs]
        return [
            x.levels[value] if x.levels else x.exact(value) if math.isfinite(value) else value
            for x, value in values
        ]


def predict(model: Model, new: NewValues, *, extrapolate: bool, with_intervals: bool) -> Predictions:
    count, surface = len(new.missing), model.surface
    fitted = np.empty(count)
    leverage, margins = np.empty(count), np.empty((2, count))
    weights = np.broadcast_to(_weights(model, new) if with_intervals else 1.0, count)
    with np.errstate(all="ignore"):
        for start in range(0, count, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            design = surface.design([x[block] for x in new.xs])
            fitted[block] = surface.fitted(design)
            if with_intervals:
                margins[:, block] = _margins(model, design, weights[block])
            if has_joint_limit(model):
                leverage[block] = surface.leverage(design)
        status = np.full(count, OK if model.moments.ranges else RANGE_UNKNOWN, np.uint8)
        outside = ~np.isfinite(fitted)
        for *_, beyond in limits_of(model, new.xs):
            outside |= beyond
        if has_joint_limit(model) and not outside.all():
            outside |= leverage > leverage_limit(model) * (1 + 1e-9)
        if model.is_binary:
            outside |= np.abs(fitted - 0.5) > 0.5 + 1e-9
        if outside.any() or new.missing.any():
            status[outside] = EXTRAPOLATED if extrapolate else REFUSED
            status[~np.isfinite(fitted)] = REFUSED
            status[new.missing] = MISSING
            fitted[(status == REFUSED) | new.missing] = np.nan
        ends = (fitted + sign * margin for margin in margins for sign in (-1, 1))
        intervals = dict(zip(INTERVALS, ends)) if with_intervals else {}
        if model.is_binary:
            fitted = np.where(outside, fitted, fitted.clip(0, 1))
            intervals = {name: ends.clip(0, 1) for name, ends in intervals.items()}
        invert = model.terms.y_transform.invert
        fitted, intervals = invert(fitted), {name: invert(ends) for name, ends in intervals.items()}
    return Predictions(new, status, fitted, intervals)


def predict_at(model: Model, xs: list[Column], *, with_intervals: bool = False) -> Predictions:
    """At values that lsrl itself chose, and so without the guard."""
    new = NewValues(xs, [np.zeros(len(xs[0]), bool)] * len(xs))
    return predict(model, new, extrapolate=True, with_intervals=with_intervals)


def limits_of(model: Model, xs: list[Column]) -> Iterator[tuple[int, Cell, Range, Mask]]:
    """Each number's range, overall and in each cell where it has a slope of its own; and who is outside."""
    terms, moments = model.terms, model.moments
    rounding = max(moments.rounding[:-1])
    for at in terms.numbers if moments.ranges else ():
        yield at, (), (ends := (moments.ranges or ())[at]), is_outside(xs[at], *ends, rounding)
    codes = level_codes(xs, terms) if terms.own_slopes else []
    for cell, sums in moments.cells.items():
        for at, ends in sums.ranges.items():
            inside = np.all([codes[each] == terms.levels[each].index(level) for each, level in cell], axis=0)
            yield at, cell, ends, inside & is_outside(xs[at], *ends, rounding)


def is_outside(x: Column, low: Fraction, high: Fraction, rounding: float) -> Mask:
    if x.is_integer:
        return (x.values < math.ceil(low * x.ticks)) | (x.values > math.floor(high * x.ticks))
    # 0.1 is the smallest x even where the data, or the question, holds it as a float32.
    slack = max(rounding, x.rounding)
    slack = slack if slack > 1e-12 else 0
    values = x.floats()
    return (values < float(low) - slack * abs(low)) | (values > float(high) + slack * abs(high))


def case_variances(model: Model, design: Floats, weights: Any) -> tuple[Floats, float]:
    """Of one new case about its mean, in the covariance's unit; and the degrees of freedom."""
    scatter = model.errors.scatter if model.errors else None
    if scatter:
        return scatter.variances(design) / weights, scatter.dof
    return np.ones(design.shape[1]) / weights, model.covariance.dof


def joint_dofs(first: Any, first_dofs: Any, second: Any, second_dofs: Any) -> Any:
    """Of the sum of two variances. Satterthwaite's rule would count their shared residuals twice."""
    return (first + second) / (first / first_dofs + second / second_dofs)


def _margins(model: Model, design: Floats, weights: Any) -> tuple[Floats, Floats]:
    """Half the width of the interval for the mean, and for one case."""
    covariance = model.covariance
    of_mean, dofs = covariance.spread(model.surface.coordinates(design))
    own, dof = case_variances(model, design, weights)
    together = dofs if covariance.matrices is None else joint_dofs(of_mean, dofs, own, dof)
    mean_margin = t_criticals(model.level, dofs) * covariance.sd * np.sqrt(of_mean)
    if model.is_binary:
        return mean_margin, np.full_like(mean_margin, np.nan)
    case_margin = t_criticals(model.level, together) * covariance.sd * np.sqrt(of_mean + own)
    # With few degrees of freedom for the mean, its larger t could outweigh the case's own scatter.
    return mean_margin, np.maximum(case_margin, mean_margin)


def _weights(model: Model, new: NewValues) -> Any:
    if not (weighting := model.weighting):
        return 1.0
    if new.weights is not None:
        return new.weights
    return usable_weights(new.xs[0].floats(), weighting.power) if weighting.column is None else math.nan
