"""Estimates x for each sample in a table of readings."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.data.naming import quote, require_type
from lsrl.data.request import ReadOptions, Request
from lsrl.data.source import Source
from lsrl.data.values.labels import labels_of
from lsrl.data.variable import require_same_unit
from lsrl.errors import DataError
from lsrl.inference.calibration import DiscordantError, Estimate, calibrate
from lsrl.model.model import Model

_MOST_SAMPLES = 10_000


def calibrate_samples(
    model: Model, data: Any, by: str | None, options: ReadOptions, *, extrapolate: bool
) -> list[Estimate]:
    """Rows with the same value of `by` are repeats. Without it, each row is a sample."""
    require_type("by", by, str | None, '"sample"')
    options = replace(options, keep_totals=True)  # every row gets an answer
    request = Request(
        xs=(model.y.name,),
        by=(by,) if by else (),
        needs_y=False,
        doubts_points=model.formats.get("decimal") == "comma",
        options=options,
    )
    source = Source(data, request)
    source.settle()
    require_same_unit(model.y, source.variables()[0].unit, source.selection.table.name)
    return [
        replace(_estimate(model, name, readings, extrapolate), sample=name)
        for name, readings in _readings(source).items()
    ]


def _readings(source: Source) -> dict[str, list[float]]:
    selection = source.selection
    named_by = [*selection.by, *selection.labels][:1]
    samples: defaultdict[str, list[float]] = defaultdict(list)
    for cleaning in source.cleanings(all_columns=True):
        block, values = cleaning.block, cleaning.numbers[0].floats().tolist()
        labels = labels_of(block.columns[named_by[0]]).to_list() if named_by else [None] * block.count
        for at in np.flatnonzero(cleaning.kept).tolist():
            place = f"{selection.table.row_word} {block.first_row + at}"
            name = str(labels[at]) if selection.by else f"{labels[at]} ({place})"
            samples[place if labels[at] is None else name] += [] if math.isnan(values[at]) else [values[at]]
        if len(samples) > _MOST_SAMPLES:
            raise DataError(f"{selection.table.name} has more samples than the limit of {_MOST_SAMPLES:,}.")
    return samples


def _estimate(model: Model, name: str, readings: list[float], extrapolate: bool) -> Estimate:
    if not readings:
        return Estimate((), "missing", math.nan, math.nan, math.nan, math.nan)
    try:
        return calibrate(model, readings, weight=None, extrapolate=extrapolate)
    except DiscordantError:
        return Estimate(tuple(readings), "discordant", math.nan, math.nan, math.nan, math.nan)
    except DataError as error:
        raise DataError(f"For {quote(name)}: " + error.message) from None
