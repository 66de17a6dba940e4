"""Each term's type II test, and how much the others inflate its variance."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import Anova, FTest, anova
from lsrl.core.elimination import orthogonalise
from lsrl.core.solution import SHORT, Solution, decimal, root, sparse_order
from lsrl.core.terms import CONSTANT, Product
from lsrl.inference.directions import (
    all_directions,
    exact_directions,
    orthonormal,
    term_directions,
    y_coordinates,
)
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class TermTest:
    sum_of_squares: float
    test: FTest
    vif: float


def term_tests(model: Model) -> list[TermTest]:
    solution, found = model.solution, []
    coordinates, each_direction = y_coordinates(solution), exact_directions(solution)
    for block, directions in zip(solution.terms.blocks, term_directions(solution)):
        shares = directions.T @ coordinates
        removed, test = (
            float(solution.total) * float(shares @ shares),
            hypothesis_test(model, directions, coordinates),
        )
        found.append(TermTest(removed, test, _inflation(solution, block, each_direction)))
    return found


def hypothesis_test(model: Model, directions: Floats, coordinates: Floats) -> FTest:
    """That y has nothing along these directions. `coordinates` are from `y_coordinates`."""
    with np.errstate(all="ignore"):
        return model.covariance.wald_test(
            directions,
            directions.T @ coordinates * root(model.solution.total) / np.float64(model.covariance.sd),
        )


def overall_test(model: Model) -> Anova:
    """The sums of squares, with a test of all the terms together by the model's own errors."""
    table, solution = anova(model.solution), model.solution
    if model.covariance.kind == "classical":
        return table
    test = hypothesis_test(model, all_directions(solution), y_coordinates(solution))
    return replace(table, f=test.f, p_value=test.p_value)


def _inflation(
    solution: Solution, block: list[Product], directions: dict[Product, dict[int, Decimal]]
) -> float:
    """Fox and Monette's: the volume of the term's confidence region, over what it would be alone, squared."""
    terms, moments = solution.terms, solution.moments
    if len(terms.terms) == 1 or not block:
        return 1.0 if block else math.nan
    order, starts = sparse_order([CONSTANT] * terms.intercept + block)
    with localcontext(solution.context) as context:
        products = [
            [decimal(moments.product(terms, a, b), context) for b in order[start : at + 1]]
            for at, (a, start) in enumerate(zip(order, starts))
        ]
        pivots = orthogonalise(products, lambda _, left: left)[1]
        alone = Decimal(math.prod(pivots)) / (decimal(moments.weight, context) if terms.intercept else 1)
    return math.exp(
        min(float(alone.ln(SHORT)) + orthonormal([directions[each] for each in block], solution)[1], 709)
    )
