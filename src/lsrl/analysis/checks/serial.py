"""Whether residuals follow one another in time."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.finding import Serial
from lsrl.core.column import Floats
from lsrl.core.series import LEAST_TIMES, Series

_LEAST_Z = 2.7
_LEAST_CORRELATION = 0.3


def check_serial(cases: Cases, times: Floats) -> Serial:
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
    return Serial(kind="serial")
