"""Whether known uncertainties explain the scatter."""

from lsrl.analysis.checks.finding import ChiSquared
from lsrl.core.distributions import chi_squared_tail
from lsrl.model.model import Model

_RISK = 0.005
# Of the scatter to the stated uncertainties, either way.
_LEAST_RATIO = 1.15


def check_chi_squared(model: Model) -> ChiSquared:
    """It needs only the sums."""
    if not (dof := model.solution.dof_residual):
        return ChiSquared(kind="chi_squared", reason="few rows")
    ratio = model.solution.residual_sd / (model.error_options.sigma or 1)
    p = chi_squared_tail(dof * ratio**2, dof)
    is_off = (p < 2 * _RISK and ratio > _LEAST_RATIO) or (1 - p < _RISK and ratio < 1 / _LEAST_RATIO)
    return ChiSquared(kind="chi_squared", flagged=is_off, value=dof * ratio**2, dof=dof, p_value=p)
