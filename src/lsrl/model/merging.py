"""Fits of separate shards become the fit of the whole."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain

from lsrl.core.moments import Moments
from lsrl.core.seasons import SEASONS
from lsrl.core.zones import joined_zone
from lsrl.data.row_list import RowList
from lsrl.data.values.same_level import respellings
from lsrl.data.values.units import standard_unit
from lsrl.exceptions import DataError, UsageError
from lsrl.model.errors import ErrorOptions
from lsrl.model.model import Model
from lsrl.model.solving import solve_or_explain

_SUMMER_SECONDS = 3600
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
    _require_one_spelling(models)
    xs = tuple(replace(x, zone=_zone_of(models, at)) for at, x in enumerate(first.xs))
    lost: Counter[str] = Counter()
    for model in models:
        lost.update({reason: rows.count for reason, rows in model.left_out.items()})
    moments = reduce(Moments.merge, (model.moments for model in models))
    return replace(
        first,
        solution=solve_or_explain(moments, first.terms, xs, {}),
        xs=xs,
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


def _require_one_spelling(models: Sequence[Model]) -> None:
    """One fit of all the rows would pool North with north, but each part's errors go by its own names."""
    for at, category in enumerate(models[0].terms.categories):
        parts = [model.moments.levels(at) for model in models]
        declared = {level for model in models for level in model.xs[category.variable].order}
        # A part that has both spellings was told that they differ.
        if any(respellings(Counter(levels)) for levels in parts):
            continue
        for label, level in respellings(Counter(chain(*parts))).items():
            if not {label, level} <= declared:
                raise DataError(
                    f"Cannot merge: {models[0].xs[category.variable].name!r} has {level!r} in one fit and "
                    f"{label!r} in another. Fit the files together, or spell the level in one way. If they "
                    "are two levels, give them names that differ by more than that."
                )


def _zone_of(models: Sequence[Model], at: int) -> str | None:
    """A season goes by the local clock, so its parts must share one."""
    zones = list(dict.fromkeys(model.xs[at].zone for model in models))
    has_season = any(each.variable == at and each.transform in SEASONS for each in models[0].terms.categories)
    if not has_season or len(zones) == 1:
        return zones[0]
    offsets = [_offsets_in(zone) for zone in zones]
    # Where the data gave only offsets, those of one place differ by its hour of summer time.
    if all(offsets) and max(chain(*offsets)) - min(chain(*offsets)) <= _SUMMER_SECONDS:
        if all(zone and "=" in zone for zone in zones):
            return joined_zone(filter(None, zones))
        if len(set(chain(*offsets))) == 1:
            return zones[0]
    raise DataError(
        f"Cannot merge: the seasons of {models[0].xs[at].name!r} go by the clocks of different time zones. "
        "Convert the dates to one zone, and fit them again."
    )


def _offsets_in(zone: str | None) -> list[int]:
    """In seconds. A named zone has none of its own."""
    if zone in (None, "UTC"):
        return [0]
    return [int(offset) for offset in re.findall(r"=(-?\d+)", zone or "")]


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
