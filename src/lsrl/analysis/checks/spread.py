"""Whether the scatter about the line grows or shrinks along it."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.finding import Fan
from lsrl.core.column import Floats, Ints

LEAST_ROWS = 12
_RISK = 0.01
_LEAST_RATIO = 2
_MOST_ROWS = 4000
_LOG_RATIOS = np.linspace(-5, 5, 41)


def check_spread(cases: Cases, lag: float = 0) -> Fan:
    """A likelihood-ratio test of a standard deviation that changes steadily with the rank of x.

    Residuals with a correlation of `lag` from one to the next have squares that are worth fewer rows.
    """
    if len(cases) < LEAST_ROWS + cases.terms.shape[1] - 2:
        return Fan(kind="spread", reason="few rows")
    cases = cases[:: len(cases) // _MOST_ROWS + 1]
    ranks = _ranks(position(cases))
    log_ratio, gain = _best_ratio(cases, ranks)
    is_real = math.erfc(math.sqrt(gain * (1 - lag**2) / (1 + lag**2))) < _RISK
    fit = cases.refit()
    squares = (cases.residuals(fit) ** 2 + cases.least_sd**2) / np.maximum(
        1 - fit.leverage(cases.design), 0.05
    )
    low, high = np.quantile(ranks, [1 / 3, 2 / 3])
    ratio = math.sqrt(squares[ranks >= high].mean() / squares[ranks <= low].mean())
    is_large = abs(log_ratio) >= math.log(_LEAST_RATIO) and math.log(ratio) * np.sign(log_ratio) > 0.2
    return Fan(kind="spread", flagged=bool(is_real and is_large), ratio=ratio)


def evening_factors(cases: Cases, trusted: Ints) -> Floats:
    """What to multiply each row by so that the scatter is even. `trusted` are the positions to judge from."""
    along = position(cases)
    trusted = trusted[:: len(trusted) // _MOST_ROWS + 1]
    low, high = along[trusted].min(), along[trusted].max()
    linear = np.clip((along - low) / ((high - low) or 1), 0, 1.5)
    # Scatter in proportion to x is the commonest kind, and is a straight line in the log of x.
    scales = [_ranks(along), linear, *(np.log1p(linear * bend) / math.log1p(bend) for bend in (4, 30))]
    fits = [_best_ratio(cases[trusted], scale[trusted]) for scale in scales]
    best = max(range(len(scales)), key=lambda at: fits[at][1])
    return np.exp(-fits[best][0] * (scales[best] - 0.5))


def position(cases: Cases) -> Floats:
    """Along x or, with several predictors, along the fitted values."""
    return cases.xs[:, 0] if cases.has_one_predictor else cases.terms @ cases.refit().coefficients


def _ranks(values: Floats) -> Floats:
    """From 0 to 1, with ties sharing a rank."""
    ordered = np.sort(values)
    ranks: Ints = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")
    return np.asarray((ranks - ranks.min()) / (np.ptp(ranks) or 1), float)


def _best_ratio(cases: Cases, along: Floats) -> tuple[float, float]:
    """The likeliest log ratio from end to end, and its gain in restricted log-likelihood."""
    fit = cases.refit()
    coordinates, residuals = cases.design @ fit.whitener, cases.residuals(fit)
    width = coordinates.shape[1]
    weights = np.exp(-2 * np.outer(_LOG_RATIOS, along - along.mean()))
    both = np.column_stack([coordinates, residuals])
    products = np.array([(both.T * row) @ both for row in weights])
    products[:, -1, -1] += weights @ (cases.floor * cases.root_weights) ** 2
    log_design = np.linalg.slogdet(products[:, :width, :width])[1]
    log_error = np.linalg.slogdet(products)[1] - log_design
    likelihood = np.nan_to_num(-(fit.dof * log_error + log_design) / 2, nan=-np.inf)
    at = int(np.clip(likelihood.argmax(), 1, len(likelihood) - 2))
    before, peak, after = likelihood[at - 1 : at + 2]
    curve = before - 2 * peak + after
    offset = float(np.clip((before - after) / (2 * curve), -1, 1)) if curve < 0 else 0
    step = _LOG_RATIOS[1] - _LOG_RATIOS[0]
    return float(_LOG_RATIOS[at] + offset * step), float(
        max(likelihood.max() - likelihood[len(likelihood) // 2], 0)
    )
