"""The errors of a merged fit from those of its parts, where the rows are not all at hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsrl.core.distributions import chance_of_one_variance
from lsrl.inference.directions import coefficient_directions, mean_direction
from lsrl.model.errors import Errors
from lsrl.model.leverage import change_of_coordinates
from lsrl.model.model import Model

_UNEVEN_RISK = 0.01
_MERGEABLE = {"classical", "known", "robust"}


def errors_from_parts(merged: Model, parts: Sequence[Model]) -> Errors:
    """The estimate is a weighted sum of the parts' estimates, so independent parts give its covariance.

    Whether a cluster or a run goes on from one part into another cannot be known, so those leave no errors.
    """
    kinds = {part.covariance.kind for part in parts}
    if kinds - _MERGEABLE:
        lost = next(part.errors for part in parts if part.covariance.kind not in _MERGEABLE)
        assert lost is not None
        identity = np.eye(merged.terms.parameters)
        nothing = replace(merged.textbook, kind="none", matrices=identity[None], unsupported=identity)
        return Errors(nothing, "merged", lost.time, lost.clusters)
    if "robust" not in kinds and _share_one_spread(parts):
        are_tested = all(part.errors and part.errors.basis in ("clean", "asked") for part in parts)
        return Errors(merged.textbook, "merged" if are_tested else "no rows")
    directions = np.column_stack([coefficient_directions(merged.solution), mean_direction(merged)])
    meat = np.zeros((len(directions),) * 2)
    variances, doubts = np.zeros((2, directions.shape[1]))
    for part in parts:
        change, covariance = change_of_coordinates(merged, part), part.covariance
        if covariance.matrices is None and covariance.dof < 2:
            covariance = merged.textbook
        scale = (covariance.sd / merged.residual_sd) ** 2
        own = np.eye(change.shape[1]) if covariance.matrices is None else covariance.matrices[0]
        meat += change @ own @ change.T * scale
        each, dofs = covariance.spread(change.T @ directions)
        variances, doubts = variances + each * scale, doubts + (each * scale) ** 2 / dofs
    # Satterthwaite's rule, for a sum of independent variances.
    probes = np.column_stack([directions.T, doubts / np.maximum(np.square(variances), 1e-300)])
    return Errors(replace(merged.textbook, kind="robust", matrices=meat[None], probes=probes), "merged")


def _share_one_spread(parts: Sequence[Model]) -> bool:
    known = [(part.residual_sd, part.solution.dof_residual) for part in parts if part.residual_sd > 0]
    if len(known) < 2 or not all(part.moments.ranges for part in parts):
        return True
    sds, dofs = np.array(known).T
    return chance_of_one_variance((sds / sds.max()) ** 2, dofs) >= _UNEVEN_RISK
