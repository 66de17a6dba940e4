"""The folds' moments, as matrices that a search can use."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, getcontext

import numpy as np

from lsrl.core.moments import Moments, symmetric
from lsrl.core.solution import decimal
from lsrl.core.subsets.matrices import Matrix, eliminated
from lsrl.core.terms import Terms

# A search in doubles then tells errors apart to eight digits or more.
_LEAST_EIGENVALUE = 1e-7
_RIDGE = 1e-10


@dataclass(frozen=True, slots=True)
class Products:
    """Of the constant, if there is one, the columns and y: about the means of all rows, and of length 1."""

    exact: Matrix
    """Of all rows, in decimals."""
    whole: Matrix
    folds: list[Matrix]
    has_constant: bool
    y_unit: Decimal
    """The total sum of squares, which is 1 here."""

    def about_own_means(self, matrix: Matrix) -> Matrix:
        if self.has_constant:
            return eliminated(matrix, 1)
        return matrix

    def definite(self, matrix: Matrix) -> Matrix:
        """Some rows may lack a level, or be fewer than the columns. A slight ridge sets what they leave
        open to zero, so that the rest can be solved for."""
        ridge: float | Decimal = _RIDGE
        if matrix.dtype == object:
            ridge = Decimal(1).scaleb(-getcontext().prec // 2)
        elif np.linalg.eigvalsh(matrix[:-1, :-1])[0] > _RIDGE:
            return matrix
        ridged, columns = matrix.copy(), np.arange(self.has_constant, len(matrix) - 1)
        ridged[columns, columns] += ridge
        return ridged


def products_of(folds: Sequence[Moments], terms: Terms, *, is_full_rank: bool) -> Products:
    """In the current decimal context."""
    matrices = [_matrix(each, terms) for each in folds]
    whole = np.sum(matrices, axis=0)
    means = whole[0] / (whole[0, 0] or 1)
    means[0] = 0
    if terms.intercept:
        for matrix in (whole, *matrices):
            matrix -= np.outer(means, matrix[0])
            matrix -= np.outer(matrix[:, 0], means)
    lengths = np.array([abs(square).sqrt() or Decimal(1) for square in whole.diagonal()])
    scales = np.outer(1 / lengths, 1 / lengths)
    exact, scaled = whole * scales, [matrix * scales for matrix in matrices]
    rounded = exact.astype(float)
    if is_full_rank and np.linalg.eigvalsh(rounded)[0] < _LEAST_EIGENVALUE:
        return Products(exact, exact, scaled, terms.intercept, whole[-1, -1])
    return Products(exact, rounded, [each.astype(float) for each in scaled], terms.intercept, whole[-1, -1])


def _matrix(moments: Moments, terms: Terms) -> Matrix:
    columns, context = [*terms.columns, terms.y], getcontext()
    lower = [
        [decimal(moments.product(terms, first, second), context) for second in columns[: at + 1]]
        for at, first in enumerate(columns)
    ]
    return np.array(symmetric(lower))
