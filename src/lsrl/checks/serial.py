"""Whether residuals follow one another in time."""

from __future__ import annotations

import math

import numpy as np

from lsrl.checks.cases import Cases
from lsrl.checks.finding import Serial
from lsrl.checks.residuals import Residuals
from lsrl.core.column import Floats
from lsrl.core.series import LEAST_TIMES, Series

_LEAST_Z = 2.7
_LEAST_CORRELATION = 0.3
# Of the variance of a long table's means over short periods, to that of independent rows.
_LEAST_INFLATION = 1.8


def check_serial(cases: Cases, times: Floats, whole: Residuals | None) -> Serial:
    """`whole` is given where `cases` is the fitted model itself, so that its sums over all rows apply."""
    if len(cases) < LEAST_TIMES:
        return Serial(kind="serial", reason="few rows")
    residuals = cases.residuals(cases.refit())
    series = Series.of(times, np.zeros((0, len(times))), residuals)
    if (count := len(series.times)) < LEAST_TIMES:
        return Serial(kind="serial", reason="few times")
    # What is mere rounding has no runs to speak of.
    correlation = series.lag_correlation() * min(
        float(residuals @ residuals) / (2 * len(cases) * cases.least_sd**2), 1
    )
    # Fitting a trend leaves even independent residuals a little negatively correlated.
    z = (correlation + cases.terms.shape[1] / len(cases)) * math.sqrt(count)
    if z > _LEAST_Z and correlation > _LEAST_CORRELATION:
        return Serial(kind="serial", flagged=True, correlation=correlation)
    # A sample's rows are too far apart to show short runs.
    if whole and whole.survey.periods and whole.series and len(sums := whole.series.sums) > 200:
        return Serial(kind="serial", flagged=bool(np.mean(sums[:, 1] ** 2 / sums[:, 0]) > _LEAST_INFLATION))
    return Serial(kind="serial")
