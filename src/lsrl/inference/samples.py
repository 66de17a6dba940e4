"""Estimates x for each sample in a table of readings."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.data.naming import quote, require_type
from lsrl.data.request import ReadOptions, Request
from lsrl.data.source import Source
from lsrl.data.values.labels import labels_of
from lsrl.data.variable import require_same_unit
from lsrl.data.weights import usable_weights
from lsrl.exceptions import DataError
from lsrl.inference.calibration import DiscordantError, Estimate, calibrate
from lsrl.model.model import Model

_MOST_SAMPLES = 10_000
Reading = tuple[float, float]
"""With its weight, or NaN."""


def calibrate_samples(
    model: Model, data: Any, by: str | None, options: ReadOptions, *, extrapolate: bool
) -> list[Estimate]:
    """Rows with the same value of `by` are repeats. Without it, each row is a sample."""
    require_type("by", by, str | None, '"sample"')
    options = replace(options, keep_totals=True)  # every row gets an answer
    weighting = model.weighting
    request = Request(
        xs=(model.y.name,),
        by=(by,) if by else (),
        weights=weighting.rule if weighting and weighting.column not in (None, model.y.name) else None,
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


def _readings(source: Source) -> dict[str, list[Reading]]:
    selection = source.selection
    named_by = [*selection.by, *selection.labels][:1]
    samples: defaultdict[tuple[str | None, str], list[Reading]] = defaultdict(list)
    for cleaning in source.cleanings(all_columns=True):
        block, values = cleaning.block, cleaning.numbers[0].floats()
        weights = np.full(block.count, np.nan)
        if selection.weights is not None:
            weights = usable_weights(cleaning.numbers[-1].floats(), selection.weight_power)
        labels = labels_of(block.columns[named_by[0]]).to_list() if named_by else [None] * block.count
        for at in np.flatnonzero(cleaning.kept).tolist():
            label = None if labels[at] is None else str(labels[at])
            place = "" if label and selection.by else f"{selection.table.row_word} {block.first_row + at}"
            samples[label, place] += [] if math.isnan(values[at]) else [(values[at], weights[at])]
        if len(samples) > _MOST_SAMPLES:
            raise DataError(f"{selection.table.name} has more samples than the limit of {_MOST_SAMPLES:,}.")
    uses = Counter(label for label, _ in samples)
    return {
        (f"{label} ({place})" if label and uses[label] > 1 else label or place): readings
        for (label, place), readings in samples.items()
    }


def _estimate(model: Model, name: str, found: list[Reading], extrapolate: bool) -> Estimate:
    if not found:
        return Estimate((), "missing", math.nan, math.nan, math.nan, math.nan)
    readings, weights = np.array(found).T.tolist()
    # The readings' plain mean is as uncertain as if each had the harmonic mean of their weights.
    weight = (
        len(weights) / sum(1 / each for each in weights)
        if all(0 < each < math.inf for each in weights)
        else None
    )
    try:
        return calibrate(model, readings, weight=weight, extrapolate=extrapolate)
    except DiscordantError:
        return Estimate(tuple(readings), "discordant", math.nan, math.nan, math.nan, math.nan)
    except DataError as error:
        raise DataError(t"For {quote(name)}: {error.message}") from None
