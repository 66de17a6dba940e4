"""Simpson's paradox: groups within which a slope has the other sign."""

from collections.abc import Iterator

import numpy as np

from lsrl.analysis.checks.cases import Cases, least_squares
from lsrl.analysis.checks.finding import Reversal
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import t_tail
from lsrl.core.solution import Solution
from lsrl.data.selection import MOST_CATEGORIES

_RISK = 0.005
_LEAST_CORRELATION = 0.1


def check_reversal(cases: Cases, sample: RowSample, solution: Solution) -> tuple[Reversal, list[Floats]]:
    """Also gives terms for the groups, so that other checks do not report their echoes."""
    terms = solution.terms
    slopes = [
        at
        for at, (monomial, cell) in enumerate(terms.columns)
        if len(monomial) == 1
        and not cell
        and sum(monomial[0] in each.monomial for each in terms.columns) == 1
    ]
    if not slopes or not terms.is_hierarchical:
        return Reversal(kind="reversal", reason="no slope"), []
    if not (groupings := groupings_of(sample)):
        return Reversal(kind="reversal", reason=None if terms.categories else "no groups"), []
    best, found, added = _RISK / len(groupings) / len(slopes), Reversal(kind="reversal"), []
    for header, codes in groupings.items():
        used = sample.is_random & (codes > 0)
        for at, xx, xy, yy, dof in _within(cases[used], codes[used], slopes):
            r, sign = xy.sum() / np.sqrt(xx.sum() * yy), np.sign(solution.coefficients[at])
            p = t_tail(r * np.sqrt(dof / max(1 - r * r, 1e-300)), dof)
            sloped = xx > 1e-12 * xx.sum()
            opposed = int((xy[sloped] * sign < 0).sum())
            if r * sign < -_LEAST_CORRELATION and 2 * opposed > sloped.sum() and p < best:
                best, added = p, [(codes == code).astype(float) for code in np.unique(codes)[1:]]
                scale = cases.x_scales[terms.columns[at].monomial[0]]
                found = Reversal(
                    kind="reversal",
                    flagged=True,
                    column=header,
                    coefficient=at,
                    groups=int(sloped.sum()),
                    opposed=opposed,
                    within_slope=float(xy.sum() / xx.sum() * cases.y_scale / scale),
                )
    return found, added


def groupings_of(sample: RowSample) -> dict[str, Ints]:
    """The other columns that split the rows into a few groups, numbered from 1. A gap is 0."""
    return {
        header: labels.rank("dense").fill_null(0).to_numpy().astype(np.intp)
        for header, labels in sorted(sample.labels.items())
        if header not in sample.others.categories
        and not labels.dtype.is_temporal()
        and 2 <= labels.drop_nulls().n_unique() <= min(MOST_CATEGORIES, len(labels) / 3)
    }


def _within(cases: Cases, codes: Ints, slopes: list[int]) -> Iterator[tuple[int, Floats, Floats, float, int]]:
    """For each slope, with the groups and all other terms taken out of its x and of y: each group's sums
    of xx and xy, the sum of yy, and the degrees of freedom."""
    weights = cases.root_weights**2
    totals = np.maximum(np.bincount(codes, weights), 1e-300)
    gaps = np.column_stack(
        [v - (np.bincount(codes, weights * v) / totals)[codes] for v in (*cases.terms.T, cases.y)]
    )
    gaps = gaps * cases.root_weights[:, None]
    varies = np.square(gaps[:, :-1]).sum(axis=0) > 1e-20 * np.square(cases.design).sum(axis=0)
    design = gaps[:, :-1] * varies
    fit = least_squares(design, gaps[:, -1])
    residuals, dof = gaps[:, -1] - design @ fit.coefficients, fit.dof - len(np.unique(codes))
    for at in slopes:
        if varies[at] and dof > 0:
            # A column less its regression on the others is the design times its row of the inverse.
            row = fit.whitener @ fit.whitener[at]
            x = design @ row / row[at]
            y = residuals + fit.coefficients[at] * x
            yield (
                at,
                np.asarray(np.bincount(codes, x * x), float),
                np.asarray(np.bincount(codes, x * y), float),
                float(y @ y),
                dof,
            )
