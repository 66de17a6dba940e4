"""Rows far from the pattern of the others, even where they are many enough to hide one another."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases, Refit, least_squares
from lsrl.core.column import Floats, Mask
from lsrl.core.distributions import t_critical

_RISK = 0.008
_GROUP_RISK = 0.008
_WORTH_A_LOOK = 0.1
_STARTS = 150
_SEARCH_ROWS = 400
_MOST_SEARCHED_TERMS = 20
# Beyond this, the rows that stay out are a second population rather than exceptions.
_LARGEST_SHARE = 0.4


def find_outliers(cases: Cases, is_random: Mask, n: int) -> tuple[Mask, Floats]:
    """Which rows are outliers among `n`, and each row's signed distance in standard deviations."""
    design, response = cases.design, cases.response
    inside = _tightest_half(design, response, is_random)
    while True:
        used = inside & is_random
        fit = least_squares(design[used], response[used])
        distances = distances_from(cases, fit)
        readmitted = ~inside & (np.abs(distances) < t_critical(1 - _RISK / n, max(fit.dof, 1)))
        if used.sum() - fit.dof < design.shape[1]:  # those inside say nothing of a level that they lack
            overlap = design @ fit.whitener @ (fit.whitener.T @ (design[used].T @ design[used]))
            readmitted |= ~inside & (np.abs(design - overlap).max(axis=1) > 1e-4)
        if not readmitted.any():
            break
        inside |= readmitted
    outside = ~inside
    rows, count = int(is_random.sum()), int((outside & is_random).sum())
    if count and not (count < rows / 10 and rows >= 20):
        _, p = cases.improvement(least_squares(design[is_random], response[is_random]), fit)
        # Any `count` rows could have been picked, so the p-value must stand being tried that many times.
        choices = math.lgamma(rows + 1) - math.lgamma(count + 1) - math.lgamma(rows - count + 1)
        if count > _LARGEST_SHARE * rows or (p > 0 and math.log(p) + choices > math.log(_GROUP_RISK)):
            outside[:] = False
    return outside, distances


def distances_from(cases: Cases, fit: Refit) -> Floats:
    """Each row's, from a fit to some of them, in standard deviations."""
    sd = max(math.sqrt(fit.error / max(fit.dof, 1)), cases.least_sd)
    return np.asarray(cases.residuals(fit) / sd / np.sqrt(1 + fit.leverage(cases.design)))


def _tightest_half(design: Floats, response: Floats, is_random: Mask) -> Mask:
    """The rows nearest the least-trimmed-squares fit, by the search of Rousseeuw and Van Driessen (2006)."""
    generator = np.random.default_rng(0)
    width, candidates = design.shape[1], np.flatnonzero(is_random)
    coefficients = least_squares(design[candidates], response[candidates]).coefficients[None]
    most = max(_SEARCH_ROWS, 10 * width)
    searched = candidates if len(candidates) <= most else generator.choice(candidates, most, replace=False)
    x, y = design[searched], response[searched]
    if width <= _MOST_SEARCHED_TERMS:
        picks = np.argpartition(generator.random((_STARTS, len(y))), width)[:, :width]
        coefficients = np.vstack([coefficients, _solve_each(x[picks], y[picks])])
    half = (len(y) + width + 1) // 2
    for survivors in (20, 5, 5, 1):
        squares = np.nan_to_num((y - coefficients @ x.T) ** 2, nan=np.inf)
        nearest = np.argpartition(squares, half - 1)[:, :half]
        best = np.argsort(np.take_along_axis(squares, nearest, axis=1).sum(axis=1))[:survivors]
        coefficients = _solve_each(x[nearest[best]], y[nearest[best]])
    sizes = np.abs(response - design @ coefficients[0])
    # Ties all come in: rounded data can put most of its rows exactly on one line.
    return np.asarray(sizes <= np.sort(sizes[candidates])[(len(candidates) + width + 1) // 2 - 1] + 1e-12)


def _solve_each(designs: Floats, responses: Floats) -> Floats:
    turned = designs.transpose(0, 2, 1)
    products = turned @ designs
    diagonal = np.arange(products.shape[1])
    # A subset with tied x would be singular.
    products[:, diagonal, diagonal] = products[:, diagonal, diagonal] * (1 + 1e-13) + 1e-30
    return np.asarray(np.linalg.solve(products, turned @ responses[:, :, None])[:, :, 0], np.float64)


def nearest_miss(cases: Cases) -> tuple[int, float] | None:
    """The row farthest from the fit of the others, and how far, if a test at 10% would reject it."""
    fit = cases.refit()
    residuals, leverage = cases.residuals(fit), fit.leverage(cases.design)
    gains = residuals**2 / np.maximum(1 - leverage, 1e-9)
    at = int(gains.argmax())
    distance = math.sqrt(gains[at] / max((fit.error - gains[at]) / (fit.dof - 1), cases.least_sd**2))
    return (at, distance) if distance > t_critical(1 - _WORTH_A_LOOK / len(cases), fit.dof - 1) else None
