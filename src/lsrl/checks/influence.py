"""Whether the line rests on a few rows that are far out in x."""

from __future__ import annotations

import math

import numpy as np

from lsrl.checks.cases import Cases, least_squares
from lsrl.checks.finding import UnusualRows
from lsrl.checks.leaving_out import solve_without
from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.distributions import f_tail
from lsrl.core.solution import Solution
from lsrl.model.survey import Survey

_FAR_OUT_RISK = {1: 0.02, 2: 0.005, 3: 0.001}
_R_SQUARED_CHANGE = 0.2
_SLOPE_CHANGE = 0.25
_STANDARD_ERRORS = 2


def check_influence(cases: Cases, survey: Survey, solution: Solution, outliers: Mask) -> UnusualRows:
    """It looks again without the outliers, which may be hiding such a row."""
    if solution.dof_residual < 2:
        return UnusualRows(kind="influence", reason="few rows")
    if not cases.xs.shape[1]:
        return UnusualRows(kind="influence", reason="no numbers")
    design = np.column_stack([np.ones(len(cases)), cases.xs])
    base = solve_without(survey, solution, outliers) if outliers.any() else solution
    for before, gone in [
        (solution, np.zeros(len(cases), bool)),
        *([(base, outliers)] if base and outliers.any() else []),
    ]:
        chosen: list[int] = []
        for count in range(1, min(3, (len(cases) - 2) // 3 or 1) + 1):
            rest = ~gone
            rest[chosen] = False
            spread = _leverage(design, rest & survey.is_random)
            chosen.append(int(np.where(rest, spread, -1).argmax()))
            rest[chosen] = False
            distance, p = _how_far(design, rest & survey.is_random, np.array(chosen))
            if p * survey.n < _FAR_OUT_RISK[count]:
                after = solve_without(survey, solution, ~rest)
                if after is None or _differs(before, after):
                    indices = np.sort(chosen)
                    return UnusualRows(
                        kind="influence",
                        flagged=True,
                        indices=indices,
                        count=count,
                        without=after,
                        distance=distance,
                    )
    return UnusualRows(kind="influence")


def _leverage(design: Floats, yardstick: Mask) -> Floats:
    fit = least_squares(design[yardstick], np.zeros(int(yardstick.sum())))
    return np.asarray(np.square(design @ fit.whitener).sum(axis=1))


def _how_far(design: Floats, rest: Mask, chosen: Ints) -> tuple[float, float]:
    """The nearest chosen row's distance from the rest in their sds, and its chance if x is normal."""
    count, width = int(rest.sum()), design.shape[1] - 1
    fit = least_squares(design[rest], np.zeros(count))
    if count - fit.dof <= width:  # without these rows, some predictor does not vary
        others = design[rest]
        lost = np.ptp(others, axis=0)[1:] == 0
        is_needed = (design[chosen][:, 1:][:, lost] != others[0, 1:][lost]).any(axis=1).all()
        return (math.inf, 0) if is_needed and len(chosen) == 1 else (0, 1)
    squared = float((np.square(design[chosen] @ fit.whitener).sum(axis=1).min() - 1 / count) * (count - 1))
    f = squared * count * (count - width) / ((count + 1) * (count - 1) * width)
    return math.sqrt(max(squared, 0)), f_tail(f, width, count - width)


def _differs(before: Solution, after: Solution) -> bool:
    if abs(np.nan_to_num(before.r_squared) - np.nan_to_num(after.r_squared)) >= _R_SQUARED_CHANGE:
        return True
    now = dict(zip(after.terms.columns, after.coefficients))
    return any(
        abs(old - now.get(column, old)) > max(_STANDARD_ERRORS * error, _SLOPE_CHANGE * abs(old))
        for column, old, error in zip(before.terms.columns, before.coefficients, before.std_errors)
        if column.monomial
    )
