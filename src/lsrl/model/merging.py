"""Fits of separate shards become the fit of the whole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from lsrl.core.moments import Moments
from lsrl.data.row_list import RowList
from lsrl.data.values.units import standard_unit
from lsrl.exceptions import DataError, UsageError
from lsrl.model.errors import ErrorOptions
from lsrl.model.model import Model
from lsrl.model.solving import solve_or_explain

_DIFFERENCES = {
    "degree": "they are of different degrees",
    "intercept": "only some have an intercept",
    "response": "only some take the log of y, or another transform",
    "scales": "only some take the log of x, or another transform",
    "terms": "their terms are not the same",
}


def merge_models(models: Sequence[Model]) -> Model:
    """The sums alone. The errors and the limit of leverage are left to be worked out."""
    if not models:
        raise UsageError("There is nothing to merge.")
    first = models[0]
    for model in models:
        if not model.moments.n:
            raise DataError("A fit can be merged only if it has its means, standard deviations and n.")
        if difference := _difference(first, model):
            raise DataError(f"Cannot merge fits of different models: {difference}.")
    lost: Counter[str] = Counter()
    for model in models:
        lost.update({reason: rows.count for reason, rows in model.left_out.items()})
    moments = reduce(Moments.merge, (model.moments for model in models))
    return replace(
        first,
        solution=solve_or_explain(moments, first.terms, first.xs, {}),
        left_out={reason: RowList(count) for reason, count in lost.items()},
        origin="merged",
        leverage_limit=None,
        error_options=ErrorOptions(sigma=first.error_options.sigma),
        errors=None,
        caveats={},
        was_clear=False,
        is_poor=False,
        inputs=tuple(path for model in models for path in model.inputs),
    )


def _difference(first: Model, second: Model) -> str | None:
    if len(first.xs) != len(second.xs):
        return "they have different numbers of predictors"
    if (first.weighting, first.error_options.sigma) != (second.weighting, second.error_options.sigma):
        return "they are not weighted alike"
    names = [[x.name for x in model.xs] for model in (first, second)]
    if names[0] != names[1] and sorted(names[0]) == sorted(names[1]):
        return "their predictors are not in the same order"
    for a, b in zip((*first.xs, first.y), (*second.xs, second.y)):
        if a.name.casefold() != b.name.casefold():
            return f"one has {a.name!r} where another has {b.name!r}"
        if a.kind != b.kind:
            return f"{a.name!r} is a {a.kind} in one and a {b.kind} in another"
        if a.unit and b.unit and standard_unit(a.unit) != standard_unit(b.unit):
            return f"{a.name!r} is in {a.unit} in one and in {b.unit} in another"
    return next(
        (
            how
            for name, how in _DIFFERENCES.items()
            if getattr(first.terms, name) != getattr(second.terms, name)
        ),
        None,
    )
