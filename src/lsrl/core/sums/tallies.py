"""Sums of products, kept apart for each of many groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lsrl.core.column import Floats, Ints


class Tallies:
    """Two sums travel as one complex number, because the cost is in reaching the group's entry."""

    def __init__(self, sums: int, groups: int, most_rows: int) -> None:
        self._sums, self._both = sums, np.zeros((most_rows, 2))
        self._totals = np.zeros((-(-sums // 2), groups), np.complex128)

    def add(self, codes: Ints, factors: Sequence[tuple[Any, Any]]) -> None:
        both = self._both[: len(codes)]
        for slot, total in enumerate(self._totals):
            for side, (left, right) in enumerate(factors[2 * slot : 2 * slot + 2]):
                np.multiply(left, right, out=both[:, side])
            np.add.at(total, codes, both.view(np.complex128)[:, 0])

    def totals(self) -> Floats:
        """A row for each sum, and a column for each group."""
        return np.array([side for total in self._totals for side in (total.real, total.imag)][: self._sums])
