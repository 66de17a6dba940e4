"""Whether one fit is another with terms left out, and the F test of those terms."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lsrl.core.column import Column
from lsrl.core.distributions import FTest, f_test
from lsrl.core.rows import Rows
from lsrl.core.solution import SHORT
from lsrl.core.terms import Product
from lsrl.data.variable import Variable
from lsrl.inference.comparison import Entry, are_comparable
from lsrl.inference.directions import y_coordinates
from lsrl.inference.term_tests import hypothesis_test
from lsrl.model.model import Model


def nested_tests(entries: Sequence[Entry], rows: Sequence[Rows | None]) -> list[tuple[int, int, FTest]]:
    """The F test of each fit against the smallest other that has all its terms, on the same rows."""
    models, found = [entry.model for entry in entries], []
    for at, small in enumerate(models):
        larger = [
            other
            for other, large in enumerate(models)
            if _is_nested(small, large)
            and (
                not (entries[at].errors and entries[other].errors)
                or are_comparable([entries[at], entries[other]])
            )
        ]
        if larger:
            other = min(larger, key=lambda each: models[each].terms.parameters)
            found.append((at, other, _test(small, models[other], rows[other])))
    return found


def _test(small: Model, model: Model, rows: Rows | None) -> FTest:
    """By the larger fit's errors, where its rows show what it adds."""
    solution = model.solution
    count = solution.terms.parameters - small.terms.parameters
    names = [x.name for x in model.xs]
    if model.covariance.kind == "classical":
        removed = float(SHORT.divide(small.solution.error - solution.error, solution.total or 1))
        return f_test(removed, count, solution.unexplained, solution.dof_residual)
    if rows is None:
        return FTest(math.nan, count, 0)
    xs = rows.xs
    ours = model.surface.coordinates(model.surface.design(xs))
    theirs = small.surface.coordinates(
        small.surface.design([_as_kind(xs[names.index(x.name)], x) for x in small.xs])
    )
    added = np.linalg.svd(np.linalg.lstsq(ours.T, theirs.T)[0])[0][:, -count:]
    return hypothesis_test(model, added, y_coordinates(solution))


def _as_kind(column: Column, x: Variable) -> Column:
    """A category of numbers, as the numbers."""
    return (
        Column(np.array(list(map(_number, column.levels)))[column.values])
        if column.levels and x.kind != "category"
        else column
    )


def _number(level: str) -> float:
    try:
        return float(level)
    except ValueError:
        return 0


def _is_nested(small: Model, large: Model) -> bool:
    ours, theirs = small.moments, large.moments
    if small.terms.parameters >= large.terms.parameters or not small.knows_centre or not large.knows_centre:
        return False
    if (ours.n, small.terms.response, small.weighting) != (theirs.n, large.terms.response, large.weighting):
        return False
    spanned, needed = _spans(large), _spans(small)
    return (
        all(
            any(
                _lies_in(key, other) and (key != other or _agree(total, their_total))
                for other, their_total in spanned.items()
            )
            for key, total in needed.items()
        )
        and _agree(ours.sums[-1][-1], theirs.sums[-1][-1])
        and _agree(ours.weight, theirs.weight)
    )


_Key = tuple[tuple[tuple[str, str], ...], frozenset[tuple[str, str]]]


def _spans(model: Model) -> dict[_Key, Fraction]:
    """The numbers and categories of each term, by name; and a sum that tells whether two are the same."""
    terms, found = model.terms, dict[_Key, Fraction]()
    for term in [()] * terms.intercept + list(terms.terms):
        categories = frozenset(
            (model.xs[each.variable].name, each.transform) for each in term if each.is_category
        )
        for monomial in terms.monomials(term):
            numbers = tuple(
                sorted(
                    (model.xs[terms.scales[at].variable].name, terms.scales[at].transform) for at in monomial
                )
            )
            found[numbers, categories] = model.moments.product(terms, Product(monomial), Product(monomial))
    return found


def _lies_in(small: _Key, large: _Key) -> bool:
    """A level for each value of a number spans every function of it."""
    as_levels = {(name, "factor") for name, _ in small[0]} & large[1]
    rest = tuple(each for each in small[0] if (each[0], "factor") not in as_levels)
    return rest == large[0] and small[1] <= large[1]


def _agree(first: Fraction, second: Fraction) -> bool:
    return abs(first - second) * 10**10 <= abs(first)
