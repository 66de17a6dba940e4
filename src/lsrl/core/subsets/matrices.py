"""Matrices of cross-products with y last, in doubles or, where those would not do, in long decimals.

Eliminating a term's columns from such a matrix adds the term to the model. Eliminating them from the
`inverted` matrix drops it from the full model. Either way, the last entry is then the squared error.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]
"""One, or a stack of them."""


def solved(matrix: Matrix, right: Matrix) -> Matrix:
    """The matrix is definite, so decimals need no pivoting."""
    if matrix.dtype != object:
        return np.linalg.solve(matrix, right)
    size = matrix.shape[-1]
    both = np.concatenate([matrix, right], axis=-1)
    for at in range(size):
        row = both[..., [at], at:] / both[..., [at], at : at + 1]
        both[..., at:] -= both[..., [at]] * row
        both[..., [at], at:] = row
    return both[..., size:]


def eliminated(matrix: Matrix, count: int) -> Matrix:
    """What is left of the other columns, once the first so many are taken out: the Schur complement."""
    pivot, top, rest = matrix[..., :count, :count], matrix[..., :count, count:], matrix[..., count:, count:]
    if count > 1:
        return rest - top.mT @ solved(pivot, top)
    change = top.mT * (top / pivot)
    return np.subtract(rest, change, out=change)


def inverted(matrix: Matrix) -> Matrix:
    """Minus the inverse, bordered by the full model's coefficients and its squared error."""
    size = len(matrix) - 1
    right = np.concatenate([np.eye(size, dtype=matrix.dtype), matrix[:-1, -1:]], axis=1)
    found = solved(matrix[:-1, :-1], right)
    result = np.empty_like(matrix)
    result[:-1, :-1] = -(found[:, :-1] + found[:, :-1].T) / 2
    result[:-1, -1] = result[-1, :-1] = found[:, -1]
    result[-1, -1] = matrix[-1, -1] - matrix[-1, :-1] @ found[:, -1]
    return result


def changes(matrix: Matrix) -> Matrix:
    """In the squared error, on eliminating each column alone."""
    return -(matrix[..., -1, :-1] ** 2) / np.diagonal(matrix, axis1=-2, axis2=-1)[..., :-1]


def part(matrix: Matrix, columns: list[int]) -> Matrix:
    """These columns, and y."""
    places = [*columns, -1]
    return matrix.take(places, axis=0).take(places, axis=1)


def residual_weights(matrix: Matrix) -> Matrix:
    """The multiples of the columns that add up to the residual: minus the coefficients, and 1 for y."""
    weights = np.ones(len(matrix), matrix.dtype)
    weights[:-1] = -solved(matrix[:-1, :-1], matrix[:-1, -1:])[:, 0]
    return weights
