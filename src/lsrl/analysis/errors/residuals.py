"""A sample's random rows as the model sees them: what the choice of errors is made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats
from lsrl.model.model import Model


@dataclass(frozen=True)
class Residuals:
    model: Model
    sample: RowSample
    design: Floats
    """Unweighted, in the surface's basis."""
    z: Floats
    """Orthonormal coordinates, weighted, a column for each row."""
    values: Floats
    """Weighted, in residual sds."""

    @staticmethod
    def of(model: Model, sample: RowSample) -> Residuals:
        sample = sample.random()
        design, residuals = model.surface.weighted(sample.rows)
        z = model.surface.coordinates(design)
        return Residuals(model, sample, design / design[0], z, residuals / model.solution.residual_sd)

    @cached_property
    def remaining(self) -> Floats:
        """One less the leverage."""
        return np.asarray(1 - np.einsum("in,in->n", self.z, self.z))

    @cached_property
    def inverse(self) -> Floats:
        """Of the products of z, which is the identity where the sample has every row."""
        return np.linalg.pinv(self.z @ self.z.T, hermitian=True)
