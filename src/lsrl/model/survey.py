"""The one further pass that serves every check and plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.rows import Rows
from lsrl.core.series import Series
from lsrl.core.surface import Surface
from lsrl.core.zones import joined_zone
from lsrl.data.batch import Batch
from lsrl.data.part import Job
from lsrl.data.values.labels import labels_of
from lsrl.model.errors import Named
from lsrl.model.model import Model
from lsrl.model.other_columns import Clock, clock_of, subject_columns
from lsrl.model.revisit import revisit_all

if TYPE_CHECKING:
    import polars as pl

SAMPLE_ROWS = 20_000
MOST_EXTREMES = 5_000
_FAR_OUT_ROWS = 8
_WINDOW = 1 << 16
# In median absolute deviations: about 4.5 standard deviations, short of any outlier in so many rows.
_EXTREME = 6.7


@dataclass(frozen=True, slots=True)
class Survey:
    """All the rows or, of a large table, a random sample and the most extreme rows."""

    rows: Rows
    ids: Ints
    is_random: Mask
    extremeness: Floats
    """Above zero for the rows that were kept for their residual."""
    labels: dict[str, pl.Series]
    """Other columns, by their header."""
    n: int
    clock: Clock | None
    times: Floats
    """Empty without a clock."""
    zone: str | None
    periods: Series | None
    """Over all the rows, where the survey has only some: in the surface's basis, and y's own units."""
    subjects: tuple[str, ...]
    """The columns in `labels` that may tell whose repeats the rows are."""
    lowest_y: float
    name_column: str | None = None
    """The column in `labels` that names the rows."""
    overflowed: bool = False
    """Whether there were more extreme rows than could be kept."""

    @property
    def is_complete(self) -> bool:
        return len(self.ids) == self.n

    @property
    def dates(self) -> Column:
        return Column(self.times, zone=self.zone)

    def __getitem__(self, index: NDArray[Any]) -> Survey:
        index = np.flatnonzero(index) if index.dtype == bool else index
        return replace(
            self,
            rows=self.rows[index],
            ids=self.ids[index],
            is_random=self.is_random[index],
            extremeness=self.extremeness[index],
            times=self.times[index] if self.clock else self.times,
            labels={header: column.gather(index) for header, column in self.labels.items()},
        )

    def alone(self) -> Survey:
        """The random rows, as if they were all."""
        return (
            self
            if self.is_complete
            else replace(self[self.is_random], n=int(self.is_random.sum()), periods=None, overflowed=False)
        )

    def name_of(self, index: int) -> str | None:
        name = self.labels[self.name_column][index] if self.name_column in self.labels else None
        return None if name is None else str(name)


def survey_of(model: Model) -> Survey:
    return surveys_of([model])[0]


def surveys_of(models: Sequence[Model]) -> list[Survey]:
    first, source = models[0], models[0].source
    assert source is not None
    selection = source.first_rows
    headers, clock = selection.table.headers, clock_of(selection, first.wish.time, source.request.options)
    subjects = [first.wish.cluster] if first.wish.cluster else subject_columns(source)
    name = [Named(headers[at], at) for at in selection.labels[:1] if at not in selection.categories]
    labels = (*name, *(Named(headers[at], at) for at in selection.groupings), *subjects)
    brief = _Brief(
        labels,
        name[0].header if name else None,
        tuple(each.header for each in subjects),
        clock,
        source.starts(),
    )
    columns = tuple(each.header for each in (*labels, *(part for part, _ in (clock.parts if clock else ()))))
    jobs = [
        Job(partial(_visit, brief, each.surface, each.moments.n), _gather, columns=columns) for each in models
    ]
    return [_trimmed(_concatenate(parts)) for parts in revisit_all(models, jobs, is_lean=not clock)]


@dataclass(frozen=True, slots=True)
class _Brief:
    labels: tuple[Named, ...]
    name_column: str | None
    subjects: tuple[str, ...]
    clock: Clock | None
    starts: list[int]


def _visit(brief: _Brief, surface: Surface, n: int, batch: Batch) -> list[Survey]:
    count, periods = len(batch), None
    timed = brief.clock.times(batch) if brief.clock else Column(np.zeros(0))
    times = timed.values
    index = random = np.arange(count * (n <= SAMPLE_ROWS))
    extremeness, overflowed = np.zeros(len(index)), False
    with np.errstate(all="ignore"):
        if n > SAMPLE_ROWS:
            numbers = surface.numbers(batch.rows.xs)
            residuals = surface.residuals_by_cell(numbers, batch.rows)
            if brief.clock:
                periods = Series.of(
                    times,
                    surface.weighted(batch.rows)[0]
                    if surface.terms.categories or batch.rows.weights
                    else numbers,
                    residuals,
                    binned=True,
                )
            random = _sample(batch, brief.starts[batch.part], SAMPLE_ROWS / n)
            extreme, sizes = _extreme_rows(residuals)
            overflowed = len(extreme) > MOST_EXTREMES
            kept = _largest(sizes, MOST_EXTREMES)
            far = (
                numbers[1:] if surface.terms.categories or len(numbers) == 2 else surface.coordinates(numbers)
            )
            spread = np.einsum("in,in->n", far, far)
            index = np.sort(np.concatenate([random, extreme[kept], _farthest_rows(spread)]))
            index = index[np.diff(index, prepend=-1) > 0]
            extremeness = np.zeros(len(index))
            extremeness[np.searchsorted(index, extreme[kept])] = sizes[kept]
    chosen, table = batch[index], batch.selection.table
    places = {each.header: each.within(table) for each in brief.labels}
    survey = Survey(
        rows=chosen.rows,
        ids=chosen.ids(),
        is_random=np.isin(index, random),
        extremeness=extremeness,
        labels={
            header: labels_of(chosen.cells(at)).cast(str) for header, at in places.items() if at is not None
        },
        n=count,
        clock=brief.clock,
        times=times[index] if brief.clock else times,
        zone=timed.zone,
        periods=periods,
        subjects=brief.subjects,
        lowest_y=float(batch.rows.y.values.min()),
        name_column=brief.name_column,
        overflowed=overflowed,
    )
    return [survey]


def _sample(batch: Batch, start: int, share: float) -> Ints:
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
    """By a yardstick that a wild row cannot stretch."""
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


def _gather(first: list[Survey], second: list[Survey]) -> list[Survey]:
    parts = first + second
    return parts if len(parts) < 16 else [_trimmed(_concatenate(parts))]


def _concatenate(parts: list[Survey]) -> Survey:
    if len(parts) == 1:
        return parts[0]
    shared = [header for header in parts[0].labels if all(header in part.labels for part in parts)]
    labels = {}
    if shared:
        import polars as pl

        labels = {header: pl.concat([part.labels[header] for part in parts]) for header in shared}
    names = ("ids", "is_random", "extremeness", "times")
    arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    periods = [part.periods for part in parts if part.periods]
    return replace(
        parts[0],
        rows=Rows.concatenate([part.rows for part in parts]),
        **arrays,
        labels=labels,
        zone=joined_zone({part.zone for part in parts if part.zone}),
        lowest_y=min(part.lowest_y for part in parts),
        n=sum(part.n for part in parts),
        periods=reduce(Series.merge, periods) if periods else None,
        overflowed=any(part.overflowed for part in parts),
    )


def _trimmed(survey: Survey) -> Survey:
    if np.count_nonzero(survey.extremeness) <= MOST_EXTREMES:
        return survey
    kept = survey.is_random | (survey.extremeness == 0)
    kept[_largest(survey.extremeness, MOST_EXTREMES)] = True
    return replace(survey[kept], overflowed=True)
