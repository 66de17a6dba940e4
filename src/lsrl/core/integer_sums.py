"""Exact sums of a few rows, in Python's integers."""

from __future__ import annotations

from fractions import Fraction
from operator import mul

from lsrl.core.column import Column
from lsrl.core.moments import Sums, symmetric
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.terms import Terms


def integer_sums(rows: Rows, terms: Terms) -> Sums:
    *xs, y = map(_over_one_denominator, rows.on_scale_of(terms).variables)
    columns = [([1] * len(rows), 1)]
    for values, denominator in xs:
        columns.append((values, denominator))
        for power in range(2, terms.degree + 1):
            columns.append((list(map(mul, columns[-1][0], values)), denominator**power))
    columns.append(y)
    weighted = columns
    if rows.weights is not None:
        weights, scale = _over_one_denominator(rows.weights)
        if min(weights) <= 0:
            raise UnusableValuesError
        weighted = [(list(map(mul, weights, values)), scale * denominator) for values, denominator in columns]
    return symmetric(
        [
            [Fraction(sum(map(mul, left, right)), below * under) for right, under in columns[: i + 1]]
            for i, (left, below) in enumerate(weighted)
        ]
    )


def _over_one_denominator(column: Column) -> tuple[list[int], int]:
    values = column.values.tolist()
    if column.is_integer:
        return values, column.ticks
    try:
        ratios = list(map(float.as_integer_ratio, values))
    except (ValueError, OverflowError):
        raise UnusableValuesError from None
    common = max([denominator for _, denominator in ratios])  # all are powers of two
    return [numerator * (common // denominator) for numerator, denominator in ratios], common * column.ticks
