"""What the checks share, found in an order that reports a cause once, and not its echoes."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from lsrl.checks.cases import Cases, cases_of
from lsrl.checks.curvature import check_curvature, could_be_runs, curve_terms, shifted_end
from lsrl.checks.finding import Bend, LackOfFit, Result, Season, UnusualRows
from lsrl.checks.influence import check_influence, far_rows
from lsrl.checks.leaving_out import solve_without
from lsrl.checks.outliers import distances_from, find_outliers, nearest_miss
from lsrl.checks.repeats import check_repeats
from lsrl.checks.replicates import check_lack_of_fit, find_odd_level, levels_of
from lsrl.checks.residuals import Residuals
from lsrl.checks.reversal import check_reversal
from lsrl.checks.season import check_season
from lsrl.checks.serial import check_serial
from lsrl.checks.spread import check_spread, evening_factors
from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.zones import on_local_clock
from lsrl.model.model import Model
from lsrl.model.survey import Survey

_LEAST_FREEDOM = 3
# In standard deviations. An outlier beyond this would hide any bend.
_GROSS = 10
# A bend that has been found needs only the usual 5% to stand.
_LENIENCY = 8
_MOST_ROWS_OF_A_COURSE = 200


class Examination:
    """`cases` starts as the fitted model, and takes on the terms and weights of each thing that is found."""

    def __init__(self, model: Model, survey: Survey) -> None:
        self.model, self.survey, self.terms = model, survey, model.terms
        self.plain = self.cases = cases_of(survey.rows, model.terms)
        self.outliers: Mask = np.zeros(len(self.cases), bool)
        self.odd_level: Mask = self.outliers.copy()
        self.distances: Floats = np.zeros(len(self.cases))
        self.gap = 0.0
        self._explain()

    @property
    def trusted(self) -> Mask:
        return self.survey.is_random & ~self.outliers & ~self.odd_level

    def _explain(self) -> None:
        model, survey = self.model, self.survey
        reversal, group_terms = check_reversal(self.plain, survey, model.solution)
        self.cases = self.cases.with_terms(*group_terms)
        self.season = Season(kind="season", reason="no dates")
        if survey.clock and survey.clock.is_date:
            self.season, season_terms = check_season(
                self.cases, on_local_clock(survey.dates).values, self.terms
            )
            self.cases, group_terms = self.cases.with_terms(*season_terms), group_terms + season_terms
        levels = None if group_terms else levels_of(self.cases)
        if levels is not None:
            self._find_odd_level(levels)
        self._find_outliers()
        straight = self.cases
        bend = self._find_bend()
        runs = (
            check_serial(self.cases[self.trusted], survey.times[self.trusted], None) if survey.clock else None
        )
        fan = check_spread(self.cases[self.trusted], runs.correlation or 0 if runs else 0)
        if fan.flagged:
            bend = self._allow_for_a_fan(bend, straight)
        self.bend, self.reversal, self.levels = bend, reversal, levels
        self._has_causes = (
            bend.flagged or self.season.flagged or reversal.flagged or bool(self.outliers.any())
        )
        self.fan = replace(fan, is_adjusted=self._has_causes)

    def influence(self) -> Result:
        return check_influence(self.plain, self.survey, self.model.solution, self.outliers)

    def serial(self) -> Result:
        if not self.survey.clock:
            return Result(kind="serial", reason="no time")
        if self.model.wish.cluster or self.repeats.flagged:
            return Result(kind="serial", reason="clustered")
        is_plain = not (self._has_causes or self.model.is_perfect)
        whole = Residuals.of(self.model, self.survey) if is_plain and self.survey.periods else None
        found = check_serial(self.cases[self.trusted], self.survey.times[self.trusted], whole)
        return replace(found, is_adjusted=self._has_causes or self.fan.flagged)

    @cached_property
    def repeats(self) -> Result:
        if self.model.wish.cluster:
            return Result(kind="repeats")
        found = (
            (self.survey.subjects or self.terms.categories)
            and not self.model.is_perfect
            and check_repeats(Residuals.of(self.model, self.survey))
        )
        return found or Result(kind="repeats", reason="no subjects")

    def _find_odd_level(self, levels: Ints) -> None:
        random = self.survey.is_random
        if found := find_odd_level(self.cases[random], levels[random], self.terms):
            self.odd_level, self.gap = levels == levels[random][found[0][0]], found[1]
            self.cases = self.cases.with_terms(self.odd_level.astype(float))

    def _find_outliers(self) -> None:
        if self._has_room(self.cases):
            self.outliers, self.distances = find_outliers(self.cases, self.survey.is_random, self.survey.n)
        else:
            self.outliers = np.zeros(len(self.cases), bool)

    def _has_room(self, cases: Cases) -> bool:
        return bool(self.survey.is_random.sum() - cases.terms.shape[1] >= _LEAST_FREEDOM)

    def _find_bend(self) -> Bend:
        bend = check_curvature(self.cases[self.trusted], self.terms)
        if not bend.flagged and self.outliers.sum() > 1:
            bend = self._bend_in_the_tail() or bend
        if bend.flagged and self._has_another_cause(self.cases, bend):
            return Bend(kind="curvature")
        if (
            bend.flagged
            and (end := shifted_end(self.cases[random := self.survey.is_random], self.terms, bend))
            is not None
        ):
            self.outliers = np.isin(np.arange(len(random)), np.flatnonzero(random)[end])
            self.distances = distances_from(self.cases, self.cases[self.trusted].refit())
            return Bend(kind="curvature")
        if bend.flagged:
            self.cases = self.cases.with_terms(*curve_terms(self.cases, self.terms, bend.predictor))
            self._find_outliers()
        return bend

    def _has_another_cause(self, cases: Cases, bend: Bend) -> bool:
        """A bend must not rest on a few far rows, on leaving mild outliers out, or on runs in time."""
        survey, used = (
            self.survey,
            self.trusted
            if self.outliers.sum() < 2 or check_curvature(cases[self.trusted], self.terms).flagged
            else self.survey.is_random,
        )
        views = [
            used & ~np.isin(np.arange(len(used)), rows)
            for rows, _ in far_rows(self.plain, survey, ~used & survey.is_random)
        ]
        if self.outliers.any():
            views.append(used | (survey.is_random & self.outliers & (np.abs(self.distances) < _GROSS)))
        if not all(check_curvature(cases[view], self.terms, _LENIENCY).flagged for view in views):
            return True
        return bool(survey.clock) and could_be_runs(cases[used], survey.times[used], self.terms, bend)

    def _bend_in_the_tail(self) -> Bend | None:
        """The steep end of a curve looks like a run of outliers. It is one if a curve takes them all in."""
        random = self.survey.is_random
        bend = check_curvature(self.cases[random], self.terms)
        if not bend.flagged:
            return None
        along = np.sort(self.cases.xs[:, bend.predictor or 0])
        curved = self.cases.with_terms(*curve_terms(self.cases, self.terms, bend.predictor))
        line, curve = self.cases[self.trusted].refit(), curved[random].refit()
        is_unbroken = np.diff(along).max() < np.ptp(along) / 4
        is_as_close = curve.dof > 0 and curve.error / curve.dof < 4 * line.error / max(line.dof, 1)
        return bend if is_unbroken and is_as_close else None

    def _allow_for_a_fan(self, bend: Bend, straight: Cases) -> Bend:
        """The wide end of a fan can pass for outliers, or for a bend."""
        factors = evening_factors(self.cases, np.flatnonzero(self.trusted))
        self.cases = self.cases.reweighted(factors)
        if self.outliers.any():
            before = self.outliers
            self._find_outliers()
            self.outliers &= before
        evened = check_curvature(
            straight.reweighted(factors)[self.trusted], self.terms, 4 if bend.flagged else 0.25
        )
        if (
            evened.flagged
            and not bend.flagged
            and self._has_another_cause(straight.reweighted(factors), evened)
        ):
            return bend
        return bend if evened.flagged == bend.flagged else evened

    def outlier(self) -> UnusualRows:
        if not self._has_room(self.cases):
            return UnusualRows(kind="outlier", reason="few rows")
        if not self.outliers.any():
            near = nearest_miss(self.cases) if self.survey.is_complete else None
            is_course = (
                self.terms.is_line and self.survey.n <= _MOST_ROWS_OF_A_COURSE and not self.model.is_perfect
            )
            beyond = np.zeros(0, int)
            if is_course and not self.model.weighting:
                line = self.plain.refit()
                beyond = np.flatnonzero(self.plain.residuals(line) ** 2 * line.dof > 4 * line.error)
            found = UnusualRows(kind="outlier", beyond_two=tuple(beyond.tolist()))
            return replace(found, nearest=near[0], distance=near[1]) if near else found
        survey, distances = self.survey, self.distances[self.outliers]
        count = int(self.outliers.sum())
        is_estimate = survey.overflowed and count >= int(np.count_nonzero(survey.extremeness)) * 0.99
        if is_estimate:
            count = max(count, round(self.outliers[survey.is_random].mean() * survey.n))
        return UnusualRows(
            kind="outlier",
            flagged=True,
            indices=np.flatnonzero(self.outliers),
            count=count,
            without=solve_without(
                replace(survey, overflowed=is_estimate), self.model.solution, self.outliers
            ),
            distance=float(np.abs(distances).max()),
            side=int(np.sign(distances).mean()),
            is_estimate=is_estimate,
            is_from_curve=self.bend.flagged,
        )

    def lack_of_fit(self) -> LackOfFit | None:
        if (levels := self.levels) is None or self.bend.flagged:
            return None
        if not self.odd_level.any():
            found, random = (
                check_lack_of_fit(self.cases[self.trusted], levels[self.trusted]),
                self.survey.is_random,
            )
            # The share that is quoted is the one that a level for each x gives.
            return (
                replace(found, share=check_lack_of_fit(self.plain[random], levels[random]).share)
                if found.flagged
                else found
            )
        survey, indices = self.survey, np.flatnonzero(self.odd_level)
        return LackOfFit(
            kind="lack_of_fit",
            flagged=True,
            indices=indices,
            count=round(self.odd_level[survey.is_random].mean() * survey.n),
            level=float(survey.rows.xs[0].floats()[indices[0]]),
            gap=self.gap,
            without=solve_without(replace(survey, overflowed=True), self.model.solution, self.odd_level),
        )
