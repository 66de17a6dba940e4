"""Whether the rows are repeats: many small groups, each with residuals that are alike."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from lsrl.checks.finding import Repeats
from lsrl.checks.residuals import Residuals
from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import f_test
from lsrl.model.other_columns import is_named_like_subject

LEAST_GROUPS = 8
FLAG_RISK = 0.005
_LEAST_SHARE = 0.05
_MOST_SLOPES = 3


def check_repeats(residuals: Residuals, risk: float = FLAG_RISK) -> Repeats | None:
    """None where no column could tell. Residuals may share a level, or a slope of their own."""
    survey, terms, found = residuals.survey, residuals.model.terms, []
    xs = [residuals.design[terms.design.positions[at,]] for at in range(min(len(terms.scales), _MOST_SLOPES))]
    for header, codes, is_term in _units(residuals):
        sizes = np.bincount(codes)
        # In a sample of a long table most groups have one row, which tells nothing.
        is_shared = sizes[codes] > 1
        if (sizes > 1).sum() >= LEAST_GROUPS and (is_shared.mean() > 0.5 or not survey.is_complete):
            codes, values = codes[is_shared], residuals.values[is_shared]
            tests = _tests(codes, values, [x[is_shared] for x in xs])
            tests += (
                [_runs_within(codes, values, survey.times[is_shared])] if is_term and survey.clock else []
            )
            found += [(p, -share, header, int(np.count_nonzero(sizes)), is_term) for p, share in tests]
    if not found:
        return None
    plain = [each for each in found if each[0] * len(found) < risk and -each[1] > _LEAST_SHARE]
    if not plain:
        return Repeats(kind="repeats")
    p, _, header, groups, is_term = min(plain)
    return Repeats(
        kind="repeats", flagged=True, column=header, groups=groups, chance=p * len(found), is_term=is_term
    )


def _units(residuals: Residuals) -> Iterator[tuple[str, Ints, bool]]:
    """Each column that may say whose repeats the rows are, with its codes and whether it is a term.

    A level for each unit takes out only its mean. Its rows may still share a slope, or run in time.
    """
    survey, model = residuals.survey, residuals.model
    for header in survey.subjects:
        if header in survey.labels and (labels := survey.labels[header]).null_count() < len(labels) / 10:
            yield header, labels.rank("dense").fill_null(0).to_numpy().astype(np.intp), False
    selection = model.source.selection if model.source else None
    for at in (each.variable for each in model.terms.categories if each.transform == "factor"):
        is_own = selection is not None and at < len(selection.xs)
        header = selection.table.headers[selection.xs[at]] if selection and is_own else model.xs[at].name
        codes = survey.rows.xs[at].values.astype(np.intp)
        if is_named_like_subject(header) or (survey.clock and _is_panel(codes, survey.times)):
            yield header, codes, True


def _is_panel(codes: Ints, times: Floats) -> bool:
    """Each unit has about one row at a time, and each time has several units."""
    return len(np.unique(times + 1j * codes)) > 0.9 * len(codes) > 2 * len(np.unique(times))


def _less_means(codes: Ints, values: Floats) -> Floats:
    return np.asarray(values - (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1))[codes])


def _runs_within(codes: Ints, residuals: Floats, times: Floats) -> tuple[float, float]:
    """The p-value of the groups' lag correlations, and half their mean. By chance each is -1 / its size."""
    distinct, moments = np.unique(times, return_inverse=True)
    if len(distinct) <= len(times) / 4:  # what all the groups share at one time is not their own
        residuals = _less_means(moments, residuals)
    order = np.lexsort((times, codes))
    codes, sizes = codes[order], np.bincount(codes)
    gaps = _less_means(codes, residuals[order])
    lagged = np.bincount(codes[1:], gaps[1:] * gaps[:-1] * (codes[1:] == codes[:-1]), len(sizes))
    squares = np.bincount(codes, gaps * gaps)
    if not (told := (sizes > 2) & (squares > 1e-9)).any():
        return 1, 0
    sizes = sizes[told]
    excess = sizes @ (lagged[told] / squares[told] + 1 / sizes)
    variance = ((sizes - 2) ** 2 / (sizes - 1)).sum()
    return math.erfc(excess / math.sqrt(2 * variance)) / 2, excess / sizes.sum() / 2


def _tests(codes: Ints, residuals: Floats, xs: list[Floats]) -> list[tuple[float, float]]:
    """Each p-value, with the share of the variance that lies between the groups."""
    groups, count = len(np.unique(codes)), len(codes)
    within, *gaps = (_less_means(codes, each) for each in (residuals, *xs))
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
