"""Whether groups' slopes differ, by the errors that each group was found to need."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from lsrl.core.distributions import FTest
from lsrl.inference.coefficients import coefficient_tests
from lsrl.model.model import Model


def welch_test(models: Sequence[Model]) -> FTest | None:
    """Of one slope each. None where the textbook's test holds, or where some group has no error."""
    if len(models) < 2 or all(each.covariance.kind == "classical" for each in models):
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
