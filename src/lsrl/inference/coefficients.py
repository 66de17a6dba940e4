"""Each coefficient's test and interval."""

from __future__ import annotations

import math
from dataclasses import replace

from lsrl.core.distributions import Coefficient, coefficient_test
from lsrl.model.model import Model


def coefficient_tests(model: Model) -> list[Coefficient]:
    solution, stated = model.solution, model.stated
    errors, dof = solution.std_errors, model.covariance.dof
    if stated is not None:  # a program's output gives the errors
        errors = [stated.get(f"{name}_error", math.nan) for name in ("intercept", "slope")]
    tests = [coefficient_test(*pair, dof, model.level) for pair in zip(solution.coefficients, errors)]
    if stated is None and not solution.total:  # y never varies, so there is nothing to test
        return [replace(test, t=math.nan, p_value=math.nan) for test in tests]
    return tests
