"""Whether the model has too many coefficients for its rows."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.finding import Overfit
from lsrl.model.model import Model

LEAST_SLOPES = 4
# With normal predictors the ratio is about √(n / (n - p)), so this is a third as many coefficients as rows.
_LEAST_RATIO = 1.22
_MOST_ROWS_PER_SLOPE = 6


def slopes_in(model: Model) -> int:
    """A designed experiment has few rows for each level on purpose, so levels do not count."""
    return sum(bool(column.monomial) for column in model.terms.columns)


def check_overfit(cases: Cases, model: Model) -> Overfit:
    if model.moments.n > _MOST_ROWS_PER_SLOPE * slopes_in(model) or model.is_perfect:
        return Overfit(kind="overfit")
    fit = cases.refit()
    remaining = 1 - fit.leverage(cases.design)
    missed = (cases.residuals(fit) / remaining)[remaining > 1e-9]
    ratio = math.sqrt(float(np.mean(missed**2)) / (fit.error / fit.dof))
    return Overfit(kind="overfit", flagged=ratio > _LEAST_RATIO, ratio=ratio)
