"""The pass that draws the rows for the checks and plots."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
lazy import polars as pl

from lsrl.analysis.errors.clocks import clocks_in
from lsrl.analysis.other_columns import block_of, other_columns
from lsrl.analysis.passes import revisit_groups
from lsrl.analysis.row_sample import BY_ROW, OtherColumns, RowBlock, RowSample
from lsrl.core.column import Column, Floats, Ints
from lsrl.core.rows import Rows
from lsrl.core.surface import Surface
from lsrl.core.zones import joined_zone
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.model import Model

SAMPLE_ROWS = 20_000
MOST_EXTREMES = 5_000
_FAR_OUT_ROWS = 8
_WINDOW = 1 << 16
# In median absolute deviations: about 4.5 standard deviations, short of any outlier in so many rows.
_EXTREME = 6.7


def sample_of_parts(model: Model, parts: Sequence[FittedRows]) -> RowSample:
    """The other columns are those of the first part."""
    others = other_columns(parts[0].source, model.error_options)
    return _with_clock(model, _joined([_samples([model], [part], others)[0] for part in parts]))


def samples_of_groups(models: Sequence[Model], groups: Sequence[FittedRows]) -> list[RowSample]:
    others = other_columns(groups[0].source, models[0].error_options)
    return list(map(_with_clock, models, _samples(models, groups, others)))


def _with_clock(model: Model, sample: RowSample) -> RowSample:
    return replace(sample, clock=next(iter(clocks_in(sample, model.error_options)), None))


def _samples(models: Sequence[Model], groups: Sequence[FittedRows], others: OtherColumns) -> list[RowSample]:
    source = groups[0].source
    headers = frozenset(each.header for each in others.places.values())
    jobs = [
        Job(partial(_visit, others, source.starts(), each.surface, each.moments.n), _gather, columns=headers)
        for each in models
    ]
    samples = map(_joined, revisit_groups(groups, jobs, len(models[0].terms.design.monomials)))
    return [
        replace(
            sample,
            row_numbers=source.row_number(sample.ids),
            file_names=tuple(file.name for file in source.files) if len(source.files) > 1 else (),
            row_word=source.selection.table.row_word,
        )
        for sample in samples
    ]


def _visit(
    others: OtherColumns, starts: list[int], surface: Surface, n: int, batch: Batch
) -> list[RowSample]:
    chosen, overflowed = batch, False
    is_random, extremeness = np.ones(len(batch), bool), np.zeros(len(batch))
    if n > SAMPLE_ROWS:
        random = _random_rows(batch, starts[batch.part], SAMPLE_ROWS / n)
        with np.errstate(all="ignore"):
            numbers = surface.numbers(batch.rows.xs)
            extreme, sizes = _extreme_rows(surface.residuals_by_cell(numbers, batch.rows))
            is_plain = surface.terms.categories or len(numbers) == 2
            far = numbers[1:] if is_plain else surface.coordinates(numbers)
            farthest = _farthest_rows(np.einsum("in,in->n", far, far))
        kept, overflowed = _largest(sizes, MOST_EXTREMES), len(extreme) > MOST_EXTREMES
        index = np.unique(np.concatenate([random, extreme[kept], farthest]))
        chosen, is_random, extremeness = batch[index], np.isin(index, random), np.zeros(len(index))
        extremeness[np.searchsorted(index, extreme[kept])] = sizes[kept]
    ids = chosen.ids()
    sample = RowSample(
        block=block_of(others, others.places, chosen),
        others=others,
        ids=ids,
        row_numbers=ids,
        is_random=is_random,
        extremeness=extremeness,
        n=len(batch),
        lowest_y=float(batch.rows.y.values.min()),
        overflowed=overflowed,
    )
    return [sample]


def _random_rows(batch: Batch, start: int, share: float) -> Ints:
    """Drawn by each row's place in the whole source, so that it is the same however that is split."""
    offset = start + batch.block.first_row - batch.selection.table.first_row
    first, last = (offset + int(batch.positions[at]) for at in (0, -1))
    drawn = []
    for window in range(first // _WINDOW, last // _WINDOW + 1):
        generator = np.random.default_rng(window)
        drawn.append(
            window * _WINDOW
            + generator.choice(_WINDOW, generator.binomial(_WINDOW, share), replace=False, shuffle=False)
        )
    places = np.concatenate(drawn)
    places = places[(places >= first) & (places <= last)] - offset
    if isinstance(batch.positions, range):
        return places - batch.positions.start
    found = np.searchsorted(batch.positions, places)
    return np.asarray(found[batch.positions[found] == places])


def _extreme_rows(residuals: Floats) -> tuple[Ints, Floats]:
    """By the median absolute deviation."""
    few = residuals[:: len(residuals) // 2000 + 1]
    centre = np.median(few)
    sizes = np.abs(residuals - centre)
    limit = _EXTREME * np.median(np.abs(few - centre)) if len(few) > 200 else 0
    extreme = np.flatnonzero(sizes > limit)
    return extreme, sizes[extreme]


def _farthest_rows(spread: Floats) -> Ints:
    few = np.sort(spread[:: len(spread) // 2000 + 1])
    candidates = np.flatnonzero(spread >= max(few[-min(_FAR_OUT_ROWS, len(few))], 1e-300))
    return candidates[_largest(spread[candidates], _FAR_OUT_ROWS)]


def _largest(values: Floats, count: int) -> Ints:
    return np.argpartition(values, -count)[-count:] if len(values) > count else np.arange(len(values))


def _gather(first: list[RowSample], second: list[RowSample]) -> list[RowSample]:
    parts = first + second
    return parts if len(parts) < 16 else [_joined(parts)]


def _joined(parts: list[RowSample]) -> RowSample:
    sample = parts[0]
    if len(parts) > 1:
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in BY_ROW
        }
        sample = replace(
            sample,
            block=_joined_blocks([part.block for part in parts]),
            **arrays,
            lowest_y=min(part.lowest_y for part in parts),
            n=sum(part.n for part in parts),
            overflowed=any(part.overflowed for part in parts),
        )
    if np.count_nonzero(sample.extremeness) <= MOST_EXTREMES:
        return sample
    kept = sample.is_random | (sample.extremeness == 0)
    kept[_largest(sample.extremeness, MOST_EXTREMES)] = True
    return replace(sample[kept], overflowed=True)


def _joined_blocks(blocks: list[RowBlock]) -> RowBlock:
    labels, times = {}, {}
    for name in blocks[0].labels:
        columns = [block.labels[name] for block in blocks]
        if len({each.dtype for each in columns}) > 1:
            columns = [each.cast(str) for each in columns]
        labels[name] = pl.concat(columns, rechunk=True)
    for name in blocks[0].times:
        pieces = [block.times[name] for block in blocks]
        zone = joined_zone({each.zone for each in pieces if each.zone})
        times[name] = replace(Column.concatenate(pieces), zone=zone)
    return RowBlock(Rows.concatenate([block.rows for block in blocks]), labels, times)
