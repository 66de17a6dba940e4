"""One pass over a source, and a search of its sums, give the best model of each size."""

from decimal import Context
from functools import partial, reduce

import numpy as np

from lsrl.advice import option
from lsrl.core.folds import Folding
from lsrl.core.moments import Moments
from lsrl.core.subsets.candidates import Candidates, candidates_of
from lsrl.core.subsets.search import search
from lsrl.core.terms import Terms
from lsrl.data.naming import quote
from lsrl.data.source import Source
from lsrl.exceptions import DataError, UsageError
from lsrl.model.errors import ErrorOptions
from lsrl.model.fitting import if_sums_suffice, model_of
from lsrl.model.folds import fold_moments
from lsrl.model.model import Model
from lsrl.model.shortlist import Shortlist
from lsrl.model.solving import too_few_rows, with_levels
from lsrl.model.specification import Specification

LEAST_ROWS = 8
MOST_COLUMNS = 200
_LEAST_FOLDS = 3
_SPARE_ROWS = 2
_LONG = Context(prec=200, Emax=10**8, Emin=-(10**8))


def shortlist_of(spec: Specification) -> tuple[Shortlist, Source]:
    source, terms, options = spec.open()
    if len(terms.terms) < 2:
        raise UsageError(
            t"There is only one term, so there is nothing to choose. Name several predictors with "
            t"{option('x')}, or with {option('formula', 'y ~ a + b + c')}."
        )
    if terms.categories and not terms.intercept:
        raise UsageError("Without an intercept a category stands in for it, and cannot be left out. Keep it.")
    _require_few(max(len(terms.terms), len(terms.design.monomials) - 1))
    folds = fold_moments(source, source.read, Folding(terms), options)
    if not folds:  # a fit's refusal names a column that is empty
        model_of(spec, source, terms, options, None)
    _require_folds(folds, source, options)
    moments = reduce(Moments.merge, folds)
    *xs, y = spec.variables(source, terms)
    levelled = with_levels(terms, moments, xs)
    _require_few(levelled.count)
    candidates = candidates_of(levelled)
    largest_fold = max(fold.n for fold in folds)
    training_rows = moments.n - largest_fold
    context, most_columns = _LONG, None
    if levelled.parameters + _SPARE_ROWS <= training_rows:
        folds, model = _full_model(spec, source, terms, options, folds, moments)
        context, moments = model.solution.context, model.moments
    else:
        most_columns = training_rows // 2
        _require_room(candidates, most_columns, moments.n)
    if not _varies(moments, terms):
        raise DataError(f"{quote(y.name)} does not vary, so there is nothing to predict.")
    shortlist = Shortlist(
        terms=levelled,
        xs=tuple(xs),
        y=y,
        moments=moments,
        left_out=frozendict(source.left_out()),
        candidates=candidates,
        search=search(folds, levelled, candidates, context, most_columns),
        shares=np.array([float(fold.weight / moments.weight) for fold in folds]),
        largest_fold=largest_fold,
        cluster=next((each.header for each in options.cluster), None),
    )
    return shortlist, source


def _full_model(
    spec: Specification,
    source: Source,
    terms: Terms,
    options: ErrorOptions,
    folds: list[Moments],
    moments: Moments,
) -> tuple[list[Moments], Model]:
    """What a fit would refuse is refused here, and sums that rounding may have spoilt are made again."""
    solved = partial(model_of, spec, source, terms, options)
    if model := if_sums_suffice(solved, terms, moments):
        return folds, model
    folds = fold_moments(source, source.reread, Folding(terms, exact=True), options)
    return folds, solved(reduce(Moments.merge, folds))


def _require_few(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(
            f"The candidates need {columns:,} or more coefficients, and the limit for a search is "
            f"{MOST_COLUMNS}. Leave some out."
        )


def _require_folds(folds: list[Moments], source: Source, options: ErrorOptions) -> None:
    n = sum(fold.n for fold in folds)
    if n < LEAST_ROWS:
        raise too_few_rows(n, LEAST_ROWS, source.left_out())
    if len(folds) < _LEAST_FOLDS:
        raise DataError(
            t"{quote(options.cluster[0].header)} has too few groups to try the search on new ones. Make it a "
            t"candidate, in place of {option('cluster')}."
        )


def _require_room(candidates: Candidates, most_columns: int, n: int) -> None:
    first = (block for block, needs in zip(candidates.blocks, candidates.needs) if not needs)
    if all(len(block) > most_columns for block in first):
        raise DataError(f"{n:,} rows are too few to try any of these terms on new cases. Join some levels.")


def _varies(moments: Moments, terms: Terms) -> bool:
    """By more than the arithmetic's own noise, which weights can leave."""
    squares = moments.sums[-1][-1]
    if not terms.intercept:
        return squares > 0
    return moments.centred(-1, -1) * 10**40 > squares
