"""Whether groups' slopes differ, by the errors that each group was found to need."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from lsrl.core.distributions import FTest, chance_of_one_variance
from lsrl.inference.coefficients import coefficient_tests
from lsrl.model.groups.groups import PLAINLY, Groups
from lsrl.model.model import Model

_UNEVEN_RISK = 0.01


Basis = Literal["sound", "largest", "doubtful"]
"""The test suits the errors; it does, but is of the largest groups alone; or it assumes what is not so."""


def test_of_slopes(groups: Groups, examined: Sequence[Model]) -> tuple[FTest | None, Basis]:
    """Where only some groups were examined, a difference among those is one among all."""
    is_named = bool(groups.overall and groups.overall.error_options.is_named)
    if not groups.slopes_differ or (not is_named and _suits_the_textbook(examined)):
        return groups.slopes_differ, "sound"
    own = _welch_test(examined) if len(groups.terms.terms) == 1 else None
    if own and len(examined) == (groups.status == "ok").sum():
        return own, "sound"
    return (own, "largest") if own and own.p_value < PLAINLY else (groups.slopes_differ, "doubtful")


def _suits_the_textbook(models: Sequence[Model]) -> bool:
    """Its test pools the scatter, so the groups must also share one spread."""
    if any(each.covariance.kind != "classical" for each in models):
        return False
    known = [(each.residual_sd, each.solution.dof_residual) for each in models if each.residual_sd > 0]
    if len(known) < 2 or models[0].error_options.method == "classical":
        return True
    sds, dofs = np.array(known).T
    return chance_of_one_variance((sds / sds.max()) ** 2, dofs) >= _UNEVEN_RISK


def _welch_test(models: Sequence[Model]) -> FTest | None:
    """Of one slope each. None where some group has no error."""
    if len(models) < 2:
        return None
    slopes, errors, dofs = np.array(
        [(t.estimate, t.std_error, t.df) for t in (coefficient_tests(each)[-1] for each in models)]
    ).T
    if not (errors > 0).all():
        return None
    weights, count = (errors.min() / errors) ** 2, len(models)
    between = float((((slopes - np.average(slopes, weights=weights)) / errors) ** 2).sum()) / (count - 1)
    doubt = float(((1 - weights / weights.sum()) ** 2 / dofs).sum()) / (count**2 - 1)
    return FTest(between / (1 + 2 * (count - 2) * doubt), count - 1, 1 / (3 * doubt) if doubt else np.inf)
