"""How much other errors would widen the textbook's intervals."""

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance
from lsrl.core.distributions import t_critical, t_criticals
from lsrl.inference.directions import coefficient_directions, mean_direction
from lsrl.model.model import Model

LEAST_WIDENING = 1.1


def widening(model: Model, covariance: Covariance) -> tuple[float, float]:
    """The most by which an interval grows: among the slopes and differences, and among the intercept and the
    predictions at the centre and two standard deviations out."""
    directions, mean = coefficient_directions(model.solution), mean_direction(model)[:, None]
    intercept, slopes = np.hsplit(directions, [int(model.terms.intercept)])
    contrasts = np.hstack([slopes, intercept, mean, mean + 2 * slopes, mean - 2 * slopes])
    ratios = _ratios(model, covariance, contrasts)
    return float(ratios[: model.terms.count].max()), float(ratios[model.terms.count :].max())


def widening_of_slopes(model: Model, covariance: Covariance) -> float:
    """The levels of a panel's units have no say."""
    slopes = [at for at, column in enumerate(model.terms.columns) if column.monomial]
    if not slopes:
        return widening(model, covariance)[0]
    return float(_ratios(model, covariance, coefficient_directions(model.solution)[:, slopes]).max())


def _ratios(model: Model, covariance: Covariance, contrasts: Floats) -> Floats:
    variances, dofs = covariance.spread(contrasts)
    ratios = np.sqrt(variances / np.square(contrasts).sum(axis=0)) * t_criticals(0.95, dofs)
    return np.nan_to_num(ratios / t_critical(0.95, model.textbook.dof))
