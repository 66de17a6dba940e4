"""Estimates x from readings of y."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.polynomial import Polynomial

from lsrl.core.column import Column, Floats
from lsrl.core.distributions import t_critical
from lsrl.core.rows import Rows
from lsrl.core.transforms import TRANSFORMS, Transform
from lsrl.data.variable import Variable
from lsrl.exceptions import DataError, UsageError
from lsrl.inference.coefficients import coefficient_tests
from lsrl.inference.new_values import read_values
from lsrl.inference.prediction import Status, case_variances, joint_dofs
from lsrl.model.model import Model, Weighting

# As a share of the range of the standards.
_WIDEST_REPEATS = 0.25
_MOST_STANDARDS = 100
SampleStatus = Status | Literal["discordant", "poor_fit"]


class DiscordantError(DataError):
    """For one sample among many, that is only a status."""


@dataclass(frozen=True, slots=True)
class Estimate:
    readings: tuple[float, ...]
    status: SampleStatus
    x: float
    low: float
    high: float
    """Fieller's interval: every x whose prediction the readings do not reject. Infinite where unbounded."""
    std_error: float
    sample: str | None = None
    """Its name, where it came from a table."""
    note: str | None = None
    """On which side of the standards it lies, or under which limit."""


@dataclass(frozen=True, slots=True)
class Recovery:
    """One level of the standards, read back through the line."""

    level: float
    n: int
    found: float
    recovery: float
    """`found` as a percentage of `level`."""
    sd: float


@dataclass(frozen=True, slots=True)
class Limits:
    detection: float
    quantitation: float
    sd: float
    basis: str
    """What `sd` is the standard deviation of."""
    standard: str = "ICH Q2"


def calibrate(model: Model, readings: Any, *, weight: float | None, extrapolate: bool) -> Estimate:
    curve = _curve(model)
    numbers = read_values(model, len(model.xs), readings)
    column, values = numbers.column, numbers.floats()
    if not len(values) or not np.isfinite(values).all():
        raise DataError("Calibration needs one or more readings, none of them missing or infinite.")
    if not np.isfinite((transform := model.terms.y_transform).of(column).values).all():
        raise DataError(f"This model fits the {transform.noun} of y, so no reading can be {transform.fault}.")
    if weight is not None and not weight > 0:
        raise DataError("A reading's weight must be above zero.")
    given, ends = tuple(values.tolist()), model.x_range()
    gap = curve - float(model.terms.y_transform.of(column).minus(model.surface.origins[-1]).mean())
    at = _solve(model, gap)
    x = _in_units(model, at)
    _require_one_sample(model, curve, column)
    slack = 1e-12 * (ends[1] - ends[0]) if ends else 0
    status: SampleStatus = (
        "range_unknown" if not ends else "ok" if ends[0] - slack <= x <= ends[1] + slack else "extrapolated"
    )
    if math.isnan(x) or status == "extrapolated":
        low, high = _local_range(model)
        is_below = bool(gap(low) * (curve(high) - curve(low)) > 0)
        note = f"{'below' if is_below else 'above'} the standards" if ends else None
    else:
        note = _limit_above(model, x)
    if math.isnan(x) or (status == "extrapolated" and not extrapolate):
        return Estimate(given, "refused", math.nan, math.nan, math.nan, math.nan, note=note)

    if weight is None and model.weighting:
        weight = _weight_at(model.weighting, model.y, x, float(values.mean()))
    # In steps from the estimate, so that a narrow interval is not the small difference of two large roots.
    around = Polynomial([at, 1])
    gap = gap(around)
    gap.coef[0] = 0
    variance, dof = _variance(model, at, len(values) * (weight or 1))
    sd = model.covariance.sd
    margin = t_critical(model.level, dof) * sd
    status = "poor_fit" if model.is_poor and status == "ok" else status
    if not math.isfinite(margin * variance.coef[0]):
        return Estimate(given, status, x, math.nan, math.nan, math.nan, note=note)
    roots = _real_roots((gap / margin) ** 2 - variance) if margin else np.zeros(1)
    below = float(roots[roots <= 0].max(initial=-math.inf))
    above = float(roots[roots >= 0].min(initial=math.inf))
    if math.isinf(above - below):
        below, above = -math.inf, math.inf
    error = sd * math.sqrt(variance.coef[0]) / abs(gap.coef[1]) * _stretch(model, x)
    return Estimate(
        given, status, x, _in_units(model, at + below), _in_units(model, at + above), float(error), note=note
    )


def _limit_above(model: Model, x: float) -> str | None:
    if (
        not (limits := limits_of_measurement(model))
        or not 0 <= (model.x_range() or (-1,))[0] <= x < limits.quantitation
    ):
        return None
    return f"below the limit of {'detection' if x < limits.detection else 'quantitation'}"


def _variance(model: Model, at: float, weight: float) -> tuple[Polynomial, float]:
    """Of the readings' mean less the curve, in steps from `at`; and its degrees of freedom there."""
    covariance, rows = model.covariance, model.surface.orthonormal
    design = np.vander([at], rows.shape[1], increasing=True).T.astype(np.float64)
    (of_curve,), dofs = covariance.spread(rows @ design)
    (own,), dof = case_variances(model, design, weight)
    others = (
        rows
        if covariance.matrices is None
        else np.tensordot(covariance.shares, covariance.matrices, 1) @ rows
    )
    around = Polynomial([at, 1])
    shape = sum(
        (Polynomial(a)(around) * Polynomial(b)(around) for a, b in zip(rows, others)), Polynomial([0])
    )
    variance = shape * (of_curve / shape.coef[0] if shape.coef[0] else 1) + own
    return variance, dof if covariance.matrices is None else float(
        np.min(joint_dofs(of_curve, dofs, own, dof))
    )


