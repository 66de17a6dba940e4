"""Exact sums of a few rows, in Python's integers."""

from fractions import Fraction
from operator import lshift, mul

import numpy as np

from lsrl.core.column import Column
from lsrl.core.moments import Sums, symmetric
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.terms import Terms

_MANTISSA_BITS = 53


def integer_sums(rows: Rows, terms: Terms) -> Sums:
    *xs, y = map(_over_one_denominator, rows.on_scale_of(terms).variables)
    powers = terms.design.build(xs, lambda a, b: (list(map(mul, a[0], b[0])), a[1] * b[1]))
    columns = [([1] * len(rows), 1), *powers, y]
    weighted = columns
    if rows.weights is not None:
        weights, scale = _over_one_denominator(rows.weights)
        if min(weights) <= 0:
            raise UnusableValuesError
        weighted = [(list(map(mul, weights, values)), scale * denominator) for values, denominator in columns]
    lower = []
    for i, (left, below) in enumerate(weighted):
        products = [
            Fraction(sum(map(mul, left, right)), below * under) for right, under in columns[1 : i + 1]
        ]
        lower.append([Fraction(sum(left), below), *products])
    return symmetric(lower)


def _over_one_denominator(column: Column) -> tuple[list[int], int]:
    if column.is_integer:
        return column.values.tolist(), column.ticks
    if np.count_nonzero(np.isfinite(column.values)) < len(column):
        raise UnusableValuesError
    mantissas, exponents = np.frexp(np.asarray(column.values, np.float64))
    lowest = min(_MANTISSA_BITS, *exponents.tolist())
    whole = (mantissas * 2.0**_MANTISSA_BITS).astype(np.int64).tolist()
    return list(map(lshift, whole, (exponents - lowest).tolist())), column.ticks << (_MANTISSA_BITS - lowest)
