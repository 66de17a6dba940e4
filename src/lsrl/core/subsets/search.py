"""The best subset of each size, and how well the same search predicts rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Literal

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.moments import Moments
from lsrl.core.subsets.candidates import Candidates, Subset
from lsrl.core.subsets.exhaustive import exhaustive
from lsrl.core.subsets.matrices import Matrix, inverted, part, residual_weights
from lsrl.core.subsets.products import Products, products_of
from lsrl.core.subsets.steps import Leaders, both_ways, forwards
from lsrl.core.terms import Terms

Method = Literal["exhaustive", "steps", "forwards"]
MOST_EXHAUSTIVE = 50
# In entries of matrices, not in seconds, so that every machine gives the same answer.
_BUDGET = 60_000_000
_COST_OF_DECIMALS = 50
_LEEWAY_OF_FOLDS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """Its lists go by size, from no term at all. Squared errors are shares of the total sum of squares."""

    method: Method
    subsets: list[Subset]
    unexplained: list[Decimal]
    missed: Floats
    """For each fold, the squared errors in its rows of the subsets that the other rows led to."""
    total: Decimal
    is_in_decimals: bool


def search(
    folds: Sequence[Moments], terms: Terms, candidates: Candidates, context: Context, most_columns: int | None
) -> Search:
    """With `most_columns`, the full model cannot be fitted, and the search only steps forwards."""
    with localcontext(context):
        products = products_of(folds, terms, is_full_rank=most_columns is None)
        trainings = [products.definite(products.whole - fold) for fold in products.folds]
        whole = products.whole
        method: Method = "forwards"
        if most_columns is None:
            method, found = _by_best_method(
                list(map(products.about_own_means, [whole, *trainings])), candidates
            )
        else:
            whole = products.definite(whole)
            centred = map(products.about_own_means, [whole, *trainings])
            found = [forwards(matrix, candidates, most_columns) for matrix in centred]
        sizes = range(1, min(map(len, found)) + 1)
        own, *others = [[frozenset[int](), *(leaders[size][1] for size in sizes)] for leaders in found]
        missed = [
            [_squared_error(products, candidates.columns(subset), training, fold) for subset in subsets]
            for subsets, training, fold in zip(others, trainings, products.folds)
        ]
        # An error in the coefficients enters the least sum of squares only by its square.
        unexplained = [
            _squared_error(products, candidates.columns(each), whole, products.exact) for each in own
        ]
    return Search(
        method=method,
        subsets=own,
        unexplained=unexplained,
        missed=np.array(missed, float),
        total=products.y_unit,
        is_in_decimals=whole.dtype == object,
    )


def _by_best_method(matrices: list[Matrix], candidates: Candidates) -> tuple[Method, list[Leaders]]:
    """One method for all rows and for every fold, or the folds would measure another search."""
    inverses = list(map(inverted, matrices))
    stepped = [both_ways(matrix, inverse, candidates) for matrix, inverse in zip(matrices, inverses)]
    if len(candidates) > MOST_EXHAUSTIVE:
        return "steps", stepped
    budget = _BUDGET
    if matrices[0].dtype == object:
        budget //= _COST_OF_DECIMALS
    found: list[Leaders] = []
    for inverse, leaders in zip(inverses, stepped):
        best = exhaustive(inverse, candidates, leaders, budget * (_LEEWAY_OF_FOLDS if found else 1))
        if best is None:
            return "steps", stepped
        found.append(best)
    return "exhaustive", found


def _squared_error(products: Products, columns: list[int], fitted: Matrix, tested: Matrix) -> Decimal:
    """In the rows that are `tested`, of the coefficients from those that are `fitted`."""
    if products.has_constant:
        columns = [0, *(column + 1 for column in columns)]
    weights = residual_weights(part(fitted, columns))
    if tested.dtype == object:
        weights = np.array(list(map(Decimal, weights)))
    return max(Decimal(weights @ part(tested, columns) @ weights), Decimal(0))
