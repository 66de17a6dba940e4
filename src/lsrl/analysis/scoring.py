"""Predicts for every row of a table, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lsrl.analysis.new_values import NewValues, require_same_kind
from lsrl.analysis.prediction import Predictions, predict
from lsrl.core.column import Floats
from lsrl.data.cleaning import Cleaning
from lsrl.data.request import ReadOptions, Request
from lsrl.data.source import Source
from lsrl.data.variable import units_conflict
from lsrl.errors import DataError
from lsrl.fitting.model import Model


@dataclass(frozen=True, slots=True)
class Scored:
    cleaning: Cleaning
    predictions: Predictions
    residuals: Floats | None
    """Where the table has y."""


def open_for_scoring(model: Model, data: Any, sheet: str | None, options: ReadOptions) -> Source:
    weighting = model.weighting
    request = Request(
        xs=tuple(x.name for x in model.xs),
        y=model.y.name,
        weights=weighting.name if weighting and not weighting.power else None,
        sheet=sheet,
        needs_y=False,
        options=replace(options, keep_totals=True),
    )
    source = Source(data, request)
    if source.selection.table.is_repeatable:
        source.settle()
    for mine, theirs in zip((*model.xs, model.y), source.variables()):
        if units_conflict(mine.unit, theirs.unit):
            raise DataError(
                f"The model has {mine.name!r} in {mine.unit}, but {source.selection.table.name} has it in "
                f"{theirs.unit}."
            )
    return source


def score(model: Model, source: Source, *, extrapolate: bool) -> Iterator[Scored]:
    count = len(model.xs)
    for cleaning in source.cleanings(all_columns=True):
        xs, others = cleaning.numbers[:count], [numbers.floats() for numbers in cleaning.numbers[count:]]
        gaps = [numbers.gaps for numbers in xs]
        for variable, numbers, missing in zip(model.xs, xs, gaps):
            if not missing.all():
                require_same_kind(variable, numbers.kind)
        weights = None if cleaning.selection.weights is None else np.where(others[-1] > 0, others[-1], np.nan)
        new = NewValues([numbers.column for numbers in xs], np.any(gaps, axis=0), weights)
        made = predict(model, new, extrapolate=extrapolate, with_intervals=True)
        yield Scored(cleaning, made, None if cleaning.selection.y is None else others[0] - made.predicted)
