"""Rows of numbers that remember where they came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Ints, Mask
from lsrl.core.rows import Holes, Rows
from lsrl.data.rows.evidence import MOST_ROWS_LISTED, Tally
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.values.cells import subset

PART_BITS = 40
"""A row's id is its number within its file or partition, with the part's number in the bits above."""
_PIECE_ROWS = 1 << 20


@dataclass(frozen=True)
class Batch:
    held: Rows
    places: range | Ints
    """Of the held rows, within the block."""
    block: Block
    selection: Selection
    part: int
    gaps: Mask | None = None
    """The held rows that are not used. Sums can step over them, which is far quicker than a copy."""
    dropped: tuple[tuple[str, Ints | Mask], ...] = ()
    """The rows of the block that had no usable value, by reason. A group may consist of nothing else."""
    holes: Holes = field(default_factory=list, init=False)
    """Where a job puts the held rows with a NaN that it has stepped over."""

    @cached_property
    def rows(self) -> Rows:
        return self.held.without(self.gaps)

    @cached_property
    def positions(self) -> range | Ints:
        """Of the rows, within the block."""
        return self.places if self.gaps is None else among(self.places, ~self.gaps)

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return len(self.places) - (0 if self.gaps is None else int(np.count_nonzero(self.gaps)))

    def __getitem__(self, index: slice | NDArray[Any]) -> Batch:
        positions = self.positions[index] if isinstance(index, slice) else among(self.positions, index)
        return Batch(self.rows[index], positions, self.block, self.selection, self.part)

    def pieces(self, rows: int = _PIECE_ROWS) -> Iterator[Batch]:
        """Small enough that work on one needs little memory. A stretch of nothing but gaps is skipped."""
        if len(self) <= 2 * rows:
            yield self
            return
        dropped = self.dropped
        for start in range(0, len(self.places), rows):
            span = slice(start, start + rows)
            gaps = None if self.gaps is None else self.gaps[span]
            if len(
                piece := replace(
                    self, held=self.held[span], places=self.places[span], gaps=gaps, dropped=dropped
                )
            ):
                yield piece
                dropped = ()

    def without(self, gaps: Mask, reason: str) -> Batch:
        dropped = (*self.dropped, (reason, among(self.positions, gaps)))
        return replace(self, held=self.rows, places=self.positions, gaps=gaps, dropped=dropped)

    def ids(self, index: NDArray[Any] | None = None) -> Ints:
        return among(self.positions, np.arange(len(self)) if index is None else index) + self._first_id

    @property
    def _first_id(self) -> int:
        return self.block.first_row + (self.part << PART_BITS)

    def tally(self, found: Mask) -> Tally:
        stop = 1 << 14
        while len(first := found[:stop].nonzero()[0]) < MOST_ROWS_LISTED and stop < len(found):
            stop *= 8
        return Tally(int(np.count_nonzero(found)), tuple(self.ids(first[:MOST_ROWS_LISTED]).tolist()))

    def tally_of_holes(self) -> Tally:
        first: list[int] = []
        for start, found in self.holes:
            if len(first) < MOST_ROWS_LISTED:
                first += (among(self.places, found[:MOST_ROWS_LISTED] + start) + self._first_id).tolist()
        return Tally(sum(len(found) for _, found in self.holes), tuple(first[:MOST_ROWS_LISTED]))

    def place(self, index: int) -> str:
        return self.selection.table.place(self.block.first_row + int(self.positions[index]))

    def cells(self, column: int, positions: range | Ints | None = None) -> Any:
        """Another column of the source, in these rows."""
        positions = self.positions if positions is None else positions
        index = slice(positions.start, positions.stop) if isinstance(positions, range) else positions
        return subset(self.block.columns[column], index)


def among(places: range | Ints, index: NDArray[Any]) -> Ints:
    if not isinstance(places, range):
        chosen: Ints = places[index]
        return chosen
    found: Ints = np.flatnonzero(index) if index.dtype == bool else index
    return found + places.start if places.start else found
