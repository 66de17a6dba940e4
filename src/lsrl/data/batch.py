"""Rows of numbers that remember where they came from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Ints, Mask
from lsrl.core.rows import Rows
from lsrl.data.rows.evidence import MOST_ROWS_LISTED, Tally
from lsrl.data.selection import Selection
from lsrl.data.sources.memory import BLOCK_ROWS
from lsrl.data.table import Block
from lsrl.data.values.cells import subset

PART_BITS = 40
"""A row's id is its number within its file or partition, with the part's number in the bits above."""


@dataclass(frozen=True, slots=True)
class Batch:
    rows: Rows
    positions: range | Ints
    """Within the block."""
    block: Block
    selection: Selection
    part: int
    dropped: tuple[tuple[str, Ints], ...] = ()
    """The reasons and positions of rows that had no usable value. A group may consist of nothing else."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: slice | NDArray[Any]) -> Batch:
        positions = self.positions[index] if isinstance(index, slice) else self._positions(index)
        return Batch(self.rows[index], positions, self.block, self.selection, self.part)

    def pieces(self, rows: int = BLOCK_ROWS) -> Iterator[Batch]:
        """Small enough that work on one needs little memory."""
        if len(self) <= 2 * rows:
            yield self
        else:
            for start in range(0, len(self), rows):
                yield replace(self[start : start + rows], dropped=() if start else self.dropped)

    def without(self, mask: Mask, reason: str) -> Batch:
        return replace(self[~mask], dropped=(*self.dropped, (reason, self._positions(mask))))

    def ids(self, index: NDArray[Any] | None = None) -> Ints:
        positions = self._positions(np.arange(len(self)) if index is None else index)
        return positions + (self.block.first_row + (self.part << PART_BITS))

    def tally(self, mask: Mask) -> Tally:
        found = np.flatnonzero(mask)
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
