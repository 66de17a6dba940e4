"""Reads the columns beside the fitted ones, which may name the rows, group them or give their time."""

from collections import Counter
from collections.abc import Collection

import numpy as np
lazy import polars as pl

from lsrl.analysis.row_sample import OtherColumns, RowBlock, TimeColumn, is_a_name
from lsrl.analysis.time_names import calendar_length, is_named_like_time
from lsrl.core.column import Column
from lsrl.core.seasons import SEASONS
from lsrl.data import limits
from lsrl.data.batch import Batch
from lsrl.data.source import Source
from lsrl.data.table import Table
from lsrl.data.values.cells import Numbers
from lsrl.data.values.labels import labels_of
from lsrl.data.values.typed import loose_values
from lsrl.model.errors import ErrorOptions, OtherColumn

_MONTHS = {name[:3].lower(): at for at, name in enumerate(SEASONS["month"], start=1)}


def other_columns(source: Source, asked: ErrorOptions) -> OtherColumns:
    selection = source.first_rows
    table, uses = selection.table, Counter(selection.table.headers)
    assert selection.y is not None

    def name(at: int) -> str:
        return table.headers[at] if uses[table.headers[at]] == 1 else f"@{at + 1}"

    others = [at for at in range(len(table.headers)) if at not in (*selection.measured, *selection.by)]
    others = [at for at in others[: limits.OTHER_COLUMNS] if table.is_column(at, selection.y)]
    # Rows that share a date may be alike, whether or not the date is fitted.
    dates = [at for at in selection.xs if "date" in table.kind(at)]
    labels = dict.fromkeys([*others, *dates, *(each.place for each in asked.cluster)])
    if asked.time:
        times = [asked.time.place]
    else:
        times = [at for at in dict.fromkeys([*selection.xs, *others]) if _may_be_time(table, at)]
    texts = [at for at in others if at not in selection.categories and table.kind(at) == "text"]
    naming = next((at for at in texts if _tells_rows_apart(table, at)), None)
    return OtherColumns(
        places={name(at): OtherColumn(table.headers[at], at) for at in (*labels, *times)},
        labels=tuple(map(name, labels)),
        times={
            name(at): TimeColumn(table.kind(at).removeprefix("compact "), at in selection.xs) for at in times
        },
        categories=frozenset(map(name, selection.categories)),
        name_column=None if naming is None else name(naming),
        options=source.request.options,
        declared=frozenset(name(at) for at in labels if table.declared_levels(at) is not None),
    )


def _tells_rows_apart(table: Table, at: int) -> bool:
    """Whether most of its first cells are names that no other has."""
    cells = table.head(at)
    counts = Counter(str(cell) for cell in cells if cell is not None)
    return 2 * sum(count == 1 and is_a_name(cell) for cell, count in counts.items()) > len(cells)


def _may_be_time(table: Table, at: int) -> bool:
    kind = table.kind(at)
    if kind == "text":
        return calendar_length(table.headers[at]) is not None
    return "date" in kind or (kind != "empty" and is_named_like_time(table.headers[at]))


def block_of(others: OtherColumns, names: Collection[str], batch: Batch) -> RowBlock:
    """A file of the source that lacks a column has blanks in it."""
    table, labels, times = batch.selection.table, {}, {}
    for name in names:
        at = others.places[name].among(table.headers)
        if name in others.labels and at is None:
            labels[name] = pl.repeat(None, len(batch), eager=True)
        elif name in others.labels and at is not None:
            labels[name] = _plain(labels_of(batch.cells(at)))
        if name in others.times:
            times[name] = (
                Column(np.full(len(batch), np.nan)) if at is None else _times(others, name, at, batch)
            )
    return RowBlock(batch.rows, labels, times)


def _plain(labels: pl.Series) -> pl.Series:
    """In a type that every batch shares, and that can be ranked and written."""
    if labels.dtype in (pl.Categorical, pl.Enum):
        return labels.cast(str)
    return labels.to_physical() if labels.dtype in (pl.Datetime, pl.Duration) else labels


def _times(others: OtherColumns, name: str, at: int, batch: Batch) -> Column:
    selection = batch.selection
    if at in selection.xs and at not in selection.categories:
        values = Numbers(batch.rows.xs[selection.xs.index(at)])
    elif others.times[name].kind == "text":
        text = labels_of(batch.cells(at)).cast(str).str.to_lowercase()
        months = text.str.head(3).replace_strict(_MONTHS, default=None, return_dtype=pl.Float64)
        numbers = text.str.extract(r"^\D{0,8}(\d{1,4})$").cast(pl.Float64, strict=False)
        return Column(months.fill_null(numbers).to_numpy())
    else:
        values = loose_values(batch.cells(at), selection.table, at, others.options)
    return Column(values.floats(), zone=values.column.zone)
