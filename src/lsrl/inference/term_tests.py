"""Each term's type II test, and how much the others inflate its variance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance
from lsrl.core.distributions import FTest, anova
from lsrl.core.elimination import orthogonalise
from lsrl.core.solution import SHORT, decimal, root, sparse_order
from lsrl.core.terms import CONSTANT, Product, Term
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
    for term, block, directions in zip(
        solution.terms.terms, solution.terms.blocks, term_directions(solution)
    ):
        shares = directions.T @ coordinates
        removed = float(solution.total) * float(shares @ shares)
        test = hypothesis_test(model, directions, coordinates)
        textbook = _wald_test(model, model.textbook, directions, coordinates)
        found.append(TermTest(removed, test, textbook, _inflation(model, term, block, each_direction)))
    return found


def hypothesis_test(model: Model, directions: Floats, coordinates: Floats) -> FTest:
    """That y has nothing along these directions. `coordinates` are from `y_coordinates`.

    Robust errors that lsrl chose itself must not cost a test. Where too little is left of theirs, the
    textbook's stands, and is labelled so.
    """
    test = _wald_test(model, model.covariance, directions, coordinates)
    least = (
        {"found": _LEAST_JOINT_DOF, "binary": _LEAST_JOINT_DOF, "hint": model.textbook.dof / 2}.get(
            model.errors.basis, 0
        )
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
    model: Model, term: Term, block: list[Product], directions: dict[Product, dict[int, Decimal]]
) -> float:
    """Fox and Monette (1992): the squared volume of its confidence region, over what that would be alone."""
    solution, terms, moments = model.solution, model.terms, model.moments
    if len(terms.terms) == 1 or not block:
        return 1.0 if block else math.nan
    if terms.is_hierarchical and len(terms.factors) + len(terms.terms) > 2 * terms.predictors:
        return _inflation_beside_its_relatives(model, term)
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


def _inflation_beside_its_relatives(model: Model, term: Term) -> float:
    """A product or a power is correlated with its own parts by the mere choice of origin and baseline. So a
    term is judged after its parts, and without the terms that contain it."""
    terms = model.terms
    coordinates = np.linalg.inv(model.surface.orthonormal)
    variables = [{each.variable for each in other} for other in terms.terms]
    own = {each.variable for each in term}

    def columns(is_wanted: Callable[[set[int]], bool]) -> list[int]:
        chosen = (
            block
            for other, its, block in zip(terms.terms, variables, terms.blocks)
            if other != term and is_wanted(its)
        )
        return [0, *(terms.basis[each] for block in chosen for each in block)]

    def log_volume(beside: list[int]) -> float:
        mine = [terms.basis[each] for each in terms.blocks[terms.terms.index(term)]]
        return 2 * float(
            np.log(np.abs(np.diagonal(np.linalg.qr(coordinates[beside + mine].T, "r"))[len(beside) :])).sum()
        )

    return math.exp(
        min(log_volume(columns(lambda its: its <= own)) - log_volume(columns(lambda its: not its > own)), 709)
    )