def limits_of_measurement(model: Model) -> Limits | None:
    """By ICH Q2: 3.3 and 10 standard deviations of the response, over the slope.

    Only a line has them, and only one that suits its standards: otherwise the scatter is mostly misfit.
    """
    if (
        not model.terms.is_plain_line
        or model.is_poor
        or model.xs[0].kind == "date"
        or not model.solution.slope
    ):
        return None
    low = (model.x_range() or (0, 0))[0]
    weight = (
        _weight_at(model.weighting, model.y, low, model.solution.intercept + model.solution.slope * low)
        if model.weighting
        else 1
    )
    variance = case_variances(model, model.surface.design([Column(np.array([low]))]), weight)[0][0]
    sd, basis = model.covariance.sd * math.sqrt(variance), "a reading at the lowest standard"
    if not (model.weighting or (model.errors and model.errors.scatter)):
        basis = "a reading" if model.error_options.sigma else "the residuals"
    if math.isnan(sd):
        sd, basis = coefficient_tests(model)[0].std_error, "the intercept"
    step = sd / abs(model.solution.slope)
    return Limits(3.3 * step, 10 * step, sd, basis) if step > 0 and not model.is_perfect else None


def _weight_at(weighting: Weighting, y: Variable, x: float, reading: float) -> float:
    """Known only where the weights follow from x or y."""
    base = {None: x, y.name: reading}.get(weighting.column, 0)
    return float(base**-weighting.power) if weighting.power and base > 0 else math.nan


def _require_one_sample(model: Model, curve: Polynomial, readings: Column) -> None:
    """Readings that span much of the curve, far beyond its scatter, are of different samples."""
    width = float(np.ptp(model.terms.y_transform.of(readings).floats()))
    rise = abs(float(np.subtract(*curve(np.array(_local_range(model))))))
    scatter = model.residual_sd / math.sqrt(model.moments.weight / (model.moments.n or 1))
    if rise and width > _WIDEST_REPEATS * rise and width > 10 * scatter:
        raise DiscordantError(
            f"Readings from {readings.values.min():g} to {readings.values.max():g} are too far apart to be "
            "repeats of one sample. Give each sample by itself."
        )


def recoveries(model: Model, rows: Rows) -> list[Recovery]:
    """Empty unless the standards are replicated."""
    curve = _curve(model)
    levels, codes = np.unique(rows.xs[0].floats(), return_inverse=True)
    if len(levels) == len(rows) or len(levels) > _MOST_STANDARDS:
        return []
    y, found = model.terms.y_transform.of(rows.y).minus(model.surface.origins[-1]), []
    for code, level in enumerate(levels.tolist()):
        mine = y[codes == code]
        at = _solve(model, curve - float(mine.mean()))
        x = _in_units(model, at)
        steepness = abs(curve.deriv()(at)) / _stretch(model, x)
        sd = float((mine / steepness).std(ddof=1)) if len(mine) > 1 and steepness else math.nan
        found.append(Recovery(level, len(mine), x, 100 * x / level if level else math.nan, sd))
    return found


def _curve(model: Model) -> Polynomial:
    if model.terms.categories or len(model.terms.scales) > 1:
        raise UsageError("Calibration needs a model with one predictor, a number on one scale.")
    if not model.surface.coefficients[1:].any():
        raise DataError("The slope is zero, so a reading of y says nothing about x.")
    curve, ends = Polynomial(model.surface.coefficients), _local_range(model)
    if any(ends[0] < turn < ends[1] for turn in _real_roots(curve.deriv())):
        raise DataError(
            "The curve turns inside the data, so one reading can come from two values of x. Fit one side "
            "of the turn."
        )
    return curve


def _solve(model: Model, gap: Polynomial) -> float:
    """The root on the same branch of the curve as the data."""
    middle = sum(_local_range(model)) / 2
    turns = _real_roots(gap.deriv())
    roots = [root for root in _real_roots(gap).tolist() if not ((turns - middle) * (turns - root) < 0).any()]
    if not roots:
        return math.nan
    slope = gap.deriv()(roots[0])
    return float(roots[0] - gap(roots[0]) / slope) if slope else math.nan


def _local_range(model: Model) -> tuple[float, float]:
    surface, ranges = model.surface, model.moments.ranges
    ends = (
        [
            Fraction(_transform(model).apply(float(end))) if model.terms.transform_of(0) else end
            for end in ranges[0]
        ]
        if ranges
        else surface.origins[:1] * 2
    )
    low, high = (float(end - surface.origins[0]) / surface.scales[0] for end in ends)
    return low, high


def _in_units(model: Model, local: float) -> float:
    value = float(model.surface.origins[0]) + float(local) * model.surface.scales[0]
    with np.errstate(over="ignore"):
        return float(_transform(model).invert(value))


def _transform(model: Model) -> Transform:
    return TRANSFORMS[model.terms.transform_of(0)]


def _stretch(model: Model, x: float) -> float:
    """The change in x that one local unit makes, near `x`."""
    return model.surface.scales[0] / float(_transform(model).derivative(x))


def _real_roots(polynomial: Polynomial) -> Floats:
    roots = np.asarray(polynomial.trim().roots())
    return np.asarray(roots.real[roots.imag == 0], float)
