"""Where x values repeat, their own scatter shows how well any line could do."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases, Refit
from lsrl.analysis.checks.curvature import curve_terms
from lsrl.analysis.checks.finding import LackOfFit
from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import t_tail
from lsrl.core.terms import Terms

MOST_LEVELS = 100
_RISK = 0.002
_LEAST_SHARE = 0.1


def levels_of(cases: Cases) -> Ints | None:
    """Each row's level of x, if there are enough replicates to learn from."""
    if not cases.has_one_predictor:
        return None
    distinct, levels = np.unique(cases.xs[:, 0], return_inverse=True)
    has_replicates = len(cases) - len(distinct) >= max(3, len(distinct) / 2)
    return levels if has_replicates and len(distinct) <= MOST_LEVELS else None


def check_lack_of_fit(cases: Cases, levels: Ints) -> LackOfFit:
    line = cases.refit()
    share, p = cases.improvement(line, _pure_error(cases, levels, line))
    return LackOfFit(kind="lack_of_fit", flagged=p < _RISK and share > _LEAST_SHARE, share=share)


def find_odd_level(cases: Cases, levels: Ints, terms: Terms) -> tuple[Ints, float] | None:
    """The rows of one level that are all off together, which one-row tests miss, and by how much."""
    sizes = np.bincount(levels)
    if np.count_nonzero(sizes) < terms.parameters + 2:
        return None
    line = cases.refit()
    residuals, coordinates = cases.residuals(line), cases.design @ line.whitener
    roots = cases.root_weights
    overlap = sum(np.bincount(levels, roots * column) ** 2 for column in coordinates.T)
    gains = np.bincount(levels, roots * residuals) ** 2 / np.maximum(
        np.bincount(levels, roots**2) - overlap, 1e-9
    )
    mine = levels == gains.argmax()
    if mine.sum() < 2:
        return None
    shifted = cases.with_terms(mine.astype(float))
    fit = shifted.refit()
    share, _ = cases.improvement(line, fit)
    # Against the level's own scatter too, which may be the largest without anything being wrong.
    own = float(np.square(shifted.residuals(fit)[mine]).sum() / (mine.sum() - 1))
    variance = max(own, fit.error / fit.dof, cases.least_sd**2)
    p = t_tail(math.sqrt(gains.max() / variance), fit.dof)
    is_whole_story = cases.improvement(fit, _pure_error(cases, levels, line))[1] > _RISK or share > 0.95
    curve = cases.with_terms(curve_terms(cases, terms, 0)[0]).refit()
    if (
        p * len(sizes) < _RISK
        and share > _LEAST_SHARE
        and is_whole_story
        and fit.error < curve.error * math.exp(-4 / len(cases))
    ):
        return np.flatnonzero(mine), float(fit.coefficients[-1] * cases.y_scale)
    return None


def _pure_error(cases: Cases, levels: Ints, line: Refit) -> Refit:
    weights = cases.root_weights**2
    totals = np.bincount(levels, weights)
    means: Floats = np.bincount(levels, weights * cases.y) / np.maximum(totals, 1e-300)
    error = float(weights @ (cases.y - means[levels]) ** 2)
    return Refit(line.coefficients, line.whitener, error, len(cases) - int(np.count_nonzero(totals)))
