"""Simpson's paradox: groups within which the slope has the other sign."""

from __future__ import annotations

import numpy as np

from lsrl.checks.cases import Cases
from lsrl.checks.finding import Reversal
from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import t_tail
from lsrl.core.solution import Solution
from lsrl.data.selection import MOST_CATEGORIES
from lsrl.model.survey import Survey

_RISK = 0.005
_LEAST_CORRELATION = 0.1


def check_reversal(cases: Cases, survey: Survey, solution: Solution) -> tuple[Reversal, list[Floats]]:
    """Also gives terms for the groups, so that other checks do not report their echoes."""
    if not solution.terms.is_line:
        return Reversal(kind="reversal", reason="not a line"), []
    groupings = {}
    for header, labels in survey.labels.items():
        if 2 <= labels.drop_nulls().n_unique() <= min(MOST_CATEGORIES, len(labels) / 3):
            groupings[header] = labels.rank("dense").fill_null(0).to_numpy().astype(np.intp)
    if not groupings:
        return Reversal(kind="reversal", reason="no groups"), []
    best, found, terms = _RISK / len(groupings), Reversal(kind="reversal"), []
    for header, codes in groupings.items():
        used = survey.is_random & (codes > 0)
        xx, xy, yy, sizes = _within(cases[used], codes[used])
        dof = int(used.sum() - np.count_nonzero(sizes) - 1)
        if min(xx.sum(), yy.sum(), dof) <= 0:
            continue
        r = xy.sum() / np.sqrt(xx.sum() * yy.sum())
        p = t_tail(r * np.sqrt(dof / max(1 - r * r, 1e-300)), dof)
        sloped = (xx > 1e-12 * xx.sum()) & (sizes > 1)
        opposed = int((xy[sloped] * np.sign(solution.slope) < 0).sum())
        if r * np.sign(solution.slope) < -_LEAST_CORRELATION and 2 * opposed > sloped.sum() and p < best:
            best, terms = p, [(codes == code).astype(float) for code in np.unique(codes)[1:]]
            slope = float(xy.sum() / xx.sum() * cases.y_scale / cases.x_scales[0])
            found = Reversal(
                kind="reversal",
                flagged=True,
                column=header,
                groups=int(sloped.sum()),
                opposed=opposed,
                within_slope=slope,
            )
    return found, terms


def _within(cases: Cases, codes: Ints) -> tuple[Floats, Floats, Floats, Ints]:
    """Each group's sums about its own means, and its size."""
    weights = cases.root_weights**2
    totals = np.maximum(np.bincount(codes, weights), 1e-300)
    x, y = (v - (np.bincount(codes, weights * v) / totals)[codes] for v in (cases.xs[:, 0], cases.y))
    xx, xy, yy = (np.asarray(np.bincount(codes, weights * a * b), float) for a, b in ((x, x), (x, y), (y, y)))
    return xx, xy, yy, np.bincount(codes)
