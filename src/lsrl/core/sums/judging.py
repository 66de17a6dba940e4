"""What to subtract before summing in doubles, and whether rounding then cost few enough digits."""

import math
from collections.abc import Iterator
from itertools import chain
from operator import mul

import numpy as np

from lsrl.core.elimination import MOST_TREND, orthogonalise
from lsrl.core.rows import Rows
from lsrl.core.sums.blockwise import MOST_PAIRED, Products
from lsrl.core.sums.shifted import Shift, fill_matrix
from lsrl.core.terms import Terms


def promising_shifts(pilot: Rows, terms: Terms, limit: float) -> Iterator[Shift]:
    """From cheapest to dearest, the shifts that would do for a few rows spread through the data."""
    values = [each.values for each in pilot.variables]
    origins = [_origin(sorted(each.tolist())) for each in values]
    matrix = np.empty((terms.design.width, len(pilot)))
    fill_matrix(matrix, values, pilot.weight_values, terms.design, Shift(origins))
    products = [row[: i + 1] for i, row in enumerate(matrix.dot(matrix.T).tolist())]
    for row in products:  # a column that is constant here may well vary elsewhere
        row[-1] = row[-1] or 1.0
    if not (inverse := _inverse_factor(products)):
        return
    most = math.sqrt(limit)
    *others, of_y = _amplifications(products, inverse)
    is_close = of_y >= most
    if max(others) >= most or (is_close and _is_too_close(products, inverse[-1])):
        return
    choices = [origins]
    # The sums of cells are judged later, and as if they were taken about the middle.
    if terms.design.is_plain and not terms.categories and any(origins):
        spare = [most - factor for factor in others] + [(math.sqrt(MOST_TREND) if is_close else most) - of_y]
        needed = _needed(origins, inverse, spare, math.sqrt(products[0][0]))
        choices = [needed, origins] if needed != origins else choices
    if not is_close:
        yield from map(Shift, choices)
    constant, *trend = (-weight / inverse[-1][-1] for weight in inverse[-1][:-1])
    for *chosen, _ in choices if is_close else [origins]:
        height = constant - sum(b * (origin - taken) for b, origin, taken in zip(trend, origins, chosen))
        yield Shift([*chosen, origins[-1] + (round(height) if pilot.y.is_integer else height)], trend)


def _is_too_close(products: Products, of_y: list[float]) -> bool:
    """Whether even what is left of y would be mostly rounding."""
    return sum(weight * weight * row[-1] for weight, row in zip(of_y[1:-1], products[1:])) > 2 * MOST_TREND


def _origin(ordered: list[float]) -> float:
    """Zero where that lies among the values, since any other origin costs a copy."""
    middle = ordered[len(ordered) // 2]
    return 0 if abs(middle) < ordered[-len(ordered) // 4] - ordered[len(ordered) // 4] else middle


def _needed(origins: list[float], inverse: Products, spare: list[float], root: float) -> list[float]:
    """With zero for each that may be left in. It would lengthen its own column, and the constant's part."""
    shares = 2 * root * len(origins)
    return [
        0
        if all(abs(row[at] * origin) * shares < room for row, room in zip(inverse[at:], spare[at:]))
        else origin
        for at, origin in enumerate(origins, start=1)
    ]


def magnification(products: Products, shift: Shift, varies: list[bool]) -> float:
    """Of the sums' rounding, in any pivot or the slope. A column may be all zero only if it is constant."""
    squares = [row[-1] for row in products]
    present = [at for at, square in enumerate(squares) if square or varies[at]]
    if not all(1e-200 < squares[at] < 1e200 for at in present):
        return math.inf
    if (
        shift.trend
        and sum(b * b * square for b, square in zip(shift.trend, squares[1:])) > MOST_TREND * squares[-1]
    ):
        return math.inf
    worst = _slope_magnification(products, shift)
    if len(present) < len(products):
        products = [[products[i][j] for j in present if j <= i] for i in present]
    inverse = _inverse_factor(products)
    return max(worst, (factor := max(_amplifications(products, inverse))) * factor) if inverse else math.inf


def _inverse_factor(products: Products) -> Products | None:
    """Of Cholesky's: each column's multipliers, and a 1 for itself, over the root of its pivot."""
    if not math.isfinite(sum(map(sum, products))):
        return None
    try:
        if len(products) <= MOST_PAIRED:
            multipliers, pivots = orthogonalise(products, lambda _, square: square)
            return [[m / root for m in (*row, 1)] for row, root in zip(multipliers, map(math.sqrt, pivots))]
        lower = np.zeros((len(products), len(products)))
        lower[np.tri(len(products), dtype=bool)] = list(chain.from_iterable(products))
        norms = np.sqrt(lower.diagonal())
        inverse = np.linalg.inv(np.linalg.cholesky(lower / norms / norms[:, None])) / norms
        return [row[: i + 1] for i, row in enumerate(inverse.tolist())]
    except ArithmeticError, ValueError:
        return None


def _amplifications(products: Products, inverse: Products) -> list[float]:
    """The roots of `elimination.magnifications`."""
    norms = [math.sqrt(row[-1]) for row in products]
    return [sum(map(mul, map(abs, row), norms)) for row in inverse]


def _slope_magnification(products: Products, shift: Shift) -> float:
    """A slope near zero is a small difference of large sums."""
    if len(products) != 3:
        return 0
    (weight,), (x, xx), (y, xy, yy) = products
    centred = xy - x * y / weight + (shift.trend[0] * (xx - x * x / weight) if shift.trend else 0)
    size = math.sqrt(xx) * math.sqrt(yy) + 4 * abs(x * y / weight)
    return size / abs(centred) if centred else math.inf
