"""Rows become moments, by the cheapest arithmetic that keeps the digits."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from lsrl.core.column import Column
from lsrl.core.integer_sums import integer_sums
from lsrl.core.moments import Moments, Sums, add_multiple
from lsrl.core.rounded_sums import Extremes, rounded_sums
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.sliced_sums import exact_origin, sliced_sums
from lsrl.core.terms import Terms

_MOST_INTEGER_ROWS = 256


def summarise(rows: Rows, terms: Terms) -> Moments:
    """The moments of one or more rows. Raises UnusableValuesError, so that clean data is never searched."""
    if len(rows) <= _MOST_INTEGER_ROWS and len(rows) * terms.count**2 < 100_000:
        sums = integer_sums(rows, terms)
        extremes = [(min(values), max(values)) for values in (x.values.tolist() for x in rows.xs)]
    else:
        sums, origins, extremes = rounded_sums(rows, terms) or _exact_sums(rows, terms)
        _restore(sums, rows, terms, origins)
    return Moments(
        n=len(rows),
        sums=tuple(map(tuple, sums)),
        ranges=tuple((x.exact(low), x.exact(high)) for x, (low, high) in zip(rows.xs, extremes)),
        rounding=tuple(variable.rounding for variable in rows.variables),
    )


def _exact_sums(rows: Rows, terms: Terms) -> tuple[Sums, list[float], Extremes]:
    extremes = [_extremes(variable) for variable in rows.variables]
    if rows.weights is not None and _extremes(rows.weights)[0] <= 0:
        raise UnusableValuesError
    origins = [0 if logged else exact_origin(*ends) for ends, logged in zip(extremes, _logged(terms))]
    return sliced_sums(rows, terms, origins), origins, extremes[:-1]


def _extremes(column: Column) -> tuple[float, float]:
    low, high = np.min(column.values).item(), np.max(column.values).item()
    if not (math.isfinite(low) and math.isfinite(high)):
        raise UnusableValuesError
    return low, high


def _logged(terms: Terms) -> list[bool]:
    return [terms.log_x] * terms.predictors + [terms.log_y]


def _restore(sums: Sums, rows: Rows, terms: Terms, origins: list[float]) -> None:
    """Undo the origins and the ticks, exactly."""
    for predictor, origin in enumerate(origins[:-1]):
        for to, source in terms.shift_steps(predictor) if origin else ():
            add_multiple(sums, to, source, Fraction(origin))
    if origins[-1]:
        add_multiple(sums, len(sums) - 1, 0, Fraction(origins[-1]))
    *x_ticks, y_ticks = (1 if logged else v.ticks for v, logged in zip(rows.variables, _logged(terms)))
    divisors = [1, *(ticks**power for ticks in x_ticks for power in range(1, terms.degree + 1)), y_ticks]
    if max(divisors) > 1:
        sums[:] = [[value / (a * b) for value, b in zip(row, divisors)] for row, a in zip(sums, divisors)]
