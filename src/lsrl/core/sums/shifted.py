"""The columns of one block in doubles, less their shift, with as little copying as can be."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from lsrl.core.column import Floats, address_of, subtract
from lsrl.core.design import Design
from lsrl.core.sums.products import RUN

DOUBLE = np.dtype(np.float64)


class Shift(NamedTuple):
    """What is subtracted before summing: an origin from each variable, and a rough fit from y."""

    origins: list[float]
    trend: list[float] | None = None


class Room:
    """One thread's matrix, with a row for each column of the design. It is made only if a block needs it."""

    def __init__(self, width: int, longest: int) -> None:
        height = width + -width % 4 if width > 10 else width  # BLAS is up to a third quicker so
        self._shape, self.length = (height, longest + -longest % 8 + 8), longest
        self._matrix: Floats | None = None

    def whole(self) -> Floats:
        if self._matrix is None:
            cells = np.empty(math.prod(self._shape) + 8)
            start = -address_of(cells) % 64 // 8  # of a cache line
            self._matrix = cells[start : start - 8].reshape(self._shape)
        return self._matrix[:, : self.length]

    def __getitem__(self, at: int) -> Floats:
        row: Floats = self.whole()[at]
        return row


def shifted_columns(
    room: Room | Floats,
    values: list[NDArray[Any]],
    weights: Floats | None,
    design: Design,
    shift: Shift,
    *,
    may_borrow: bool,
) -> tuple[Floats | None, list[Floats]]:
    """The constant (None for ones), then the terms and y. Each is in its `room`, or is borrowed."""
    columns = []
    for at, each, origin in zip(design.places, values, shift.origins):
        is_changed = origin or (shift.trend and at == design.places[-1])
        columns.append(
            each if may_borrow and not is_changed and is_ready(each) else subtract(each, origin, room[at])
        )
    if not design.is_plain:
        free = (at for at, monomial in enumerate(design.monomials) if len(monomial) > 1)
        columns = [*design.build(columns, lambda a, b: np.multiply(a, b, out=room[next(free)])), columns[-1]]
    for column, slope in zip(columns, shift.trend or ()):
        columns[-1] -= np.multiply(column, slope, out=room[0])
    if weights is None:
        return None, columns
    roots = np.sqrt(weights, out=room[0])
    for column in columns:
        column *= roots
    return roots, columns


def fill_matrix(
    matrix: Floats, values: list[NDArray[Any]], weights: Floats | None, design: Design, shift: Shift
) -> None:
    if shifted_columns(matrix, values, weights, design, shift, may_borrow=False)[0] is None:
        matrix[0] = 1


def is_ready(values: NDArray[Any]) -> bool:
    return bool(values.dtype == DOUBLE and values.flags.c_contiguous)


def matrix_of(columns: Sequence[NDArray[Any]]) -> Floats | None:
    """The matrix that they come from, if each row's doubles lie side by side."""
    first = columns[0]
    if first.flags.c_contiguous or any(
        (each.dtype, each.strides, address_of(each)) != (DOUBLE, first.strides, address_of(first) + 8 * at)
        for at, each in enumerate(columns)
    ):
        return None
    return as_strided(first, (len(first), len(columns)), (first.strides[0], 8), writeable=False)


def transposed(matrix: Floats, out: Floats) -> list[Floats]:
    """A run at a time, so that each cache line comes from memory once and not once for each column."""
    length = min(RUN, len(matrix))
    runs = matrix.reshape(-1, length, len(out)).transpose(0, 2, 1)
    np.positive(runs, out=out.reshape(len(out), -1, length).transpose(1, 0, 2), order="C")
    return list(out)
