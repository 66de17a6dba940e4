"""What the checks share, found in an order that reports a cause once, and not its echoes."""

from dataclasses import dataclass, replace

import numpy as np

from lsrl.analysis.checks.adjusted import Adjusted
from lsrl.analysis.checks.bends import BendSearch
from lsrl.analysis.checks.cases import Cases, cases_of
from lsrl.analysis.checks.finding import (
    Bend,
    Fan,
    LackOfFit,
    LevelShift,
    Result,
    Reversal,
    Season,
    UnusualRows,
)
from lsrl.analysis.checks.influence import check_influence
from lsrl.analysis.checks.leaving_out import solve_without
from lsrl.analysis.checks.outliers import nearest_miss
from lsrl.analysis.checks.replicates import check_lack_of_fit, find_odd_level, levels_of
from lsrl.analysis.checks.reversal import check_reversal
from lsrl.analysis.checks.season import check_season
from lsrl.analysis.checks.serial import check_serial
from lsrl.analysis.checks.spread import check_spread
from lsrl.analysis.dependence import Dependence, TimeOrder
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats, Ints
from lsrl.core.terms import Terms
from lsrl.core.zones import on_local_clock
from lsrl.model.model import Model

_MOST_ROWS_OF_A_COURSE, _FEW_ROWS = 200, 50


@dataclass(frozen=True, kw_only=True)
class Examination:
    model: Model
    sample: RowSample
    dependence: Dependence
    plain: Cases
    """The model as it was fitted."""
    adjusted: Adjusted
    reversal: Reversal
    season: Season
    step: LevelShift | None
    bend: Bend
    fan: Fan
    levels: Ints | None
    """Each row's level of x, where x has replicates."""
    odd_level_gap: float

    def influence(self) -> Result:
        return check_influence(self.plain, self.sample, self.model.solution, self.adjusted.outliers)

    def serial(self) -> Result:
        sample, order, trusted = self.sample, self.dependence.order, self.adjusted.trusted
        if not sample.clock:
            return Result(kind="serial", reason="no time")
        if self.model.covariance.kind == "serial" and order and order.is_proven and not self.season.flagged:
            found = check_serial(self.adjusted.cases[trusted], sample.times[trusted])
            return replace(
                found, flagged=True, reason=None, is_adjusted=self.fan.is_adjusted or self.fan.flagged
            )
        if self.model.error_options.cluster or self.dependence.repeats.columns:
            return Result(kind="serial", reason="clustered")
        if not order and sample.clock.shape in ("shared", "none") and not self.model.error_options.time:
            return Result(kind="serial", reason="no series")
        found = check_serial(self.adjusted.cases[trusted], sample.times[trusted])
        return replace(found, is_adjusted=self.fan.is_adjusted or self.fan.flagged)

    def outlier(self) -> UnusualRows:
        adjusted, sample = self.adjusted, self.sample
        if not adjusted.can_show_outliers:
            return UnusualRows(kind="outlier", reason="few rows")
        if not adjusted.outliers.any():
            return self._near_misses()
        distances, count = adjusted.distances[adjusted.outliers], int(adjusted.outliers.sum())
        is_estimate = sample.overflowed and count >= int(np.count_nonzero(sample.extremeness)) * 0.99
        if is_estimate:
            count = max(count, round(adjusted.outliers[sample.is_random].mean() * sample.n))
        return UnusualRows(
            kind="outlier",
            flagged=True,
            indices=np.flatnonzero(adjusted.outliers),
            count=count,
            without=solve_without(
                replace(sample, overflowed=is_estimate), self.model.solution, adjusted.outliers
            ),
            distance=float(np.abs(distances).max()),
            side=int(np.sign(distances).mean()),
            is_estimate=is_estimate,
            is_from_curve=self.bend.flagged,
        )

    def _near_misses(self) -> UnusualRows:
        model, found = self.model, UnusualRows(kind="outlier")
        is_course = model.terms.is_line and self.sample.n <= _MOST_ROWS_OF_A_COURSE and not model.is_perfect
        if is_course and not model.weighting:
            line = self.plain.refit()
            beyond = np.flatnonzero(self.plain.residuals(line) ** 2 * line.dof > 4 * line.error)
            found = replace(found, beyond_two=tuple(beyond.tolist()))
        near = nearest_miss(self.adjusted.cases) if self.sample.is_complete else None
        # In few rows, one stray point can be all there is to a fan.
        if not near and self.fan.flagged and not self.fan.is_adjusted and self.sample.n < _FEW_ROWS:
            near = nearest_miss(self.plain)
        return replace(found, nearest=near[0], distance=near[1]) if near else found

    def lack_of_fit(self) -> LackOfFit | None:
        adjusted, sample, levels = self.adjusted, self.sample, self.levels
        if levels is None or self.bend.flagged:
            return None
        if not adjusted.odd_level.any():
            found = check_lack_of_fit(adjusted.cases[adjusted.trusted], levels[adjusted.trusted])
            if not found.flagged:
                return found
            # The share that is quoted is the one that a level for each x gives.
            plain = check_lack_of_fit(self.plain[sample.is_random], levels[sample.is_random])
            return replace(found, share=plain.share)
        indices = np.flatnonzero(adjusted.odd_level)
        return LackOfFit(
            kind="lack_of_fit",
            flagged=True,
            indices=indices,
            count=round(adjusted.odd_level[sample.is_random].mean() * sample.n),
            level=float(sample.rows.xs[0].floats()[indices[0]]),
            gap=self.odd_level_gap,
            without=solve_without(replace(sample, overflowed=True), self.model.solution, adjusted.odd_level),
        )


