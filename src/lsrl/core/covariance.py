"""The one record from which coefficients, predictions and calibrations take their variance."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import FTest


@dataclass(frozen=True, slots=True)
class Covariance:
    """Of the estimates in orthonormal coordinates, in residual variances. The textbook's is the identity."""

    kind: Literal["classical"]
    matrix: Floats
    dof: float

    def variances(self, contrasts: Floats) -> Floats:
        """One for each column."""
        return np.asarray(np.einsum("in,in->n", self.matrix @ contrasts, contrasts))

    def wald_test(self, directions: Floats, estimates: Floats) -> FTest:
        """That orthonormal contrasts are all zero. Their estimates are in residual standard deviations."""
        if not (count := len(estimates)) or not self.dof:
            return FTest(math.nan, count, self.dof)
        with np.errstate(invalid="ignore"):
            return FTest(
                float(estimates @ np.linalg.solve(directions.T @ self.matrix @ directions, estimates))
                / count,
                count,
                self.dof,
            )
