"""The columns of one block in doubles, less their shift, with as little copying as can be."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats, subtract
from lsrl.core.design import Design

DOUBLE = np.dtype(np.float64)


class Shift(NamedTuple):
    """What is subtracted before summing: an origin from each variable, and a rough fit from y."""

    origins: list[float]
    trend: list[float] | None = None


class Buffer:
    """One thread's matrix, with a row for each column of the design. It is made only if a block needs it."""

    def __init__(self, width: int, longest: int) -> None:
        height = width + -width % 4 if width > 10 else width  # BLAS is up to a third quicker so
        self._shape, self.length = (height, longest + -longest % 8 + 8), longest
        self._matrix: Floats | None = None

    def whole(self) -> Floats:
        if self._matrix is None:
            self._matrix = np.empty(self._shape)
        return self._matrix[:, : self.length]

    def __getitem__(self, at: int) -> Floats:
        return self.whole()[at]


def shifted_columns(
    buffer: Buffer | Floats,
    values: list[NDArray[Any]],
    weights: Floats | None,
    design: Design,
    shift: Shift,
    *,
    may_borrow: bool,
) -> tuple[Floats | None, list[Floats]]:
    """The constant (None for ones), then the terms and y. Each is in its `buffer`, or is borrowed."""
    columns = []
    for at, each, origin in zip(design.places, values, shift.origins):
        is_changed = origin or (shift.trend and at == design.places[-1])
        columns.append(
            each if may_borrow and not is_changed and is_ready(each) else subtract(each, origin, buffer[at])
        )
    if not design.is_plain:
        free = (at for at, monomial in enumerate(design.monomials) if len(monomial) > 1)
        columns = [
            *design.build(columns, lambda a, b: np.multiply(a, b, out=buffer[next(free)])),
            columns[-1],
        ]
    for column, slope in zip(columns, shift.trend or ()):
        columns[-1] -= np.multiply(column, slope, out=buffer[0])
    if weights is None:
        return None, columns
    roots = np.sqrt(weights, out=buffer[0])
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