def examine(model: Model, sample: RowSample, dependence: Dependence) -> Examination:
    terms, order = model.terms, dependence.order
    plain = cases_of(sample.rows, terms)
    adjusted = Adjusted.of(plain, sample.is_random)

    reversal, group_terms = check_reversal(plain, sample, model.solution)
    adjusted = adjusted.with_terms(group_terms)
    season, season_terms = _season(adjusted.cases, sample, terms)
    adjusted = adjusted.with_terms(season_terms)
    step, step_terms = _step(adjusted.cases, sample, order)
    adjusted = adjusted.with_terms(step_terms)

    levels = levels_of(plain) if adjusted.cases is plain else None
    adjusted, odd_level_gap = _odd_level(adjusted, levels, terms)
    if not model.is_binary:
        adjusted = adjusted.with_outliers(sample.n)
    straight = adjusted
    search = BendSearch(plain, sample, terms, may_be_runs=order is not None and order.cause != "bend")
    bend, adjusted = search.find(adjusted)
    fan = _fan(adjusted, sample, order)
    if fan.flagged and not model.is_binary:
        bend, adjusted = search.under_a_fan(bend, adjusted, straight.cases)

    has_causes = bend.flagged or bool(group_terms or season_terms or step_terms or adjusted.outliers.any())
    return Examination(
        model=model,
        sample=sample,
        dependence=dependence,
        plain=plain,
        adjusted=adjusted,
        reversal=reversal,
        season=season,
        step=step,
        bend=bend,
        fan=replace(fan, is_adjusted=has_causes),
        levels=levels,
        odd_level_gap=odd_level_gap,
    )


def _season(cases: Cases, sample: RowSample, terms: Terms) -> tuple[Season, list[Floats]]:
    if not (sample.clock and sample.clock.is_date):
        return Season(kind="season", reason="no dates"), []
    return check_season(cases, on_local_clock(sample.dates).values, terms)


def _step(cases: Cases, sample: RowSample, order: TimeOrder | None) -> tuple[LevelShift | None, list[Floats]]:
    if not order or order.cause != "step":
        return None, []
    is_after = (order.clock.times(sample.block) > order.step_after).astype(float)
    size = float(cases.with_terms(is_after)[sample.is_random].refit().coefficients[-1]) * cases.y_scale
    return LevelShift(kind="step", flagged=True, after=order.step_after, size=size), [is_after]


def _odd_level(adjusted: Adjusted, levels: Ints | None, terms: Terms) -> tuple[Adjusted, float]:
    random = adjusted.is_random
    found = None if levels is None else find_odd_level(adjusted.cases[random], levels[random], terms)
    if levels is None or not found:
        return adjusted, 0
    is_odd = levels == levels[random][found[0][0]]
    return replace(adjusted.with_terms([is_odd.astype(float)]), odd_level=is_odd), found[1]


def _fan(adjusted: Adjusted, sample: RowSample, order: TimeOrder | None) -> Fan:
    trusted = adjusted.cases[adjusted.trusted]
    lag = check_serial(trusted, sample.times[adjusted.trusted]).correlation if order else None
    return check_spread(trusted, lag or 0)
