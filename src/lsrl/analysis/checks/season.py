"""Whether the residuals have a yearly, weekly or daily cycle."""

import math

import numpy as np

from lsrl.analysis.checks.cases import Cases, least_squares
from lsrl.analysis.checks.finding import Season
from lsrl.core.column import Column, Floats, Ints
from lsrl.core.distributions import f_test
from lsrl.core.seasons import SEASONS, periods_of, season_of
from lsrl.core.terms import Terms

# In days: one cycle, and one step of it.
_LENGTHS = {"hour": (1, 1 / 24), "weekday": (7, 1), "month": (365.25, 30.4375), "quarter": (365.25, 91.3125)}
_WAVE_RISK, _PATTERN_RISK = 0.011, 0.008
_LEAST_SHARE = 0.1


def check_season(cases: Cases, dates: Floats, terms: Terms) -> tuple[Season, list[Floats]]:
    """Also gives terms for the season, so that other checks do not report its echoes."""
    if not np.isfinite(dates).all():
        return Season(kind="season", reason="no dates"), []
    fitted = {each.transform for each in terms.categories}
    periods = [
        each
        for each in periods_of(Column(dates))
        if np.ptp(dates) >= 2 * _LENGTHS[each][0] - 2 * _LENGTHS[each][1]
    ]
    if not periods:
        return Season(kind="season", reason=None if fitted & set(SEASONS) else "few cycles"), []
    found, residuals = [], cases.residuals(cases.refit())
    for period in set(periods) - fitted:
        codes = season_of(Column(dates), period).values
        chance, share = _evidence(residuals, dates, codes, period, cases.least_sd)
        if chance * len(periods) < 1 and share > _LEAST_SHARE:
            found.append((share, period, codes))
    if not found:
        return Season(kind="season"), []
    _, period, codes = max(found, key=lambda each: each[:2])
    return Season(kind="season", flagged=True, period=period), [
        (codes == code) * 1.0 for code in np.unique(codes)[1:]
    ]


def _evidence(
    residuals: Floats, dates: Floats, codes: Ints, period: str, least_sd: float
) -> tuple[float, float]:
    """A p-value over the risk allowed it, and the season's share of the squared error.

    Each month, day or hour counts once, by its mean: the many rows in one may run together.
    """
    order = np.argsort(dates, kind="stable")
    codes, dates, residuals = codes[order], dates[order], residuals[order]
    starts = np.flatnonzero(
        np.append(True, (np.diff(codes) != 0) | (np.diff(dates) > 2 * _LENGTHS[period][1]))
    )
    means = np.add.reduceat(residuals, starts) / np.diff(starts, append=len(codes))
    levels = codes[starts]
    trend = np.column_stack([np.ones(len(starts)), np.linspace(-1, 1, len(starts))])
    angles = 2 * math.pi * levels / len(SEASONS[period])
    tries = [((levels[:, None] == np.unique(levels)[1:]).astype(float), _PATTERN_RISK)]
    tries += [(np.column_stack([np.cos(angles), np.sin(angles)]), _WAVE_RISK)] * (period in ("month", "hour"))
    chance = min(_p_value(trend, added, means, least_sd) / risk for added, risk in tries)
    between = np.bincount(codes, residuals) ** 2 / np.maximum(np.bincount(codes), 1)
    return chance, float(between.sum() / (residuals @ residuals or 1))


def _p_value(trend: Floats, added: Floats, means: Floats, least_sd: float) -> float:
    """Runs that the season does not explain are taken out first, or slow ones would pass for it."""
    design = np.column_stack([trend, added, means])
    left = means - design[:, :-1] @ least_squares(design[:, :-1], means).coefficients
    lag = float(left[1:] @ left[:-1] / (left @ left or 1))
    if lag * math.sqrt(len(means)) > 1.5:
        design = design[1:] - min(lag + 4 / len(means), 1) * design[:-1]
    before, after = least_squares(design[:, :2], design[:, -1]), least_squares(design[:, :-1], design[:, -1])
    error = max(after.error, after.dof * least_sd**2 / 30)
    p = f_test(before.error - after.error, before.dof - after.dof, error, after.dof).p_value
    return 1 if math.isnan(p) or after.dof < 5 else p
