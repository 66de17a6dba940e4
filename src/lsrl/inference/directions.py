"""Coefficients and hypotheses as directions in the surface's orthonormal coordinates."""

import math
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats
from lsrl.core.solution import SHORT, Solution, decimal
from lsrl.core.terms import Product, Term
from lsrl.model.model import Model

# A direction that keeps less of its length than this is worked out again in decimals.
_LEAST_KEPT = 1e-4


def coefficient_directions(solution: Solution) -> Floats:
    """A column of length 1 for each."""
    directions, found = exact_directions(solution), np.zeros((len(solution.order),) * 2)
    for row, column, square in zip(found, solution.terms.columns, solution.inverse_diagonal):
        length = SHORT.sqrt(square)
        row[list(directions[column])] = [SHORT.divide(value, length) for value in directions[column].values()]
    return found.T


def term_directions(solution: Solution) -> list[Floats]:
    """For each term, the hypothesis of its test, as orthonormal columns in the surface's coordinates.

    A coefficient is a direction times the coordinates of y. Dropping some coefficients loses just the part
    of y that lies along their directions. A type II test drops a term from the model without the terms that
    contain it, so it takes what the term's directions add to theirs.
    """
    terms, directions = solution.terms, exact_directions(solution)
    found = []
    for term, block in zip(terms.terms, terms.blocks):
        wider = [
            column
            for other, theirs in zip(terms.terms, terms.blocks)
            if _contains(other, term)
            for column in theirs
        ]
        found.append(
            orthonormal([directions[each] for each in (*wider, *block)], solution)[0][:, len(wider) :]
        )
    return found


def all_directions(solution: Solution) -> Floats:
    """Of all the terms together."""
    directions = exact_directions(solution)
    return orthonormal([directions[each] for block in solution.terms.blocks for each in block], solution)[0]


def _contains(other: Term, term: Term) -> bool:
    return set(term) < set(other)


def exact_directions(solution: Solution) -> dict[Product, dict[int, Decimal]]:
    found: dict[Product, dict[int, Decimal]] = {column: {} for column in solution.order}
    with localcontext(solution.context):
        for at, (row, norm) in enumerate(
            zip(solution.residual_columns(), map(Decimal.sqrt, solution.pivots))
        ):
            for column, value in row.items():
                found[column][at] = value / norm
    return found


def y_coordinates(solution: Solution) -> Floats:
    """The coordinates of y, over the root of its total sum of squares."""
    terms, moments = solution.terms, solution.moments
    with localcontext(solution.context) as context:
        overlaps = {each: decimal(moments.product(terms, each, terms.y), context) for each in solution.order}
        return np.array(
            [
                float(
                    sum(value * overlaps[each] for each, value in row.items())
                    / (pivot * solution.total).sqrt()
                )
                if solution.total
                else math.nan
                for row, pivot in zip(solution.residual_columns(), solution.pivots)
            ]
        )


def orthonormal(directions: list[dict[int, Decimal]], solution: Solution) -> tuple[Floats, float]:
    """By Gram-Schmidt, with the log of the squared volume that the directions span."""
    exact: NDArray[Any] = np.full((len(directions), len(solution.order)), Decimal(0))
    with localcontext(solution.context):
        lengths = [sum((value * value for value in each.values()), Decimal(0)).sqrt() for each in directions]
        for row, each, length in zip(exact, directions, lengths):
            row[list(each)] = [value / length for value in each.values()]
        basis, triangle = np.linalg.qr(exact.astype(float).T)
        kept = np.abs(np.diagonal(triangle))
        if kept.min(initial=1) < _LEAST_KEPT:
            for at, row in enumerate(exact):
                row -= (exact[:at] @ row) @ exact[:at] if at else 0
                length = (row @ row).sqrt()
                row /= length
                kept[at] = length
            basis = exact.astype(float).T
    return basis, 2 * (sum(float(length.ln(SHORT)) for length in lengths) + float(np.log(kept).sum()))


def mean_direction(model: Model) -> Floats:
    """Of length 1: the prediction for the average row or, without an intercept, the nearest to it."""
    terms, moments = model.terms, model.moments
    with localcontext(model.solution.context) as context:
        totals = {each: decimal(moments.product(terms, each), context) for each in model.solution.order}
        overlaps = [
            sum(value * totals[each] for each, value in row.items())
            / (pivot * decimal(moments.weight)).sqrt()
            for row, pivot in zip(model.solution.residual_columns(), model.solution.pivots)
        ]
    direction = np.array(overlaps, float)
    return direction / (np.linalg.norm(direction) or 1)
