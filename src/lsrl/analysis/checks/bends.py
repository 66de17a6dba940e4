"""Tells a bend from what can pass for one: far rows, outliers, a fan, or runs in time."""

from dataclasses import dataclass, replace

import numpy as np

from lsrl.analysis.checks.adjusted import Adjusted
from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.curvature import check_curvature, could_be_runs, curve_terms, shifted_end
from lsrl.analysis.checks.finding import Bend
from lsrl.analysis.checks.influence import far_rows
from lsrl.analysis.checks.outliers import distances_from
from lsrl.analysis.checks.spread import evening_factors
from lsrl.analysis.row_sample import RowSample
from lsrl.core.terms import Terms

# In standard deviations. An outlier beyond this would hide any bend.
_GROSS = 10
# A bend that has been found needs only the usual 5% to stand.
_LENIENCY = 8


@dataclass(frozen=True, slots=True)
class BendSearch:
    plain: Cases
    sample: RowSample
    terms: Terms
    may_be_runs: bool

    def find(self, adjusted: Adjusted) -> tuple[Bend, Adjusted]:
        cases, random = adjusted.cases, adjusted.is_random
        bend = check_curvature(cases[adjusted.trusted], self.terms)
        if not bend.flagged and adjusted.outliers.sum() > 1:
            bend = self._bend_in_the_tail(adjusted) or bend
        if not bend.flagged:
            return bend, adjusted
        if self._has_another_cause(adjusted, bend):
            return Bend(kind="curvature"), adjusted
        end = shifted_end(cases[random], self.terms, bend)
        if end is not None:
            adjusted = replace(
                adjusted, outliers=np.isin(np.arange(len(random)), np.flatnonzero(random)[end])
            )
            distances = distances_from(cases, cases[adjusted.trusted].refit())
            return Bend(kind="curvature"), replace(adjusted, distances=distances)
        curved = adjusted.with_terms(curve_terms(cases, self.terms, bend.predictor))
        return bend, curved.with_outliers(self.sample.n)

    def under_a_fan(self, bend: Bend, adjusted: Adjusted, straight: Cases) -> tuple[Bend, Adjusted]:
        """The wide end of a fan can pass for outliers, or for a bend."""
        factors = evening_factors(adjusted.cases, np.flatnonzero(adjusted.trusted))
        evened = replace(adjusted, cases=adjusted.cases.reweighted(factors))
        if adjusted.outliers.any():
            evened = evened.with_outliers(self.sample.n)
            evened = replace(evened, outliers=evened.outliers & adjusted.outliers)
        straight = straight.reweighted(factors)
        now = check_curvature(straight[evened.trusted], self.terms, 4 if bend.flagged else 0.25)
        if now.flagged == bend.flagged:
            return bend, evened
        if now.flagged and self._has_another_cause(replace(evened, cases=straight), now):
            return bend, evened
        return now, evened

    def _has_another_cause(self, adjusted: Adjusted, bend: Bend) -> bool:
        """A bend must not rest on a few far rows, on leaving mild outliers out, or on runs in time."""
        cases, random, outliers, used = (
            adjusted.cases,
            adjusted.is_random,
            adjusted.outliers,
            adjusted.trusted,
        )
        if outliers.sum() > 1 and not check_curvature(cases[used], self.terms).flagged:
            used = random
        views = [
            used & ~np.isin(np.arange(len(used)), rows)
            for rows, _ in far_rows(self.plain, self.sample, ~used & random)
        ]
        if outliers.any():
            views.append(used | (random & outliers & (np.abs(adjusted.distances) < _GROSS)))
        if not all(check_curvature(cases[view], self.terms, _LENIENCY).flagged for view in views):
            return True
        return self.may_be_runs and could_be_runs(cases[used], self.sample.times[used], self.terms, bend)

    def _bend_in_the_tail(self, adjusted: Adjusted) -> Bend | None:
        """The steep end of a curve looks like a run of outliers. It is one if a curve takes them all in."""
        cases, random = adjusted.cases, adjusted.is_random
        bend = check_curvature(cases[random], self.terms)
        if not bend.flagged:
            return None
        along = np.sort(cases.xs[:, bend.predictor or 0])
        curved = cases.with_terms(*curve_terms(cases, self.terms, bend.predictor))
        line, curve = cases[adjusted.trusted].refit(), curved[random].refit()
        is_unbroken = np.diff(along).max() < np.ptp(along) / 4
        is_as_close = curve.dof > 0 and curve.error / curve.dof < 4 * line.error / max(line.dof, 1)
        return bend if is_unbroken and is_as_close else None
