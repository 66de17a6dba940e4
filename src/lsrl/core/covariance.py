"""The one record from which coefficients, predictions and calibrations take their variance."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lsrl.core.column import Floats


@dataclass(frozen=True, slots=True)
class Covariance:
    """Of the estimates in orthonormal coordinates, in residual variances. The textbook's is the identity."""

    kind: Literal["classical"]
    matrix: Floats
    dof: float

    def variances(self, contrasts: Floats) -> Floats:
        """One for each column."""
        return np.asarray(np.einsum("in,in->n", self.matrix @ contrasts, contrasts))
