"""Whether the rows are repeats: many small groups, each with residuals that are alike."""

from __future__ import annotations

import numpy as np

from lsrl.checks.finding import Repeats
from lsrl.checks.residuals import Residuals
from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import f_test

LEAST_GROUPS = 8
FLAG_RISK = 0.005
_LEAST_SHARE = 0.05
_MOST_SLOPES = 3


def check_repeats(residuals: Residuals, risk: float = FLAG_RISK) -> Repeats | None:
    """None where no column could tell. Residuals may share a level, or a slope of their own."""
    survey, terms, found = residuals.survey, residuals.model.terms, []
    xs = [residuals.design[terms.design.positions[at,]] for at in range(min(len(terms.scales), _MOST_SLOPES))]
    for header in survey.subjects:
        if header in survey.labels and (labels := survey.labels[header]).null_count() < len(labels) / 10:
            codes = labels.rank("dense").fill_null(0).to_numpy().astype(np.intp)
            sizes = np.bincount(codes)
            # In a sample of a long table most groups have one row, which tells nothing.
            is_shared = sizes[codes] > 1
            if (sizes > 1).sum() >= LEAST_GROUPS and (is_shared.mean() > 0.5 or not survey.is_complete):
                tests = _tests(codes[is_shared], residuals.values[is_shared], [x[is_shared] for x in xs])
                found += [(p, -share, header, int(np.count_nonzero(sizes))) for p, share in tests]
    if not found:
        return None
    plain = [each for each in found if each[0] * len(found) < risk and -each[1] > _LEAST_SHARE]
    if not plain:
        return Repeats(kind="repeats")
    p, _, header, groups = min(plain)
    return Repeats(kind="repeats", flagged=True, column=header, groups=groups, chance=p * len(found))


def _tests(codes: Ints, residuals: Floats, xs: list[Floats]) -> list[tuple[float, float]]:
    """Each p-value, with the share of the variance that lies between the groups."""
    sizes = np.maximum(np.bincount(codes), 1)
    groups, count = len(np.unique(codes)), len(codes)
    within, *gaps = (each - (np.bincount(codes, each) / sizes)[codes] for each in (residuals, *xs))
    error, dof = float(within @ within), count - groups
    parts = [(float(residuals.var() * count) - error, groups - 1, error, dof)]
    for x in gaps:
        spreads = np.bincount(codes, x * x)
        varies = spreads > 1e-9 * count
        removed = float((np.bincount(codes, x * within)[varies] ** 2 / spreads[varies]).sum())
        if (slopes := int(varies.sum())) >= LEAST_GROUPS and dof > slopes:
            parts.append((removed, slopes, error - removed, dof - slopes))
    tests = [f_test(*part) for part in parts]
    return [(test.p_value, 1 - 1 / (1 + (test.f - 1) * groups / count)) for test in tests if test.f > 1] or [
        (1, 0)
    ]
