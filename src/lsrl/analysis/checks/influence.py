"""Whether the line rests on a few rows that are far out in x."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from lsrl.analysis.checks.cases import Cases, least_squares
from lsrl.analysis.checks.finding import UnusualRows
from lsrl.analysis.checks.leaving_out import solve_without
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.distributions import f_tail
from lsrl.core.solution import Solution

_FAR_OUT_RISK = {1: 0.02, 2: 0.005, 3: 0.001}
_R_SQUARED_CHANGE = 0.2
_SLOPE_CHANGE = 0.25
_STANDARD_ERRORS = 2
_COOKS_DISTANCE, _LEAST_FREEDOM = 4, 20


def check_influence(cases: Cases, sample: RowSample, solution: Solution, outliers: Mask) -> UnusualRows:
    """It looks again without the outliers, which may be hiding such a row."""
    if solution.dof_residual < 2:
        return UnusualRows(kind="influence", reason="few rows")
    if not cases.xs.shape[1]:
        return UnusualRows(kind="influence", reason="no numbers")
    base = solve_without(sample, solution, outliers) if outliers.any() else solution
    for before, gone in [
        (solution, np.zeros(len(cases), bool)),
        *([(base, outliers)] if base and outliers.any() else []),
    ]:
        for chosen, distance in chain(far_rows(cases, sample, gone), _pulling_row(cases, solution, gone)):
            after = solve_without(sample, solution, gone | np.isin(np.arange(len(cases)), chosen))
            if after is None or _differs(before, after):
                return UnusualRows(
                    kind="influence",
                    flagged=True,
                    indices=np.sort(chosen),
                    count=len(chosen),
                    without=after,
                    distance=distance,
                )
    return UnusualRows(kind="influence")


def far_rows(cases: Cases, sample: RowSample, gone: Mask) -> Iterator[tuple[Ints, float]]:
    """The one, two and three rows that are farthest out in x, where they are too far for chance."""
    design, rest, chosen = np.column_stack([np.ones(len(cases)), cases.xs]), ~gone, list[int]()
    for count in range(1, min(3, (len(cases) - 2) // 3 or 1) + 1):
        chosen.append(int(np.where(rest, _leverage(design, rest & sample.is_random), -1).argmax()))
        rest[chosen] = False
        distance, p = _how_far(design, rest & sample.is_random, np.array(chosen))
        if p * sample.n < _FAR_OUT_RISK[count]:
            yield np.array(chosen), distance


def _pulling_row(cases: Cases, solution: Solution, gone: Mask) -> Iterator[tuple[Ints, float]]:
    """A power or a product can give one row the say, though it is not far out in any x."""
    if solution.terms.design.is_plain or gone.any():
        return
    fit = cases.refit()
    leverage = fit.leverage(cases.design)
    pulls = cases.residuals(fit) ** 2 * leverage / np.where(leverage < 1 - 1e-6, 1 - leverage, np.inf) ** 2
    variance = max(fit.error / max(fit.dof, 1), cases.least_sd**2)
    if fit.dof >= _LEAST_FREEDOM and pulls.max() > _COOKS_DISTANCE * fit.whitener.shape[1] * variance:
        yield pulls.argmax(keepdims=True), 0


def _leverage(design: Floats, yardstick: Mask) -> Floats:
    fit = least_squares(design[yardstick], np.zeros(int(yardstick.sum())))
    return fit.leverage(design)


def _how_far(design: Floats, rest: Mask, chosen: Ints) -> tuple[float, float]:
    """The nearest chosen row's distance from the rest in their sds, and its chance if x is normal."""
    count, width = int(rest.sum()), design.shape[1] - 1
    fit = least_squares(design[rest], np.zeros(count))
    if count - fit.dof <= width:  # without these rows, some predictor does not vary
        others = design[rest]
        lost = np.ptp(others, axis=0)[1:] == 0
        is_needed = (design[chosen][:, 1:][:, lost] != others[0, 1:][lost]).any(axis=1).all()
        return (math.inf, 0) if is_needed and len(chosen) == 1 else (0, 1)
    squared = float((fit.leverage(design[chosen]).min() - 1 / count) * (count - 1))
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
