"""The sums in each cell of the categories. No column of zeros and ones is ever built."""

import math
from collections.abc import Iterator
from fractions import Fraction
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, subtract
from lsrl.core.design import Design
from lsrl.core.moments import CellSums, Range
from lsrl.core.rows import Rows, categories_of
from lsrl.core.sums.sliced import MOST_SLICES, below_one, cut, scaled_product
from lsrl.core.terms import Cell, Terms
from lsrl.core.threads import share

MOST_CELLS = 400
_BLOCK_ROWS = 1 << 15


class TooManyLevelsError(Exception):
    def __init__(self, variables: list[int], cells: int, rows: int) -> None:
        super().__init__(variables, cells, rows)
        self.variables, self.cells, self.rows = variables, cells, rows


def cell_sums(
    rows: Rows, terms: Terms, origins: list[float], ticks: list[int], *, exact: bool
) -> dict[Cell, CellSums]:
    """The sums are taken about `origins`, and then moved back exactly."""
    categories = list(map(_compact, categories_of(rows.xs, terms)))
    for crossed in map(terms.categories_in, terms.terms):
        if (count := math.prod(len(categories[at].levels or ()) for at in crossed)) > MOST_CELLS:
            raise TooManyLevelsError([terms.categories[at].variable for at in crossed], count, len(rows))
    cells, scaled = {}, rows.on_scale_of(terms)
    for crossed, design in terms.groupings.items():
        levels = [categories[at].levels or () for at in crossed]
        shape, codes = tuple(map(len, levels)), [categories[at].values for at in crossed]
        flat = codes[0] if len(codes) == 1 else np.asarray(np.ravel_multi_index(codes, shape))
        totals = (_exact if exact else _rounded)(scaled, design, origins, flat, math.prod(shape))
        filled = np.flatnonzero(totals[0])
        sums = _restored(totals[:, filled], design, origins, ticks)
        ranges = {at: _ranges(rows.xs[at], flat, filled) for at in terms.own_slopes.get(crossed, ())}
        for index, place in enumerate(np.column_stack(np.unravel_index(filled, shape)).tolist()):
            cell = tuple((at, names[code]) for at, names, code in zip(crossed, levels, place))
            cells[cell] = CellSums(
                tuple(row[index] for row in sums), {at: each[index] for at, each in ranges.items()}
            )
    return cells


def _compact(category: Column) -> Column:
    """Without the levels of rows that were left out, where those might be many."""
    levels = category.levels or ()
    if len(levels) <= 200:
        return category
    present = np.flatnonzero(np.bincount(category.values))
    return Column(np.searchsorted(present, category.values), levels=tuple(levels[at] for at in present))


def _rounded(rows: Rows, design: Design, origins: list[float], codes: Ints, count: int) -> Floats:
    parts = []

    def work(blocks: Iterator[int]) -> None:
        room, totals = np.empty((len(origins), _BLOCK_ROWS)), np.zeros((len(design.monomials), count))
        for block in blocks:
            piece = slice(block * _BLOCK_ROWS, (block + 1) * _BLOCK_ROWS)
            part, at = rows[piece], codes[piece].astype(np.intp, copy=False)
            gaps = [
                subtract(v.values, origin, out[: len(at)])
                for v, origin, out in zip(part.variables, origins, room)
            ]
            columns, weights = design.build(gaps, np.multiply), part.weight_values
            totals[0] += np.bincount(at, weights, count)
            for total, column in zip(totals[1:], columns):
                total += np.bincount(at, column if weights is None else column * weights, count)
        parts.append(totals)

    share(work, -(-len(rows) // _BLOCK_ROWS))
    return np.asarray(np.sum(parts, axis=0))


def _exact(rows: Rows, design: Design, origins: list[float], codes: Ints, count: int) -> NDArray[Any]:
    """Slices of 21 bits add up in a double without rounding."""
    totals = np.zeros((len(design.monomials), count), object)
    for start in range(0, len(rows), 2 * _BLOCK_ROWS):
        part, at = rows[start : start + 2 * _BLOCK_ROWS], codes[start : start + 2 * _BLOCK_ROWS]
        columns = [
            ((np.ones(len(at)), None), 0),
            *design.build(list(map(below_one, part.variables, origins)), scaled_product),
        ]
        if (weights := part.weight_values) is not None:
            root = below_one(Column(np.sqrt(weights)), 0)  # as the sums over all rows weight them
            columns = [scaled_product(scaled_product(root, root), column) for column in columns]
        slices = np.empty((MOST_SLICES, len(at)))
        for total, (pair, exponent) in zip(totals, columns):
            exponents = cut(pair, exponent, slices)
            whole = [
                np.bincount(at, each, count).astype(np.int64).astype(object) << power - exponents[-1]
                for each, power in zip(slices, exponents)
            ]
            total += sum(whole) * Fraction(2) ** exponents[-1]
    return totals


def _restored(
    totals: NDArray[Any], design: Design, origins: list[float], ticks: list[int]
) -> list[list[Fraction]]:
    sums = [list(map(Fraction, row)) for row in totals.tolist()]
    for scale, origin in enumerate(map(Fraction, origins)):
        for to, source in design.shift_steps(scale) if origin else ():
            sums[to] = [mine + origin * theirs for mine, theirs in zip(sums[to], sums[source])]
    divisors = [1, *design.build(ticks, mul)]
    return [
        row if divisor == 1 else [value / divisor for value in row] for row, divisor in zip(sums, divisors)
    ]


def _ranges(x: Column, codes: Ints, filled: Ints) -> list[Range]:
    lows, highs = np.full(filled[-1] + 1, x.values.max()), np.full(filled[-1] + 1, x.values.min())
    np.minimum.at(lows, codes, x.values)
    np.maximum.at(highs, codes, x.values)
    return [(x.exact(low), x.exact(high)) for low, high in zip(lows[filled].tolist(), highs[filled].tolist())]
