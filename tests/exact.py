"""Least squares in rational arithmetic, written apart from lsrl, for expected values."""

import math
from fractions import Fraction


def exact_fit(columns, y, weights=None):
    """The coefficients, intercept first, and the residual sd, by Gauss-Jordan on the normal equations."""
    values = [[1] * len(y), *columns, y]
    ratios = [[Fraction(value) for value in column] for column in values]
    scales = [math.lcm(*{value.denominator for value in column}) for column in ratios]
    whole = [
        [value.numerator * (scale // value.denominator) for value in column]
        for column, scale in zip(ratios, scales)
    ]
    weighted = (
        whole
        if weights is None
        else [[Fraction(w) * value for w, value in zip(weights, column)] for column in whole]
    )
    sums = [
        [Fraction(sum(a * b for a, b in zip(left, right))) / (p * q) for right, q in zip(whole, scales)]
        for left, p in zip(weighted, scales)
    ]
    for at in range(len(sums) - 1):
        sums[at] = [value / sums[at][at] for value in sums[at]]
        for other in set(range(len(sums))) - {at}:
            sums[other] = [a - sums[other][at] * b for a, b in zip(sums[other], sums[at])]
    freedom = len(y) - len(columns) - 1
    return [float(row[-1]) for row in sums[:-1]], math.sqrt(sums[-1][-1] / freedom) if freedom else math.nan


def digits(value, truth):
    error = abs(value - truth) / (abs(truth) or 1)
    return -math.log10(error) if error else 16
