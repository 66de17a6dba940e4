"""The fast pass: BLAS sums in doubles, kept only where they show that rounding cost few digits."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, subtract
from lsrl.core.elimination import MOST_MAGNIFICATION, MOST_TREND, magnifications, orthogonalise
from lsrl.core.moments import Sums, add_multiple, symmetric
from lsrl.core.rows import Rows, UnusableValuesError, gaps_in
from lsrl.core.sums.products import RUN, RUNS_PER_BLOCK, blocks, paired_products, stacked_products
from lsrl.core.terms import Terms
from lsrl.core.threads import share

_MOST_PAIRED = 8
_STACKED_BLOCK_CELLS = 1 << 19

Extremes = list[tuple[float, float]]
Products = list[list[float]]


@dataclass(frozen=True, slots=True)
class Shift:
    """What is subtracted before summing: an origin from each variable, and a rough fit from y."""

    origins: list[float]
    trend: list[float] | None = None
    run: int = RUN // 2
    """Long runs are quicker, but have twice the error and need twice the room for any copy."""


def rounded_sums(rows: Rows, terms: Terms, gaps: Ints) -> tuple[Sums, list[float], Extremes] | None:
    """Sums about the origins, the origins, and the range behind each scale; None if doubles will not do."""
    limit = min(
        MOST_MAGNIFICATION, len(rows) * max(terms.design.width - 2, 1)
    )  # fewer rows can afford more care
    step = len(rows) // (16 + 4 * terms.design.width) | 1
    if len(gaps):
        ranks = np.arange(0, len(rows) - len(gaps), step)
        pilot = rows[ranks + (gaps - np.arange(len(gaps))).searchsorted(ranks, "right")].on_scale_of(terms)
    else:
        _require_finite(rows[: 2 * RUN])  # where values are missing, some usually are early on
        pilot = rows[::step].on_scale_of(terms)
    samples = [sorted(variable.values.tolist()) for variable in pilot.variables]
    if any(not v.is_integer and len(set(s)) < len(s) * 0.9 for v, s in zip(pilot.variables, samples)):
        limit /= 8  # a repeated value is rounded the same way each time, so its errors do not cancel
    shifts = _promising_shifts(pilot, samples, terms, limit)
    is_plain = terms.is_plain_line and rows.weights is None and all(map(_is_ready, rows.variables))
    is_large = len(rows) > 2 * RUNS_PER_BLOCK * RUN and not len(gaps)
    if is_plain and is_large and not any(_origin(s, 30) for s in samples) and not _is_close(pilot):
        # The commonest large input. It is tried at once, because judging the pilot would add a twentieth.
        shifts = chain([Shift([0, 0], run=RUN)], shifts)
    with np.errstate(all="ignore"):
        for shift in shifts:
            products, extremes = _sum_blocks(rows, gaps, terms, shift)
            if not math.isfinite(sum(map(sum, products))):
                return None
            varies = [
                *(all(extremes[at][0] < extremes[at][1] for at in each) for each in terms.design.monomials),
                True,
            ]
            worst = max(_magnification(products, shift, varies), _slope_magnification(products, shift))
            if worst * (2 if shift.run == RUN else 1) < limit:
                sums = symmetric([list(map(Fraction, row)) for row in products])
                for term, slope in enumerate(shift.trend or (), start=1):
                    add_multiple(sums, len(sums) - 1, term, Fraction(slope))
                return sums, shift.origins, extremes
    return None


def _promising_shifts(pilot: Rows, samples: list[list[float]], terms: Terms, limit: float) -> Iterator[Shift]:
    """From cheapest to dearest, the shifts that would do for a few rows spread through the data."""
    buffer = np.empty((terms.design.width, len(pilot)))
    shift = Shift([0] * len(samples))
    # The sums of cells are judged later, and as if they were taken about the middle.
    for stage in ("none", "origins", "trend")[bool(terms.categories) :]:
        if stage == "origins":
            shift = Shift(list(map(_origin, samples)))
        if stage == "trend":
            scales = np.abs(buffer[:-1]).max(axis=1).clip(1e-300)
            rough = np.linalg.lstsq(buffer[:-1].T / scales, buffer[-1])[0] / scales
            y_origin = shift.origins[-1] + (round(rough[0]) if pilot.y.is_integer else float(rough[0]))
            shift = Shift([*shift.origins[:-1], y_origin], rough[1:].tolist())
        _fill_matrix(buffer, pilot, terms, shift)
        products = _lower(buffer @ buffer.T)
        if not math.isfinite(sum(map(sum, products))):
            return
        if _magnification(products, shift, [False] * len(products)) < limit:
            yield shift


def _is_close(pilot: Rows) -> bool:
    """Whether the points lie so near a line that it will have to be subtracted."""
    x, y = (each.values - each.values[0] for each in pilot.variables)
    with np.errstate(all="ignore"):
        return bool(x.dot(y) ** 2 > 0.9998 * x.dot(x) * y.dot(y))


def _origin(ordered: list[float], spreads: float = 1) -> float:
    """Zero where that is within so many `spreads` of the values, since any other origin costs a copy."""
    middle = ordered[len(ordered) // 2]
    return 0 if abs(middle) < spreads * (ordered[-len(ordered) // 4] - ordered[len(ordered) // 4]) else middle


def _columns(
    room: Callable[[int], Floats], rows: Rows, terms: Terms, shift: Shift, *, may_borrow: bool
) -> tuple[Floats | None, list[Floats]]:
    """The constant (None for ones), then the terms and y. Each is in its `room`, or is borrowed."""
    weights = rows.weight_values
    design, variables = terms.design, []
    places = [*(design.positions[scale,] for scale in range(len(rows.xs))), design.width - 1]
    for at, variable, origin in zip(places, rows.variables, shift.origins):
        is_borrowed = may_borrow and _is_ready(variable, origin) and weights is None
        is_borrowed &= not (shift.trend and at == places[-1])
        variables.append(variable.values if is_borrowed else subtract(variable.values, origin, room(at)))
    free = (at for at, monomial in enumerate(design.monomials) if len(monomial) > 1)
    columns = [*design.build(variables, lambda a, b: np.multiply(a, b, out=room(next(free)))), variables[-1]]
    for column, slope in zip(columns, shift.trend or ()):
        columns[-1] -= np.multiply(column, slope, out=room(0))
    if weights is None:
        return None, columns
    if not weights.min() > 0:
        raise UnusableValuesError
    roots = np.sqrt(weights, out=room(0))
    for column in columns:
        column *= roots
    return roots, columns


def _fill_matrix(matrix: Floats, rows: Rows, terms: Terms, shift: Shift) -> None:
    if _columns(matrix.__getitem__, rows, terms, shift, may_borrow=False)[0] is None:
        matrix[0] = 1


def _sum_blocks(rows: Rows, gaps: Ints, terms: Terms, shift: Shift) -> tuple[Products, Extremes]:
    width = terms.design.width
    size = RUNS_PER_BLOCK * shift.run if width <= _MOST_PAIRED else max(_STACKED_BLOCK_CELLS // width, 2048)
    slices = blocks(len(rows), size)
    longest = max(piece.stop - piece.start for piece in slices)
    totals = np.empty((width * (width + 1) // 2, len(slices)))
    extremes: list[Extremes] = [[] for _ in slices]

    def work(indices: Iterator[int]) -> None:
        room: defaultdict[int, Floats] = defaultdict(
            lambda: np.empty(longest if width <= _MOST_PAIRED else (width, longest))
        )
        with np.errstate(all="ignore"):
            for index in indices:
                block, skipped = rows[slices[index]], gaps_in(gaps, slices[index])
                products, extremes[index] = _sum_block(block, skipped, terms, shift, room)
                totals[:, index] = products
                if not math.isfinite(sum(products.tolist())):
                    _require_finite(block.without(skipped))

    share(work, len(slices), threaded=len(rows) > longest + RUN)
    ranges = [(min(low for low, _ in each), max(high for _, high in each)) for each in zip(*extremes)]
    flat = iter(np.add.reduce(totals, axis=1).tolist())
    return [list(islice(flat, i + 1)) for i in range(width)], ranges


def _sum_block(
    rows: Rows, gaps: Ints, terms: Terms, shift: Shift, room: Mapping[int, Floats]
) -> tuple[Floats, Extremes]:
    """A gap becomes a row of zeros. There are none among weighted rows."""
    scaled, count = rows.on_scale_of(terms), len(rows)
    if terms.design.width <= _MOST_PAIRED:
        constant, columns = _columns(
            lambda at: room[at][:count], scaled, terms, shift, may_borrow=not len(gaps)
        )
        for column in columns if len(gaps) else ():
            column[gaps] = 0
        products = paired_products(constant, columns, shift.run)
        products[0] -= len(gaps)
    else:
        _fill_matrix(matrix := room[0][:, :count], scaled, terms, shift)
        matrix[:, gaps] = 0
        columns, products = list(matrix[1:]), stacked_products(matrix)[np.tri(len(matrix), dtype=bool)]
        products = np.ascontiguousarray(products).sum(axis=1)
    extremes = []
    for at, (scale, origin) in enumerate(zip(terms.scales, shift.origins)):
        x, copy = rows.xs[scale.variable], columns[terms.design.positions[at,] - 1]
        # A copy that is unchanged lies closer together in memory.
        is_same = x.values.dtype == np.float64 and not origin and scaled is rows and rows.weights is None
        extremes.append(_extremes(copy if is_same and not len(gaps) else x.values, gaps))
    return products, extremes


def _extremes(values: NDArray[Any], gaps: Ints) -> tuple[float, float]:
    ends = np.fmin.reduce(values).item(), np.fmax.reduce(values).item()
    if len(gaps) == len(values):
        return math.inf, -math.inf
    if len(gaps) and any((values[gaps] == end).any() for end in ends):
        return _extremes(np.delete(values, gaps), gaps[:0])
    return ends


def _require_finite(rows: Rows) -> None:
    if not all(each.is_integer or np.isfinite(each.values).all() for each in rows.variables):
        raise UnusableValuesError


def _is_ready(column: Column, origin: float = 0) -> bool:
    return bool(column.values.dtype == np.float64 and column.values.flags.c_contiguous and not origin)


def _lower(matrix: Floats) -> Products:
    return [row[: i + 1] for i, row in enumerate(matrix.tolist())]


def _magnification(products: Products, shift: Shift, varies: list[bool]) -> float:
    """A column may be all zero only if it is known to be constant."""
    squares = [row[-1] for row in products]
    present = [at for at, square in enumerate(squares) if square or varies[at]]
    if not all(1e-200 < squares[at] < 1e200 for at in present):
        return math.inf
    if (
        shift.trend
        and sum(b * b * square for b, square in zip(shift.trend, squares[1:])) > MOST_TREND * squares[-1]
    ):
        return math.inf
    if len(present) < len(products):
        products = [[products[i][j] for j in present if j <= i] for i in present]
    try:
        if len(products) > _MOST_PAIRED:
            return _wide_magnification(products)
        multipliers, left = orthogonalise(products, lambda _, square: max(square, 0.0))
        return float(max(magnifications([math.sqrt(row[-1]) for row in products], multipliers, left)))
    except (ArithmeticError, np.linalg.LinAlgError):
        return math.inf


def _wide_magnification(products: Products) -> float:
    """A row of the inverse of Cholesky's factor is a column's multipliers, over the root of its pivot."""
    lower = np.zeros((len(products), len(products)))
    lower[np.tri(len(products), dtype=bool)] = list(chain.from_iterable(products))
    norms = np.sqrt(lower.diagonal())
    factor = np.linalg.cholesky(lower / norms / norms[:, None])
    return float(np.abs(np.linalg.inv(factor)).sum(axis=1).max() ** 2)


def _slope_magnification(products: Products, shift: Shift) -> float:
    """A slope near zero is a small difference of large sums."""
    if len(products) != 3:
        return 0
    (weight,), (x, xx), (y, xy, yy) = products
    centred = xy - x * y / weight + (shift.trend[0] * (xx - x * x / weight) if shift.trend else 0)
    size = math.sqrt(xx) * math.sqrt(yy) + 4 * abs(x * y / weight)
    return size / abs(centred) if centred else math.inf
