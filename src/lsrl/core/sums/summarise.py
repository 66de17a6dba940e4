"""Rows become moments, by the cheapest arithmetic that keeps the digits."""

from __future__ import annotations

import math
from fractions import Fraction
from operator import mul

import numpy as np

from lsrl.core.column import Column, Ints
from lsrl.core.design import Design
from lsrl.core.moments import Moments, Sums, add_multiple
from lsrl.core.rows import NO_GAPS, Rows, UnusableValuesError
from lsrl.core.sums.cells import cell_sums
from lsrl.core.sums.integer import integer_sums
from lsrl.core.sums.rounded import Extremes, rounded_sums
from lsrl.core.sums.sliced import exact_origin, sliced_sums
from lsrl.core.terms import Terms

_MOST_INTEGER_ROWS = 256
_ZERO = Fraction(0)
MOST_EXACT_ROWS = 4000


def summarise(rows: Rows, terms: Terms, gaps: Ints = NO_GAPS, *, exact: bool = False) -> Moments:
    """Of the rows that are not `gaps`. Raises UnusableValuesError, so that clean data is never searched.

    What rounding costs a model with categories shows only once it is solved. Ask again with `exact` then.
    """
    if (
        len(rows) <= MOST_EXACT_ROWS
        or 4 * len(gaps) > len(rows)
        or terms.categories
        or rows.weights is not None
    ):
        rows, gaps = rows.without(gaps), NO_GAPS
    count = len(rows) - len(gaps)
    xs, cells = [rows.xs[scale.variable] for scale in terms.scales], {}
    is_small = len(rows) <= _MOST_INTEGER_ROWS and len(rows) * (terms.design.width - 2) ** 2 < 100_000
    if is_small and not terms.categories:
        sums = integer_sums(rows, terms)
        extremes = [(min(values), max(values)) for values in (x.values.tolist() for x in xs)]
    else:
        ticks = [1 if transform else column.ticks for column, transform in _summed(rows, terms)]
        is_exact = bool(terms.categories) and (exact or len(rows) <= MOST_EXACT_ROWS)
        rounded = None if is_exact else rounded_sums(rows, terms, gaps)
        sums, origins, extremes = rounded or _exact_sums(rows.without(gaps), terms)
        _restore(sums, terms.design, origins, ticks)
        cells = cell_sums(rows, terms, origins, ticks, exact=not rounded) if terms.categories else {}
    ranges = [(_ZERO, _ZERO)] * len(rows.xs)
    for scale, x, (low, high) in zip(terms.scales, xs, extremes):
        ranges[scale.variable] = x.exact(low), x.exact(high)
    for variable, kind in terms.categories:
        if kind != "factor":
            low, high = _extremes(x := rows.xs[variable])
            ranges[variable] = x.exact(low), x.exact(high)
    rounding = tuple(variable.rounding for variable in rows.variables)
    return Moments(
        n=count, sums=tuple(map(tuple, sums)), ranges=tuple(ranges), rounding=rounding, cells=cells
    )


def _summed(rows: Rows, terms: Terms) -> list[tuple[Column, str]]:
    """Each scale of the design, and y, with its transform."""
    return [
        *((rows.xs[variable], transform) for variable, transform in terms.scales),
        (rows.y, terms.response),
    ]


def _exact_sums(rows: Rows, terms: Terms) -> tuple[Sums, list[float], Extremes]:
    columns = _summed(rows, terms)
    extremes = [_extremes(column) for column, _ in columns]
    if rows.weights is not None and _extremes(rows.weights)[0] <= 0:
        raise UnusableValuesError
    origins = [0 if transform else exact_origin(*ends) for ends, (_, transform) in zip(extremes, columns)]
    return sliced_sums(rows, terms, origins), origins, extremes[:-1]


def _extremes(column: Column) -> tuple[float, float]:
    low, high = np.min(column.values).item(), np.max(column.values).item()
    if not (math.isfinite(low) and math.isfinite(high)):
        raise UnusableValuesError
    return low, high


def _restore(sums: Sums, design: Design, origins: list[float], ticks: list[int]) -> None:
    """Undo the origins and the ticks, exactly."""
    for scale, origin in enumerate(origins[:-1]):
        for to, source in design.shift_steps(scale) if origin else ():
            add_multiple(sums, to, source, Fraction(origin))
    if origins[-1]:
        add_multiple(sums, len(sums) - 1, 0, Fraction(origins[-1]))
    divisors = [1, *design.build(ticks, mul), ticks[-1]]
    if max(divisors) > 1:
        sums[:] = [[value / (a * b) for value, b in zip(row, divisors)] for row, a in zip(sums, divisors)]
