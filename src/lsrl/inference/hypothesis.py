"""The test of one coefficient against a value, to either side or to one."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from lsrl.advice import option
from lsrl.core.distributions import Coefficient, t_tail
from lsrl.exceptions import DataError, UsageError
from lsrl.inference.coefficients import coefficient_tests
from lsrl.model.model import Model

Alternative = Literal["two-sided", "greater", "less"]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    position: int
    coefficient: Coefficient
    null: float
    alternative: Alternative
    t: float
    p_value: float
    alpha: float


def hypothesis_about(model: Model, position: int, null: float, alternative: Alternative) -> Hypothesis:
    if alternative not in get_args(Alternative):
        raise UsageError(f"alternative must be {', '.join(get_args(Alternative))}, not {alternative!r}.")
    if not isinstance(null, Real) or not math.isfinite(null):
        raise UsageError(f"null must be a finite number, not {null!r}.")
    coefficient = coefficient_tests(model)[position]
    if math.isnan(coefficient.std_error) and model.covariance.matrices is not None:
        raise DataError(
            t"The errors of this fit cannot support that test. For the textbook's, which may mislead, use "
            t"{option('errors', 'classical')}."
        )
    if not (coefficient.std_error > 0 and coefficient.df > 0) or (
        model.is_perfect and not model.error_options.sigma
    ):
        raise DataError("A test needs a standard error above zero, and n, with more rows than coefficients.")
    t = (coefficient.estimate - null) / coefficient.std_error
    p = t_tail(t, coefficient.df)
    if alternative != "two-sided":
        p = p / 2 if (t > 0) == (alternative == "greater") else 1 - p / 2
    return Hypothesis(position, coefficient, float(null), alternative, t, p, round(1 - model.level, 12))
