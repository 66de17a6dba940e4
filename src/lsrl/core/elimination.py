"""The one solver: Gram-Schmidt on a matrix of cross-products."""

from collections.abc import Callable, Sequence
from itertools import repeat
from operator import mul, sub
from typing import Any

# Sums in doubles are good to about 1e-16, so magnifying their error this much leaves more than 11 digits.
MOST_MAGNIFICATION = 1e5
# Taking a trend out of y rounds each value, which is magnified only by the square root of this.
MOST_TREND = 1e10


def orthogonalise(
    products: Sequence[Sequence[Any]], vet: Callable[[list[Any], Any], Any]
) -> tuple[list[list[Any]], list[Any]]:
    """Regress each column on those before it.

    Gives, for each column, the multiples of the earlier columns that must be added to leave its residual,
    and that residual's sum of squares: its pivot. With y last, these are minus the coefficients, and the
    squared error.
    The entries may be decimals, or arrays with one entry per group. `vet` sees each result before it
    divides anything, and gives back the sum of squares to use.

    Each row of `products` ends at the diagonal. It may start late, at the first row of a block that has
    nothing in common with earlier ones, as the levels of a category have not. Its multipliers then do too.

    With A the products, row j of M the multipliers (and 1 for column j itself) and d the pivots, column i
    overlaps the residual of column j by (M A)[j, i]. Taking that overlap over d[j] of row j from row i
    makes the two orthogonal. In the end M A M' = diag(d), so the inverse of A is M' diag(1 / d) M.
    """
    multipliers: list[list[Any]] = []
    pivots: list[Any] = []
    for i, row in enumerate(products):
        mine: list[Any] = []
        left, start = row[-1], i + 1 - len(row)
        for j, (theirs, pivot) in enumerate(zip(multipliers[start:], pivots[start:])):
            skipped = j - len(theirs)
            overlap = sum(map(mul, theirs, row[skipped:j] if skipped else row), row[j])
            share = overlap / pivot
            left = left - share * overlap
            mine[skipped:] = [*map(sub, mine[skipped:], map(mul, theirs, repeat(share))), -share]
        multipliers.append(mine)
        pivots.append(vet(mine, left))
    return multipliers, pivots


def magnifications(
    norms: Sequence[Any], multipliers: Sequence[Sequence[Any]], pivots: Sequence[Any]
) -> list[Any]:
    """How many times larger a relative error in the cross-products can be in each pivot.

    A pivot is m' A m, and an entry of A is off by up to ε times the norms of its two columns. So the pivot
    is off by up to ε (Σ |m| norm)².
    """
    return [
        sum(map(mul, map(abs, row), norms), own) ** 2 / square
        for row, own, square in zip(multipliers, norms, pivots)
    ]
