"""The one record from which coefficients, tests, predictions and calibrations take their variance."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import FTest

ErrorKind = Literal["classical", "known", "robust", "clustered", "serial", "none"]
# With fewer degrees of freedom than this, clusters give an interval that says next to nothing.
LEAST_CLUSTER_DOF = 2.5
# Of a contrast's squared length. One treated group among g has 1 - 1/g, and its controls have none.
_MOST_UNSUPPORTED = 0.2


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Covariance:
    """Of the estimates in the surface's orthonormal coordinates, where the textbook's is the identity.

    A contrast is a column of such coordinates. Each has a variance, and degrees of freedom of its own.
    """

    kind: ErrorKind
    sd: float
    """The unit of the matrices: the residual sd, or the known one."""
    dof: float
    """The most that a contrast can have."""
    matrices: Floats | None = None
    """One for each model of the errors that is in the running. None for the identity."""
    shares: Floats = field(default_factory=lambda: np.ones(1))
    """How likely each of those is."""
    quartic: Floats | None = None
    """For a contrast c of length 1, this form in c ⊗ c is one over its degrees of freedom."""
    probes: Floats | None = None
    """In place of that, for a wide model: contrasts whose degrees of freedom were worked out, a row each,
    with one over them at its end. Any other takes those of the nearest."""
    hypotheses: Floats | None = None
    """Joint hypotheses whose degrees of freedom were worked out: a `signature` each, with them at its end."""
    unsupported: Floats | None = None
    """Orthonormal rows: directions that the data cannot test, since each rests on a single cluster."""

    def spread(self, contrasts: Floats) -> tuple[Floats, Floats | float]:
        """The variance of each column, in units of `sd` squared, and its degrees of freedom.

        The variance is NaN where the data cannot support a test.
        """
        lengths = np.einsum("in,in->n", contrasts, contrasts)
        if self.matrices is None:
            return lengths, self.dof
        units = contrasts / np.sqrt(np.where(lengths > 0, lengths, 1))
        each = np.array([np.einsum("in,in->n", matrix @ units, units) for matrix in self.matrices])
        if len(each) > 1:
            # The mixture is taken for a scaled inverse χ², by the mean and variance of its log. Half of that
            # variance would match it, but is far too wide in simulations: the tail is mostly the prior's.
            logs = np.log(np.maximum(each, 1e-300))
            mean = self.shares @ logs
            dofs = 1 / (1 / self.dof + self.shares @ (logs - mean) ** 2 / 5)
            return lengths * np.exp(mean + 1 / self.dof - 1 / dofs), dofs
        variances = lengths * np.maximum(each[0], 0)
        dofs = 1 / np.clip(self._inverse_dofs(units), 1 / self.dof, 1)
        if self.kind == "clustered":
            variances[dofs < LEAST_CLUSTER_DOF] = np.nan
        if self.unsupported is not None:
            variances[np.square(self.unsupported @ units).sum(axis=0) > _MOST_UNSUPPORTED] = np.nan
        return variances, dofs

    def wald_test(self, directions: Floats, estimates: Floats) -> FTest:
        """That orthonormal contrasts are all zero. Their estimates are in units of `sd`.

        With an estimated matrix, several contrasts have about Hotelling's distribution: the AHT test of
        Pustejovsky and Tipton (2018). It does not depend on how the hypothesis is written.
        """
        count = len(estimates)
        if not count or not self.dof:
            return FTest(math.nan, count, self.dof, self.kind)
        if self.matrices is None:
            return FTest(float(estimates @ estimates) / count, count, self.dof, self.kind)
        sizes, axes = np.linalg.eigh(directions.T @ np.tensordot(self.shares, self.matrices, 1) @ directions)
        variances, dofs = self.spread(directions @ axes)
        dof = self._joint_dof(directions) or float(1 / np.mean(1 / dofs))
        if count > 1 and self.kind == "clustered":  # then only the joint degrees of freedom count
            variances = sizes
        # The models of a series share one spectrum, so their matrix is not estimated entry by entry.
        left = dof if self.kind == "serial" else dof - count + 1
        is_blind = self.unsupported is not None and (
            np.linalg.norm(self.unsupported @ directions, 2) ** 2 > _MOST_UNSUPPORTED
        )
        if is_blind or left <= (1.5 if count > 1 else 0) or sizes[0] <= 1e-12 * sizes[-1]:
            return FTest(math.nan, count, max(left, 0), self.kind)
        statistic = float((np.square(estimates @ axes) / variances).sum())
        return FTest(statistic / count * left / dof, count, left, self.kind)

    def _joint_dof(self, directions: Floats) -> float | None:
        if self.hypotheses is None:
            return None
        distances = np.abs(self.hypotheses[:, :-1] - signature(directions)).max(axis=1)
        return float(self.hypotheses[distances.argmin(), -1]) if distances.min() < 1e-6 else None

    def _inverse_dofs(self, units: Floats) -> Floats:
        if self.quartic is not None:
            squares = (units[:, None] * units).reshape(-1, units.shape[1])
            return np.asarray(np.einsum("in,in->n", self.quartic @ squares, squares))
        if self.probes is not None:
            return np.asarray(self.probes[np.abs(self.probes[:, :-1] @ units).argmax(axis=0), -1])
        return np.zeros(units.shape[1])


def signature(directions: Floats) -> Floats:
    """A fixed vector's projection, which tells one span from another whatever its basis."""
    return directions @ (np.cos(np.arange(1, len(directions) + 1)) @ directions)
