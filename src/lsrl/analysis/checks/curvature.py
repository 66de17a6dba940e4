"""Whether the pattern bends, or only seems to."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.finding import Bend
from lsrl.core.column import Floats, Mask
from lsrl.core.series import LEAST_TIMES, Series, runs_in
from lsrl.core.terms import Terms
from lsrl.inference.predictors import MOST_LEVELS_NAMED

_SQUARE_RISK = 0.006
_CUBE_RISK = 0.001
_LEAST_SHARE = 0.05
_WAVY_RISK, _WAVY_SHARE, _PIECES, _LEAST_VALUES = 0.0005, 0.25, 8, 30
_MOST_PREDICTORS_TRIED = 20
_RUNS_RISK, _LEAST_EVIDENCE = 0.01, 0.5
# A curve that removes this much of the squared error is one, whatever it leaves.
_PLAIN_SHARE = 0.9
_LEAST_SHIFT = 3.5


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
    if not found.flagged and cases.has_one_predictor and len(values := np.unique(cases.xs)) >= _LEAST_VALUES:
        # Two more powers cannot follow a pattern that goes up and down several times, but a broken line can.
        knots = values[len(values) * np.arange(1, _PIECES) // _PIECES]
        share, p = cases.improvement(line, cases.with_terms(np.maximum(cases.xs - knots, 0)).refit())
        if p < _WAVY_RISK * leniency and share > _WAVY_SHARE:
            found = Bend(kind="curvature", flagged=True, share=share)
    return found


def curve_terms(cases: Cases, terms: Terms, predictor: int | None) -> list[Floats]:
    """The next two powers of a predictor or, for None, of the fitted values."""
    if predictor is None:
        fitted = cases.terms @ cases.refit().coefficients
        fitted = (fitted - fitted.mean()) / (fitted.std() or 1)
        return [square := fitted**2, square * fitted]
    x, degree = cases.xs[:, predictor], _degree(terms, predictor)
    return [power := math.prod([x] * degree, start=x), power * x]  # many times quicker than **


def _degree(terms: Terms, scale: int) -> int:
    return max(monomial.count(scale) for monomial in terms.design.monomials)


def _directions(cases: Cases, terms: Terms) -> list[int | None]:
    varied = [
        at
        for at, x in enumerate(cases.xs.T[:_MOST_PREDICTORS_TRIED])
        if any(len(np.unique(part)) > _degree(terms, at) + 1 for part in (x[:500], x))
    ]
    # With a level for each subject, a bend along the predictions is only their slopes differing.
    has_blocks = any(len(levels) > MOST_LEVELS_NAMED for levels in terms.levels)
    return [*varied, None] if terms.predictors > 1 and varied and not has_blocks else [*varied]


def could_be_runs(cases: Cases, times: Floats, terms: Terms, bend: Bend) -> bool:
    """Residuals that run in time wander slowly, and a short stretch of that looks like a bend."""
    chances = []
    for count in (1, 2):
        curved = cases.with_terms(*curve_terms(cases, terms, bend.predictor)[:count])
        line, curve = cases.refit(), curved.refit()
        sd, added = math.sqrt(curve.error / max(curve.dof, 1)), line.dof - curve.dof
        if added < 1 or curve.dof < LEAST_TIMES or curve.error < (1 - _PLAIN_SHARE) * line.error:
            return False
        z = (curved.design @ curve.whitener).T
        series = Series.of(times, z, curved.residuals(curve) / sd)
        if (
            len(series.times) < LEAST_TIMES
            or (runs := runs_in(series, sd, curve.dof)).evidence < _LEAST_EVIDENCE
        ):
            return False
        directions = np.linalg.svd(z @ cases.design @ line.whitener)[0][:, -added:]
        chances.append(runs.covariance.wald_test(directions, directions.T @ z @ cases.response / sd).p_value)
    return not min(chances) < _RUNS_RISK


def shifted_end(cases: Cases, terms: Terms, bend: Bend) -> Mask | None:
    """The few rows at one end, if their lying off the line together explains more than a curve does."""
    if bend.predictor is None or (most := min(len(cases) // 5, 20)) < 2:
        return None
    line, order = cases.refit(), np.argsort(cases.xs[:, bend.predictor], kind="stable")
    residuals, z, roots = cases.residuals(line), cases.design @ line.whitener, cases.root_weights
    gains = []
    for end in (order[:most], order[::-1][:most]):
        overlaps = np.square(np.cumsum(z[end] * roots[end, None], axis=0)).sum(axis=1)
        each = np.cumsum((residuals * roots)[end]) ** 2 / np.maximum(
            np.cumsum(roots[end] ** 2) - overlaps, 1e-9
        )
        gains.append((float(each.max()), end[: int(each.argmax()) + 1]))
    gain, rows = max(gains, key=lambda each: each[0])
    mine = np.isin(np.arange(len(cases)), rows)
    curves = [
        cases.with_terms(*curve_terms(cases, terms, bend.predictor)[:count]).refit().error for count in (1, 2)
    ]
    rest = cases[~mine].refit()
    distances = np.abs(cases[mine].residuals(rest)) / max(
        math.sqrt(rest.error / max(rest.dof, 1)), cases.least_sd
    )
    is_better = line.error - gain < min(
        curves[0] * math.exp(-8 / len(cases)), curves[1] * math.exp(-4 / len(cases))
    )
    return (
        mine
        if is_better and distances.mean() > _LEAST_SHIFT and not check_curvature(cases[~mine], terms).flagged
        else None
    )
