"""Each coefficient's test and interval."""

import math
from dataclasses import replace

import numpy as np

from lsrl.core.distributions import Coefficient, coefficient_test
from lsrl.core.solution import root
from lsrl.inference.directions import coefficient_directions
from lsrl.model.model import Model


def coefficient_tests(model: Model) -> list[Coefficient]:
    solution, covariance = model.solution, model.covariance
    errors, dofs = textbook_errors(model), [covariance.dof] * model.terms.parameters
    if covariance.matrices is not None:
        ratios, each = covariance.spread(coefficient_directions(solution))
        errors, dofs = (np.sqrt(ratios) * solution.std_errors).tolist(), np.asarray(each).tolist()
    tests = [coefficient_test(*figures, model.level) for figures in zip(solution.coefficients, errors, dofs)]
    if model.stated is None and not solution.total and not model.error_options.sigma:  # y never varies
        return [replace(test, t=math.nan) for test in tests]
    return tests


def textbook_errors(model: Model) -> list[float]:
    if model.stated is not None:  # a program's output gives them
        return [model.stated.get(f"{name}_error", math.nan) for name in ("intercept", "slope")]
    if sigma := model.error_options.sigma:
        return [sigma * root(entry) for entry in model.solution.inverse_diagonal]
    return model.solution.std_errors
