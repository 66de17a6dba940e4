"""Exact sums of many rows. Each column is cut into slices of so few bits that BLAS cannot round them."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from lsrl.core.column import Column, Floats, subtract, wrapped
from lsrl.core.moments import Sums
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.sums.products import blocks, stacked_products
from lsrl.core.sums.two_doubles import Pair, multiply, two_sum
from lsrl.core.terms import Terms
from lsrl.core.threads import share

# A run of 512 products of two 21-bit slices stays under 2**53, and a block's runs under 2**63.
_BITS = 21
_BLOCK_CELLS = 1 << 17
# Enough for both doubles of a pair, with 100 bits to spare for small values beside large ones.
MOST_SLICES = 10


def sliced_sums(rows: Rows, terms: Terms, origins: list[float]) -> Sums:
    """The lower triangle of sums about `origins`, which must be subtracted without rounding."""
    slices = blocks(len(rows), max(_BLOCK_CELLS // terms.design.width, 4096))
    parts: list[Sums] = []

    def work(indices: Iterator[int]) -> None:
        total: Sums = []
        for index in indices:
            sums = _block_sums(rows[slices[index]].on_scale_of(terms), terms, origins)
            total = _add([total, sums]) if total else sums
        if total:
            parts.append(total)

    share(work, len(slices), threaded=len(rows) > 20_000)
    return _add(parts)


def exact_origin(low: float, high: float) -> float:
    """A value's difference from another within a factor of two is exact (Sterbenz)."""
    return low if 0 < low <= high <= 2 * low or 2 * high <= low <= high < 0 else 0


def _add(parts: list[Sums]) -> Sums:
    return [[sum(cells[1:], cells[0]) for cells in zip(*rows)] for rows in zip(*parts)]


def _block_sums(rows: Rows, terms: Terms, origins: list[float]) -> Sums:
    *xs, y = (below_one(variable, origin) for variable, origin in zip(rows.variables, origins))
    powers = terms.design.build(xs, scaled_product)
    columns: list[tuple[Pair, int]] = [((np.ones(len(rows)), None), 0), *powers, y]
    if (weights := rows.weight_values) is not None:
        root, root_exponent = below_one(Column(np.sqrt(weights)), 0)
        columns = [(multiply(pair, root), exponent + root_exponent) for pair, exponent in columns]

    buffer = np.empty((MOST_SLICES * len(columns), len(rows)))
    exponents: list[int] = []
    starts = []
    for pair, exponent in columns:
        starts.append(len(exponents))
        exponents += cut(pair, exponent, buffer[len(exponents) :])
    products = stacked_products(buffer[: len(exponents)]).astype(np.int64).sum(axis=2)

    least = min(exponents)
    shifts = (np.array(exponents) - least).astype(object)
    by_column = np.add.reduceat(products.astype(object) << shifts, starts, axis=1)
    whole = np.add.reduceat(by_column << shifts[:, None], starts, axis=0).tolist()
    unit = Fraction(2) ** (2 * least)
    return [[unit * value for value in row[: i + 1]] for i, row in enumerate(whole)]


def scaled_product(a: tuple[Pair, int], b: tuple[Pair, int]) -> tuple[Pair, int]:
    """Of two pairs, each times a power of two."""
    return multiply(a[0], b[0]), a[1] + b[1]


def below_one(column: Column, origin: float) -> tuple[Pair, int]:
    """The values less their origin, as a pair times a power of two, so that products cannot overflow."""
    high, low = subtract(column.values, origin, np.empty(len(column))), None
    largest = _largest(high)
    if not math.isfinite(largest):
        raise UnusableValuesError
    if column.is_integer and largest > 2**53:
        whole = column.values.astype(np.int64) - wrapped(origin)
        last_bits = whole & 0x7FF
        high, low = two_sum((whole - last_bits).astype(np.float64), last_bits.astype(np.float64))
    exponent = math.frexp(largest)[1]
    for part in (high,) if low is None else (high, low):
        _scale(part, -exponent)
    return (high, low), exponent


def cut(pair: Pair, exponent: int, out: Floats) -> list[int]:
    """Write integer slices to the rows of `out`, and give the power of two that each stands for."""
    rest, low = pair[0].copy(), None if pair[1] is None else pair[1].copy()
    exponents: list[int] = []
    while len(exponents) < MOST_SLICES and ((largest := _largest(rest)) or not exponents):
        step = _BITS - math.frexp(largest)[1]
        exponent -= step
        _scale(rest, step)
        rest -= np.rint(rest, out=out[len(exponents)])
        exponents.append(exponent)
        if low is not None:
            _scale(low, step)
            rest, low = two_sum(rest, low)
    return exponents


def _largest(values: Floats) -> float:
    return float(max(values.max(), -values.min()))


def _scale(values: Floats, exponent: int) -> None:
    if abs(exponent) < 1000:
        values *= 2.0**exponent  # far quicker than ldexp
    else:
        np.ldexp(values, exponent, out=values)
