"""The one solver: Gram-Schmidt on a matrix of cross-products."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import mul
from typing import Any


def orthogonalise(
    products: Sequence[Sequence[Any]], vet: Callable[[list[Any], Any], Any]
) -> tuple[list[list[Any]], list[Any]]:
    """Regress each column on those before it.

    Gives, for each column, the multiples of the earlier columns that must be added to leave its residual,
    and that residual's sum of squares. With y last, these are minus the coefficients, and the squared error.
    The entries may be decimals, or arrays with one entry per group. `vet` sees each result before it
    divides anything, and gives back the sum of squares to use.
    """
    multiples: list[list[Any]] = []
    squares: list[Any] = []
    for i, row in enumerate(products):
        mine: list[Any] = []
        left = row[i]
        for j, (theirs, square) in enumerate(zip(multiples, squares)):
            overlap = sum(map(mul, theirs, row), row[j])
            share = overlap / square
            left = left - share * overlap
            mine = [*(old - share * value for old, value in zip(mine, theirs)), -share]
        multiples.append(mine)
        squares.append(vet(mine, left))
    return multiples, squares
