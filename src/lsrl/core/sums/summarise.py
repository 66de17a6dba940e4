"""Rows become moments, by the cheapest arithmetic that keeps the digits."""

import math
from fractions import Fraction
from operator import mul

import numpy as np

from lsrl.core.column import Column, Mask
from lsrl.core.design import Design
from lsrl.core.moments import Moments, Sums, add_multiple, symmetric
from lsrl.core.rows import Holes, Rows, UnusableValuesError
from lsrl.core.sums.blockwise import Extremes, Products, sources
from lsrl.core.sums.cells import cell_sums
from lsrl.core.sums.integer import integer_sums
from lsrl.core.sums.rounded import rounded_sums
from lsrl.core.sums.shifted import Shift
from lsrl.core.sums.sliced import exact_origin, sliced_sums
from lsrl.core.terms import Terms

_MOST_INTEGER_ROWS = 256
_ZERO = Fraction(0)
MOST_EXACT_ROWS = 4000


def summarise(
    rows: Rows, terms: Terms, gaps: Mask | None = None, *, exact: bool = False, holes: Holes | None = None
) -> Moments:
    """Of the rows that are not `gaps`. Raises UnusableValuesError, so that clean data is never searched.

    Given a list of `holes`, it may step over rows with a NaN instead, and add them to that list.
    What rounding costs a model with categories shows only once it is solved. Ask again with `exact` then.
    """
    count = len(rows) - (0 if gaps is None else int(np.count_nonzero(gaps)))
    may_step = len(rows) > MOST_EXACT_ROWS and 3 * count > 2 * len(rows) and not terms.categories
    if not may_step:
        rows, gaps = rows.without(gaps), None
    xs, cells = [rows.xs[scale.variable] for scale in terms.scales], {}
    is_small = count <= _MOST_INTEGER_ROWS and count * (terms.design.width - 2) ** 2 < 100_000
    if is_small and not terms.categories:
        sums = integer_sums(rows, terms)
        extremes = [(min(values), max(values)) for values in (x.values.tolist() for x in xs)]
    else:
        ticks = [1 if transform else column.ticks for column, transform in _summed(rows, terms)]
        is_exact = bool(terms.categories) and (exact or count <= MOST_EXACT_ROWS)
        rounded = (
            None if is_exact else rounded_sums(rows, terms, gaps, skips_nan=may_step and holes is not None)
        )
        (products, extremes, found), shift = rounded or _exact_sums(rows.without(gaps), terms)
        sums = _restored(products, terms.design, shift, ticks)
        cells = cell_sums(rows, terms, shift.origins, ticks, exact=not rounded) if terms.categories else {}
        if holes is not None:
            holes += found
            count -= sum(len(each) for _, each in found)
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
    return list(zip(sources(rows, terms), terms.transforms))


def _exact_sums(rows: Rows, terms: Terms) -> tuple[tuple[Sums, Extremes, Holes], Shift]:
    columns = _summed(rows, terms)
    extremes = [_extremes(column) for column, _ in columns]
    if rows.weights is not None and _extremes(rows.weights)[0] <= 0:
        raise UnusableValuesError
    origins = [0 if transform else exact_origin(*ends) for ends, (_, transform) in zip(extremes, columns)]
    return (sliced_sums(rows, terms, origins), extremes[:-1], []), Shift(origins)


def _extremes(column: Column) -> tuple[float, float]:
    low, high = np.min(column.values).item(), np.max(column.values).item()
    if not (math.isfinite(low) and math.isfinite(high)):
        raise UnusableValuesError
    return low, high


def _restored(products: Products | Sums, design: Design, shift: Shift, ticks: list[int]) -> Sums:
    """Undo the shift and the ticks, exactly.

    It is done in integers, with a divisor for each column, since a fraction is reduced at every step.
    """
    y = len(products) - 1
    steps = [(y, term, slope) for term, slope in enumerate(shift.trend or (), start=1)]
    for scale, origin in enumerate(shift.origins[:-1]):
        steps += [(to, source, origin) for to, source in design.shift_steps(scale)] if origin else []
    steps += [(y, 0, shift.origins[-1])] if shift.origins[-1] else []

    if not steps and max(ticks) == 1:
        return symmetric([list(map(Fraction, row)) for row in products])
    ratios = [[value.as_integer_ratio() for value in row] for row in products]
    common = max(below for row in ratios for _, below in row)  # they are all powers of two
    sums = symmetric([[above * (common // below) for above, below in row] for row in ratios])
    divisors = [1] * len(sums)
    for to, source, factor in steps:
        above, below = factor.as_integer_ratio()
        below *= divisors[source]
        if below > divisors[to]:
            add_multiple(sums, to, to, below // divisors[to] - 1)
            divisors[to] = below
        add_multiple(sums, to, source, above * (divisors[to] // below))
    divisors = list(map(mul, divisors, [1, *design.build(ticks, mul), ticks[-1]]))
    return symmetric(
        [
            [Fraction(value, common * a * b) for value, b in zip(row[: i + 1], divisors)]
            for i, (row, a) in enumerate(zip(sums, divisors))
        ]
    )
