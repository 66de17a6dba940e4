"""Cross-products in doubles, a block at a time on several threads, stepping over the rows with gaps."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.rows import Holes, Rows, UnusableValuesError
from lsrl.core.sums.products import RUN, RUNS_PER_BLOCK, blocks, paired_products, stacked_products
from lsrl.core.sums.shifted import DOUBLE, Buffer, Shift, is_ready, shifted_columns
from lsrl.core.terms import Terms
from lsrl.core.threads import share
from lsrl.core.transforms import TRANSFORMS

MOST_PAIRED = 8
_STACKED_BLOCK_CELLS = 1 << 19
_NO_ENDS = (math.inf, -math.inf)
_NONE: Ints = np.zeros(0, np.int64)

Extremes = list[tuple[float, float]]
Products = list[list[float]]
"""A lower triangle."""


class Totals(NamedTuple):
    products: Products
    extremes: Extremes
    """Behind each scale."""
    holes: Holes


class _Block(NamedTuple):
    products: Floats
    extremes: Extremes
    holes: Ints


class Summing:
    """One pass. `holed` has the `sources` in which a NaN has been seen; the pass adds any others."""

    def __init__(self, rows: Rows, terms: Terms, shift: Shift, gaps: Mask | None, holed: set[int]) -> None:
        self._terms, self._shift, self._gaps, self._holed = terms, shift, gaps, holed
        self._sources, self._width = sources(rows, terms), terms.design.width
        self._is_stacked = self._width > MOST_PAIRED
        arrays = [each.values for each in self._sources]

        is_changed = (
            shift.trend or any(shift.origins) or gaps is not None or holed or rows.weights is not None
        )
        is_in_place = terms.is_plain_line and not is_changed and all(map(is_ready, arrays))
        self.run = RUN if is_in_place and len(rows) > 2 * RUNS_PER_BLOCK * RUN else RUN // 2
        """Long runs are quicker, but have twice the error and would need twice the memory for a copy."""
        size = (
            max(_STACKED_BLOCK_CELLS // self._width, 2048) if self._is_stacked else RUNS_PER_BLOCK * self.run
        )
        self._slices = blocks(len(rows), size)
        self._longest = max(piece.stop - piece.start for piece in self._slices)

    def totals(self) -> Totals | None:
        """None if they are not finite."""
        slices, found = self._slices, dict[int, _Block]()

        def work(indices: Iterator[int]) -> None:
            buffer = Buffer(self._width, self._longest)
            with np.errstate(all="ignore"):
                for index in indices:
                    if block := self._finite_block(slices[index], buffer):
                        found[index] = block

        share(work, len(slices), threaded=slices[-1].stop > self._longest + RUN)
        if len(found) < len(slices):
            return None
        products, extremes, holes = zip(*map(found.__getitem__, range(len(slices))))
        flat = iter(np.add.reduce(np.array(products).T.copy(), axis=1).tolist())  # contiguous, so pairwise
        return Totals(
            [list(islice(flat, i + 1)) for i in range(self._width)],
            [(min(lows), max(highs)) for lows, highs in (zip(*each) for each in zip(*extremes))],
            [(piece.start, each) for piece, each in zip(slices, holes) if len(each)],
        )

    def _finite_block(self, piece: slice, buffer: Buffer) -> _Block | None:
        holed = list(self._holed)
        block = self._block(piece, holed, buffer)
        if math.isfinite(sum(block.products.tolist())):
            return block
        self._holed.update(holed_among([each.values[piece] for each in self._sources]))
        return self._finite_block(piece, buffer) if len(self._holed) > len(holed) else None

    def _block(self, piece: slice, holed: list[int], buffer: Buffer) -> _Block:
        """A row that is stepped over becomes a row of zeros."""
        terms, count = self._terms, len(self._terms.scales)
        values, buffer.length = [each.values[piece] for each in self._sources], piece.stop - piece.start
        gaps = None if self._gaps is None else self._gaps[piece]
        skipped, holes, kept = _skipped(gaps, [values[at] for at in holed])
        for at, place in enumerate(terms.design.places):
            # A gap in y matters only to the way that integers lose their origin.
            is_mended = len(skipped) and (at < count or values[at].dtype.kind != "f")
            if is_mended or (at < count and (self._is_stacked or not values[at].flags.c_contiguous)):
                values[at] = _gathered(values[at], skipped, kept, buffer[place])
        is_empty = len(skipped) == buffer.length
        extremes = [
            _NO_ENDS if is_empty else (np.fmin.reduce(x).item(), np.fmax.reduce(x).item())
            for x in values[:count]
        ]
        return _Block(self._products(values, skipped, buffer), extremes, holes)

    def _products(self, values: list[NDArray[Any]], skipped: Ints, buffer: Buffer) -> Floats:
        terms, weights = self._terms, None
        if len(values) > len(terms.design.places):
            weights = Column(values.pop(), self._sources[-1].ticks).floats()
        if terms.is_transformed:
            values = [
                TRANSFORMS[name].of(Column(each, source.ticks)).values
                for name, each, source in zip(terms.transforms, values, self._sources)
            ]
        may_borrow = weights is None and not len(skipped) and not self._is_stacked
        roots, columns = shifted_columns(
            buffer, values, weights, terms.design, self._shift, may_borrow=may_borrow
        )
        if roots is not None:
            roots[skipped] = 1
            if roots.min() == 0:
                raise UnusableValuesError
            roots[skipped] = 0
        for column in columns if len(skipped) else ():
            column[skipped] = 0
        if self._is_stacked:
            matrix = buffer.whole()
            matrix[self._width :] = 0
            if roots is None:
                matrix[0] = 1
            lower = stacked_products(matrix)[: self._width, : self._width][np.tri(self._width, dtype=bool)]
            products: Floats = np.ascontiguousarray(lower).sum(axis=1)
        else:
            products = paired_products(roots, columns, self.run)
        if roots is None:
            products[0] -= len(skipped)
        return products


def sources(rows: Rows, terms: Terms) -> list[Column]:
    """The column behind each scale, y, and any weights."""
    found = [rows.xs[scale.variable] for scale in terms.scales]
    return [*found, rows.y] if rows.weights is None else [*found, rows.y, rows.weights]


def holed_among(arrays: Sequence[NDArray[Any]]) -> set[int]:
    return {
        at for at, each in enumerate(arrays) if each.dtype.kind == "f" and math.isnan(np.minimum.reduce(each))
    }


def _skipped(gaps: Mask | None, holed: list[NDArray[Any]]) -> tuple[Ints, Ints, int]:
    """The rows to step over, those of them that are not known `gaps`, and a row that is kept if any is."""
    mask = gaps
    for values in holed:
        mask = np.isnan(values) if mask is None else mask | np.isnan(values)
    if mask is None:
        return _NONE, _NONE, 0
    skipped = mask.nonzero()[0]
    holes = skipped if gaps is None else skipped[~gaps[skipped]] if holed else _NONE
    return skipped, holes, int(mask.argmin())


def _gathered(values: NDArray[Any], skipped: Ints, kept: int, row: Floats) -> NDArray[Any]:
    """Side by side and in their own type, with a kept value in each gap, so that a gap is neither end."""
    copy = row if values.dtype == DOUBLE else np.empty(len(values), values.dtype)
    copy[:] = values
    if len(skipped):
        copy[skipped] = values[kept]
    return copy
