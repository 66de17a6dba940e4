"""Predicts for every row of a table, a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from lsrl.core.column import Floats
from lsrl.core.zones import in_zone
from lsrl.data.naming import require_type
from lsrl.data.request import ReadOptions, Request
from lsrl.data.rows.cleaning import Cleaning
from lsrl.data.source import Source
from lsrl.data.values.typed import is_of_kind
from lsrl.data.variable import require_same_unit
from lsrl.data.weights import usable_weights
from lsrl.inference.new_values import NewValues, known_levels, wrong_kind
from lsrl.inference.prediction import Predictions, predict
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class Scored:
    cleaning: Cleaning
    predictions: Predictions
    residuals: Floats | None
    """Where the table has y."""


def open_for_scoring(
    model: Model, data: Any, sheet: str | None, options: ReadOptions, *, is_lenient: bool = False
) -> Source:
    require_type("read", options, ReadOptions, 'lsrl.ReadOptions(decimal="comma")')
    weighting = model.weighting
    request = Request(
        xs=tuple(x.name for x in model.xs),
        y=model.y.name,
        weights=weighting.rule if weighting and weighting.column else None,
        sheet=sheet,
        is_category={at: x.kind == "category" for at, x in enumerate(model.xs)},
        y_words=model.y.order,
        needs_y=False,
        is_lenient=is_lenient or options.skip_bad_cells,
        doubts_points=model.formats.get("decimal") == "comma",
        # The model's own levels settle what each label means.
        options=replace(options, keep_totals=True, keep_markers=True, keep_spellings=True),
    )
    source = Source(data, request)
    source.settle()
    for slot, theirs in enumerate(source.variables()):
        require_same_unit(
            (*model.xs, model.y)[slot], theirs.unit, source.selection.table.name, model.extent(slot)
        )
    return source


def score(model: Model, source: Source, *, extrapolate: bool) -> Iterator[Scored]:
    count = len(model.xs)
    for cleaning in source.cleanings(all_columns=True):
        xs = [
            known_levels(model, at, x) if x.kind == "category" else x
            for at, x in enumerate(cleaning.fitted[:count])
        ]
        others = [numbers.floats() for numbers in cleaning.fitted[count:]]
        gaps = [numbers.gaps for numbers in xs]
        for variable, numbers, missing in zip(model.xs, xs, gaps):
            if not is_of_kind(variable, numbers.kind) and not missing.all():
                raise wrong_kind(variable, numbers.kind)
        weights = None
        if cleaning.selection.weights is not None:
            weights = usable_weights(others[-1], cleaning.selection.weight_power)
        new = NewValues([in_zone(each.column, x.zone) for each, x in zip(xs, model.xs)], gaps, weights)
        made = predict(model, new, extrapolate=extrapolate, with_intervals=True)
        yield Scored(cleaning, made, None if cleaning.selection.y is None else others[0] - made.predicted)
