"""The fast pass: BLAS sums in doubles, kept only where they show that rounding cost few digits."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lsrl.core.column import Floats, subtract
from lsrl.core.moments import Sums, add_multiple, symmetric
from lsrl.core.products import RUN, blocks, paired_products, stacked_products
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.terms import Terms
from lsrl.core.threads import share

# Sums are good to about 1e-16, so magnifying their error this much leaves more than 11 digits.
_MOST_MAGNIFICATION = 5e4
# Taking a trend out of y rounds each value, which is magnified only by the square root of this.
_MOST_TREND = 1e9
_MOST_PAIRED = 4
_PAIRED_BLOCK_ROWS = 1 << 18
_STACKED_BLOCK_CELLS = 1 << 19

Extremes = list[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Shift:
    """What is subtracted before summing: an origin from each variable, and a rough fit from y."""

    origins: list[float]
    trend: list[float] | None = None


def rounded_sums(rows: Rows, terms: Terms) -> tuple[Sums, list[float], Extremes] | None:
    """Sums about the origins, the origins, and each predictor's range; None if doubles will not do."""
    limit = min(_MOST_MAGNIFICATION, len(rows) / 2)  # fewer rows can afford more care
    pilot = rows[:: max(len(rows) // (24 + 4 * terms.count), 1) | 1].on_scale_of(terms)
    with np.errstate(all="ignore"):
        for shift in _promising_shifts(pilot, terms, limit):
            products, extremes = _sum_blocks(rows, terms, shift)
            if not np.isfinite(products).all():
                return None
            varies = [True, *(low < high for low, high in extremes for _ in range(terms.degree)), True]
            if max(_magnification(products, shift, varies), _slope_magnification(products, shift)) < limit:
                sums = symmetric(
                    [list(map(Fraction, row[: i + 1])) for i, row in enumerate(products.tolist())]
                )
                for term, slope in enumerate(shift.trend or (), start=1):
                    add_multiple(sums, len(sums) - 1, term, Fraction(slope))
                return sums, shift.origins, extremes
    return None


def _promising_shifts(pilot: Rows, terms: Terms, limit: float) -> Iterator[Shift]:
    """From cheapest to dearest, the shifts that would do for a few rows spread through the data."""
    buffer = np.empty((terms.count + 2, len(pilot)))
    shift = Shift([0] * (terms.predictors + 1))
    for stage in ("none", "origins", "trend"):
        if stage == "origins":
            shift = Shift([np.sort(column.values)[len(pilot) // 2].item() for column in pilot.variables])
        if stage == "trend":
            shift = Shift(shift.origins, np.linalg.lstsq(buffer[:-1].T, buffer[-1])[0][1:].tolist())
        _fill(buffer, pilot, terms, shift, share_memory=False)
        products = buffer @ buffer.T
        if not np.isfinite(products).all():
            return
        if _magnification(products, shift, [False] * len(products)) < limit:
            yield shift


def _fill(
    buffer: Floats, rows: Rows, terms: Terms, shift: Shift, *, share_memory: bool
) -> list[Floats | None]:
    """The constant, terms and y as they are summed: in `buffer`, or the caller's own arrays if those will do."""
    weights = rows.weight_values
    share_memory = share_memory and weights is None
    columns: list[Floats] = []
    for index, (variable, origin) in enumerate(zip(rows.variables, shift.origins)):
        values, is_y = variable.values, index == terms.predictors
        ready = values.dtype == np.float64 and values.flags.c_contiguous and not origin
        if not (share_memory and ready) or (is_y and shift.trend):
            values = subtract(values, origin, buffer[len(columns) + 1])
        columns.append(values)
        for _ in range(0 if is_y else terms.degree - 1):
            columns.append(np.multiply(columns[-1], values, out=buffer[len(columns) + 1]))
    for column, slope in zip(columns, shift.trend or ()):
        columns[-1] -= np.multiply(column, slope, out=buffer[0])
    if share_memory:
        return [None, *columns]
    if weights is None:
        buffer[0] = 1
    elif weights.min() > 0:
        buffer[1:] *= np.sqrt(weights, out=buffer[0])
    else:
        raise UnusableValuesError
    return list(buffer)


def _sum_blocks(rows: Rows, terms: Terms, shift: Shift) -> tuple[Floats, Extremes]:
    width = terms.count + 2
    paired = width <= _MOST_PAIRED
    slices = blocks(len(rows), _PAIRED_BLOCK_ROWS if paired else max(_STACKED_BLOCK_CELLS // width, 2048))
    totals = np.empty((width, width, len(slices)))
    extremes: list[Extremes] = [[] for _ in slices]
    longest = max(piece.stop - piece.start for piece in slices)

    def work(indices: Iterator[int]) -> None:
        buffer = np.empty((width, longest))
        with np.errstate(all="ignore"):
            for index in indices:
                block = rows[slices[index]]
                room = buffer[:, : len(block)]
                columns = _fill(room, block.on_scale_of(terms), terms, shift, share_memory=paired)
                products = paired_products(columns, len(block)) if paired else stacked_products(room)
                # Contiguous runs get NumPy's pairwise sum.
                totals[:, :, index] = np.ascontiguousarray(products).sum(axis=2)
                extremes[index] = [(x.values.min().item(), x.values.max().item()) for x in block.xs]

    share(work, len(slices), threaded=len(rows) > longest + RUN)
    ranges = [(min(low for low, _ in each), max(high for _, high in each)) for each in zip(*extremes)]
    return totals.sum(axis=2), ranges


def _magnification(products: Floats, shift: Shift, varies: list[bool]) -> float:
    """How much larger an error in the sums can be in the fit. A column may be all zero only if constant."""
    squares = products.diagonal()
    if not 1e-200 < squares.min() <= squares.max() < 1e200:
        present = (squares != 0) | varies
        if not all(1e-200 < square < 1e200 for square in squares[present]):
            return math.inf
        kept = products[np.ix_(present, present)]
    else:
        kept = products
    if shift.trend and np.square(shift.trend) @ squares[1:-1] > _MOST_TREND * squares[-1]:
        return math.inf
    norms = np.sqrt(kept.diagonal())
    least = np.linalg.eigvalsh(kept / norms / norms[:, None])[0]
    return float(1 / least) if least > 0 else math.inf


def _slope_magnification(products: Floats, shift: Shift) -> float:
    """A slope near zero is a small difference of large sums."""
    if len(products) != 3:
        return 0
    (weight, x, y), (_, xx, xy), (_, _, yy) = products.tolist()
    centred = xy - x * y / weight + (shift.trend[0] * (xx - x * x / weight) if shift.trend else 0)
    return math.sqrt(xx) * math.sqrt(yy) / abs(centred) if centred else math.inf
