"""Whether the pattern bends, and what would straighten it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.checks.cases import Cases, cases_of
from lsrl.checks.finding import Bend
from lsrl.core.column import Floats
from lsrl.core.rows import Rows
from lsrl.core.terms import Terms, switched_terms

_SQUARE_RISK = 0.006
_CUBE_RISK = 0.001
_LEAST_SHARE = 0.05
_MOST_PREDICTORS_TRIED = 20


def check_curvature(cases: Cases, terms: Terms, leniency: float = 1) -> Bend:
    """`leniency` multiplies the p-values that count."""
    line = cases.refit()
    if line.dof < 3:
        return Bend(kind="curvature", reason="few rows")
    directions = _directions(cases, terms)
    if not directions:
        return Bend(kind="curvature", reason="few values")
    found = Bend(kind="curvature")
    for predictor in directions:
        first, second = curve_terms(cases, terms, predictor)
        for added, risk in (([first], _SQUARE_RISK), ([first, second], _CUBE_RISK)):
            share, p = cases.improvement(line, cases.with_terms(*added).refit())
            if p * len(directions) < risk * leniency and share > max(_LEAST_SHARE, found.share):
                found = Bend(kind="curvature", flagged=True, share=share, predictor=predictor)
    return found


def curve_terms(cases: Cases, terms: Terms, predictor: int | None) -> list[Floats]:
    """The next two powers of a predictor or, for None, of the fitted values."""
    if predictor is None:
        fitted = cases.terms @ cases.refit().coefficients
        fitted = (fitted - fitted.mean()) / (fitted.std() or 1)
        return [fitted**2, fitted**3]
    x, degree = cases.xs[:, predictor], _degree(terms, predictor)
    return [x ** (degree + 1), x ** (degree + 2)]


def _degree(terms: Terms, scale: int) -> int:
    return max(monomial.count(scale) for monomial in terms.design.monomials)


def _directions(cases: Cases, terms: Terms) -> list[int | None]:
    varied = [
        at
        for at, x in enumerate(cases.xs.T[:_MOST_PREDICTORS_TRIED])
        if any(len(np.unique(part)) > _degree(terms, at) + 1 for part in (x[:500], x))
    ]
    return [*varied, None] if terms.predictors > 1 and varied else [*varied]


def find_remedy(rows: Rows, terms: Terms, *, can_log_x: bool) -> Terms | None:
    """The model that leaves no bend to speak of and fits best, with a price on each further term."""
    if not terms.is_switched:
        return None
    old, are_categories = terms.switches, tuple(x.levels is not None for x in rows.xs)
    can_log_x = can_log_x and not old["log_x"] and all(rows.xs[at].values.min() > 0 for at in terms.numbers)
    can_log_y = not old["log_y"] and rows.y.values.min() > 0
    changes: list[dict[str, Any]] = [] if terms.intercept else [{}]
    changes += [{"log_x": True}] * can_log_x + [{"log_y": True}] * bool(can_log_y)
    changes += [{"log_x": True, "log_y": True}] if can_log_x and can_log_y else []
    changes += [{"log_x": False, "log_y": False}] * terms.is_transformed
    changes += [{"degree": terms.degree + more} for more in (1, 2) if len(terms.scales) * terms.degree <= 10]
    candidates = [
        switched_terms(are_categories, **old | {"through_origin": False} | each) for each in changes
    ]
    scores = {}
    for candidate in candidates:
        cases = cases_of(rows, candidate := replace(candidate, levels=terms.levels))
        fit = cases.refit()
        if fit.dof < 2 or check_curvature(cases, candidate).flagged:
            continue
        log_sd = np.log(max(np.sqrt(fit.error / len(rows)), cases.least_sd) * cases.y_scale)
        log_sd -= np.log(candidate.y_transform.derivative(rows.y.floats())).mean()  # back on y's own scale
        scores[candidate] = 2 * len(rows) * log_sd + candidate.parameters * (np.log(len(rows)) + 2)
    return min(scores, key=lambda candidate: scores[candidate], default=None)
