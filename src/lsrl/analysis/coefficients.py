"""Each coefficient's test and interval."""

from __future__ import annotations

import math
from dataclasses import replace

from lsrl.core.inference import Coefficient, coefficient_test
from lsrl.fitting.model import Model


def coefficient_tests(model: Model) -> list[Coefficient]:
    solution, stated = model.solution, model.stated
    errors, freedom = solution.std_errors, solution.degrees_of_freedom
    if stated is not None:  # a program's output gives the errors, and n their degrees of freedom
        errors = [stated.get(f"{name}_error", math.nan) for name in ("intercept", "slope")]
        freedom = max((model.n or 0) - 2, 0)
    tests = [coefficient_test(*pair, freedom, model.level) for pair in zip(solution.coefficients, errors)]
    if stated is None and not solution.total:  # y never varies, so there is nothing to test
        return [replace(test, t=math.nan, p_value=math.nan) for test in tests]
    return tests
