"""The one record from which coefficients, tests, predictions and calibrations take their variance."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import FTest

ErrorKind = Literal["classical", "known", "robust", "clustered", "serial"]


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

    def spread(self, contrasts: Floats) -> tuple[Floats, Floats | float]:
        """The variance of each column, in units of `sd` squared, and its degrees of freedom."""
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
        return lengths * np.maximum(each[0], 0), 1 / np.clip(self._inverse_dofs(units), 1 / self.dof, 1)

    def wald_test(self, directions: Floats, estimates: Floats) -> FTest:
        """That orthonormal contrasts are all zero. Their estimates are in units of `sd`.

        With an estimated matrix, several contrasts have Hotelling's distribution rather than Fisher's.
        """
        if not (count := len(estimates)) or not self.dof:
            return FTest(math.nan, count, self.dof)
        if self.matrices is None:
            return FTest(float(estimates @ estimates) / count, count, self.dof)
        turn = mixing(count)
        directions, estimates = directions @ turn, estimates @ turn
        variances, dofs = self.spread(directions)
        matrix = directions.T @ np.tensordot(self.shares, self.matrices, 1) @ directions
        dof = float(1 / np.mean(1 / dofs))
        with np.errstate(all="ignore"):
            scaled = estimates * np.sqrt(np.diagonal(matrix) / variances)
        # The models of a series share one spectrum, so their matrix is not estimated entry by entry.
        left = dof if self.kind == "serial" else dof - count + 1
        if (
            left <= (1.5 if count > 1 else 0)
            or not np.isfinite(scaled).all()
            or np.linalg.matrix_rank(matrix) < count
        ):
            return FTest(math.nan, count, max(left, 0))
        return FTest(float(scaled @ np.linalg.solve(matrix, scaled)) / count * left / dof, count, left)

    def _inverse_dofs(self, units: Floats) -> Floats:
        if self.quartic is not None:
            squares = (units[:, None] * units).reshape(-1, units.shape[1])
            return np.asarray(np.einsum("in,in->n", self.quartic @ squares, squares))
        if self.probes is not None:
            return np.asarray(self.probes[np.abs(self.probes[:, :-1] @ units).argmax(axis=0), -1])
        return np.zeros(units.shape[1])


def mixing(count: int) -> Floats:
    """An orthogonal matrix that spreads each direction over all the others: Hartley's."""
    angles = np.outer(np.arange(count), np.arange(count)) * (2 * np.pi / count)
    return np.asarray((np.cos(angles) + np.sin(angles)) / math.sqrt(count))
