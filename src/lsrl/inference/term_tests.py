"""Each term's type II test, and how much the others inflate its variance."""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance
from lsrl.core.distributions import FTest, anova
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

_LEAST_JOINT_DOF = 5


@dataclass(frozen=True, slots=True)
class TermTest:
    sum_of_squares: float
    test: FTest
    textbook: FTest
    vif: float


def term_tests(model: Model) -> list[TermTest]:
    solution, found = model.solution, []
    coordinates, each_direction = y_coordinates(solution), exact_directions(solution)
    for block, directions in zip(solution.terms.blocks, term_directions(solution)):
        shares = directions.T @ coordinates
        removed = float(solution.total) * float(shares @ shares)
        test = hypothesis_test(model, directions, coordinates)
        textbook = _wald_test(model, model.textbook, directions, coordinates)
        found.append(TermTest(removed, test, textbook, _inflation(solution, block, each_direction)))
    return found


def hypothesis_test(model: Model, directions: Floats, coordinates: Floats) -> FTest:
    """That y has nothing along these directions. `coordinates` are from `y_coordinates`.

    Robust errors that lsrl chose itself must not cost a test. Where too little is left of theirs, the
    textbook's stands, and is labelled so.
    """
    test = _wald_test(model, model.covariance, directions, coordinates)
    least = (
        {"found": _LEAST_JOINT_DOF, "hint": model.textbook.dof / 2}.get(model.errors.basis, 0)
        if model.errors
        else 0
    )
    if test.errors == "robust" and test.df > 1 and test.residual_df < least:
        return _wald_test(model, model.textbook, directions, coordinates)
    return test


def _wald_test(model: Model, covariance: Covariance, directions: Floats, coordinates: Floats) -> FTest:
    with np.errstate(all="ignore"):
        estimates = directions.T @ coordinates * root(model.solution.total) / np.float64(covariance.sd)
        return covariance.wald_test(directions, estimates)


def overall_test(model: Model) -> FTest:
    """Of all the terms together, by the model's own errors."""
    solution = model.solution
    if model.covariance.kind == "classical":
        return FTest(anova(solution).f, solution.terms.count, solution.dof_residual)
    return hypothesis_test(model, all_directions(solution), y_coordinates(solution))


def _inflation(
    solution: Solution, block: list[Product], directions: dict[Product, dict[int, Decimal]]
) -> float:
    """Fox and Monette (1992): the squared volume of its confidence region, over what that would be alone."""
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
