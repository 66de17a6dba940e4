"""A survey's random rows as the model sees them: what the choice of errors is made from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.series import LEAST_TIMES, Runs, Series, runs_in
from lsrl.model.model import Model
from lsrl.model.survey import Survey


@dataclass(frozen=True)
class Residuals:
    model: Model
    survey: Survey
    design: Floats
    """Unweighted, in the surface's basis."""
    z: Floats
    """Orthonormal coordinates, weighted, a column for each row."""
    values: Floats
    """Weighted, in residual sds."""

    @staticmethod
    def of(model: Model, survey: Survey) -> Residuals:
        survey = survey if survey.is_complete else survey[survey.is_random]
        design, residuals = model.surface.weighted(survey.rows)
        z = model.surface.coordinates(design)
        return Residuals(model, survey, design / design[0], z, residuals / model.solution.residual_sd)

    @cached_property
    def remaining(self) -> Floats:
        """One less the leverage."""
        return np.asarray(1 - np.einsum("in,in->n", self.z, self.z))

    @cached_property
    def series(self) -> Series | None:
        """None without enough different times."""
        survey, model = self.survey, self.model
        if not survey.clock:
            return None
        if periods := survey.periods:
            sd, whiten = model.solution.residual_sd, model.surface.orthonormal.T
            z, scores = np.hsplit(periods.sums[:, 2:], 2)
            sums = np.column_stack(
                [periods.sums[:, 0], periods.sums[:, 1] / sd, z @ whiten, scores @ whiten / sd]
            )
            series = Series(periods.times, sums, periods.period)
        else:
            series = Series.of(survey.times, self.z, self.values)
        is_enough = len(series.times) >= LEAST_TIMES and series.sums[:, 0].sum() > 0.8 * survey.n
        return series if is_enough else None

    @cached_property
    def runs(self) -> Runs | None:
        solution = self.model.solution
        return runs_in(self.series, solution.residual_sd, solution.dof_residual) if self.series else None
