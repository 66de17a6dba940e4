"""Whether residuals follow one another in time."""

from __future__ import annotations

import math
import re

import numpy as np

from lsrl.checks.cases import Cases
from lsrl.checks.finding import Serial
from lsrl.data.variable import Variable
from lsrl.model.survey import Survey

_LEAST_ROWS = 12
_LEAST_Z = 2.7
_LEAST_CORRELATION = 0.3
_TIME = re.compile(
    r"(.*: ?|(decimal|elapsed|calendar|fiscal)[ _])?"
    r"(t|time|timestamp|date|datetime|year|yr|quarter|month|week|day|hour|period|zeit|jahr|datum)",
    re.IGNORECASE,
)


def is_time(variable: Variable) -> bool:
    return variable.kind == "date" or bool(_TIME.fullmatch(variable.name))


def check_serial(cases: Cases, predictor: int, survey: Survey, *, is_plain: bool) -> Serial:
    """`is_plain` where `cases` is the fitted model itself, so that the survey's sums over all rows apply."""
    if len(cases) < _LEAST_ROWS:
        return Serial(kind="serial", reason="few rows")
    lagged, squares, ups, downs = survey.lagged
    times = cases.xs[:, predictor]
    if (
        not survey.is_complete
        and is_plain
        and predictor == 0
        and not min(ups, downs)
        and 0 < squares < math.inf
    ):
        correlation, count = lagged / squares, survey.n
    elif len(np.unique(times)) < 0.8 * len(times):
        return Serial(kind="serial", reason="few values")
    else:
        residuals = cases.residuals(cases.refit())[np.argsort(times, kind="stable")]
        count = len(residuals)
        correlation = float(residuals[1:] @ residuals[:-1]) / max(
            float(residuals @ residuals), 2 * count * cases.least_sd**2
        )
    # Fitting a trend leaves even independent residuals a little negatively correlated.
    z = (correlation + cases.terms.shape[1] / count) * math.sqrt(count)
    return Serial(
        kind="serial",
        flagged=bool(z > _LEAST_Z and correlation > _LEAST_CORRELATION),
        correlation=float(correlation),
    )
