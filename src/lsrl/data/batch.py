"""Rows of numbers that remember where they came from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Ints
from lsrl.core.rows import NO_GAPS, Rows, gaps_in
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
    gaps: Ints = field(default_factory=lambda: NO_GAPS)
    """The held rows that are not used. Sums can step over them, which is far quicker than a copy."""
    dropped: tuple[tuple[str, Ints], ...] = ()
    """The reasons and positions of rows that had no usable value. A group may consist of nothing else."""

    @cached_property
    def rows(self) -> Rows:
        return self.held.without(self.gaps)

    @cached_property
    def positions(self) -> range | Ints:
        """Of the rows, within the block."""
        return np.delete(_listed(self.places), self.gaps) if len(self.gaps) else self.places

    def __len__(self) -> int:
        return len(self.places) - len(self.gaps)

    def __getitem__(self, index: slice | NDArray[Any]) -> Batch:
        positions = self.positions[index] if isinstance(index, slice) else self._positions(index)
        return Batch(self.rows[index], positions, self.block, self.selection, self.part)

    def pieces(self, rows: int = _PIECE_ROWS) -> Iterator[Batch]:
        """Small enough that work on one needs little memory. A stretch of nothing but gaps is skipped."""
        if len(self) <= 2 * rows:
            yield self
            return
        dropped = self.dropped
        for start in range(0, len(self.places), rows):
            span = slice(start, start + rows)
            held, places, gaps = self.held[span], self.places[span], gaps_in(self.gaps, span)
            if len(gaps) < len(places):
                yield replace(self, held=held, places=places, gaps=gaps, dropped=dropped)
                dropped = ()

    def without(self, gaps: Ints, reason: str) -> Batch:
        dropped = (*self.dropped, (reason, self._positions(gaps)))
        return replace(self, held=self.rows, places=self.positions, gaps=gaps, dropped=dropped)

    def ids(self, index: NDArray[Any] | None = None) -> Ints:
        positions = self._positions(np.arange(len(self)) if index is None else index)
        return positions + (self.block.first_row + (self.part << PART_BITS))

    def tally(self, found: Ints) -> Tally:
        return Tally(len(found), tuple(self.ids(found[:MOST_ROWS_LISTED]).tolist()))

    def place(self, index: int) -> str:
        return self.selection.table.place(self.block.first_row + int(self.positions[index]))

    def cells(self, column: int, positions: range | Ints | None = None) -> Any:
        """Another column of the source, in these rows."""
        positions = self.positions if positions is None else positions
        index = slice(positions.start, positions.stop) if isinstance(positions, range) else positions
        return subset(self.block.columns[column], index)

    def _positions(self, index: NDArray[Any]) -> Ints:
        if not isinstance(self.positions, range):
            chosen: Ints = self.positions[index]
            return chosen
        found: Ints = np.flatnonzero(index) if index.dtype == bool else index
        return found + self.positions.start if self.positions.start else found


def _listed(places: range | Ints) -> Ints:
    return np.arange(places.start, places.stop) if isinstance(places, range) else places
