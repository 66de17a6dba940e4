"""The one further pass that serves every check and plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.rows import Rows
from lsrl.core.surface import Surface
from lsrl.data.batch import Batch
from lsrl.data.part import Job
from lsrl.data.values.labels import labels_of
from lsrl.model.model import Model
from lsrl.model.revisit import revisit_all

if TYPE_CHECKING:
    import polars as pl

SAMPLE_ROWS = 20_000
MOST_EXTREMES = 5_000
_FAR_OUT_ROWS = 8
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
    lagged: Floats
    """Over all rows in their order: the sums of each residual times the last, and of squares; and the
    numbers of steps up and down in the first x."""
    name_column: str | None = None
    """The column in `labels` that names the rows."""
    overflowed: bool = False
    """Whether there were more extreme rows than could be kept."""

    @property
    def is_complete(self) -> bool:
        return len(self.ids) == self.n

    def __getitem__(self, index: NDArray[Any]) -> Survey:
        index = np.flatnonzero(index) if index.dtype == bool else index
        return replace(
            self,
            rows=self.rows[index],
            ids=self.ids[index],
            is_random=self.is_random[index],
            extremeness=self.extremeness[index],
            labels={header: column.gather(index) for header, column in self.labels.items()},
        )

    def name_of(self, index: int) -> str | None:
        name = self.labels[self.name_column][index] if self.name_column in self.labels else None
        return None if name is None else str(name)


def survey_of(model: Model) -> Survey:
    return surveys_of([model])[0]


def surveys_of(models: Sequence[Model]) -> list[Survey]:
    assert models[0].source is not None
    selection = models[0].source.first_rows
    columns = tuple(selection.table.headers[at] for at in (*selection.labels[:1], *selection.groupings))
    jobs = [Job(partial(_visit, each.surface, each.moments.n), _gather, columns=columns) for each in models]
    return [_trimmed(_concatenate(parts)) for parts in revisit_all(models, jobs)]


def _visit(surface: Surface, n: int, batch: Batch) -> list[Survey]:
    count = len(batch)
    with np.errstate(all="ignore"):
        design = surface.design(batch.rows.xs)
        residuals = surface.residuals(design, batch.rows.y)
        if (weights := batch.rows.weight_values) is not None:
            residuals *= np.sqrt(weights)
        steps = np.diff(design[1])
        lagged = [np.einsum("i,i", residuals[1:], residuals[:-1]), np.einsum("i,i", residuals, residuals)]
        lagged += [np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)]
        if n <= SAMPLE_ROWS:
            index = random = np.arange(count)
            extremeness, overflowed = np.zeros(count), False
        else:
            generator = np.random.default_rng(int(batch.ids(np.array([0]))[0]))
            random = generator.choice(
                count, generator.binomial(count, SAMPLE_ROWS / n), replace=False, shuffle=False
            )
            extreme, sizes = _extreme_rows(residuals)
            overflowed = len(extreme) > MOST_EXTREMES
            kept = _largest(sizes, MOST_EXTREMES)
            spread = np.abs(design[1]) if len(design) == 2 else surface.leverage(design)
            index = np.unique(np.concatenate([random, extreme[kept], _farthest_rows(spread)]))
            extremeness = np.zeros(len(index))
            extremeness[np.searchsorted(index, extreme[kept])] = sizes[kept]
    chosen, selection = batch[index], batch.selection
    headers = selection.table.headers
    columns = dict.fromkeys(
        at for at in (*selection.labels[:1], *selection.groupings) if at in batch.block.columns
    )
    labels = {headers[column]: labels_of(chosen.cells(column)).cast(str) for column in columns}
    name_column = headers[selection.labels[0]] if selection.labels else None
    is_random = np.isin(index, random)
    return [
        Survey(
            chosen.rows,
            chosen.ids(),
            is_random,
            extremeness,
            labels,
            count,
            np.array(lagged),
            name_column,
            overflowed,
        )
    ]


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
    candidates = np.flatnonzero(spread >= few[-min(_FAR_OUT_ROWS, len(few))])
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
    return Survey(
        Rows.concatenate([part.rows for part in parts]),
        np.concatenate([part.ids for part in parts]),
        np.concatenate([part.is_random for part in parts]),
        np.concatenate([part.extremeness for part in parts]),
        labels,
        sum(part.n for part in parts),
        np.sum([part.lagged for part in parts], axis=0),
        parts[0].name_column,
        any(part.overflowed for part in parts),
    )


def _trimmed(survey: Survey) -> Survey:
    if np.count_nonzero(survey.extremeness) <= MOST_EXTREMES:
        return survey
    kept = survey.is_random | (survey.extremeness == 0)
    kept[_largest(survey.extremeness, MOST_EXTREMES)] = True
    return replace(survey[kept], overflowed=True)
