"""Numbers the groups that rows belong to."""

from __future__ import annotations

import numpy as np
import polars as pl

from lsrl.core.column import Ints
from lsrl.data.batch import Batch


def keys_of(batch: Batch, positions: Ints | None = None) -> pl.DataFrame:
    return pl.DataFrame(
        {str(at): batch.labels(column, positions) for at, column in enumerate(batch.selection.by)}
    )


def number_groups(keys: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The groups, of which some may be empty, and each row's place among them."""
    first = keys.to_series()
    if keys.width == 1 and first.dtype == pl.String and not first.has_nulls():
        categories = pl.Categories.random()
        coded = first.cast(pl.Categorical(categories))  # the categories last only as long as this does
        return categories.to_series().alias(first.name).to_frame(), coded.to_physical().to_numpy().astype(np.intp)
    if (
        keys.width == 1
        and first.dtype.is_integer()
        and first.dtype not in (pl.UInt64, pl.Int128)
        and len(first)
        and not first.has_nulls()
    ):
        values = first.to_numpy().astype(np.int64, copy=False)
        low, high = int(values.min()), int(values.max())
        if high - low < max(len(values), 1000):  # close enough together to need no hashing
            return pl.Series(
                first.name, np.arange(high - low + 1) + low, first.dtype
            ).to_frame(), values - low if low else values
    groups = keys.unique()
    return groups, find_groups(keys, groups)


def find_groups(keys: pl.DataFrame, groups: pl.DataFrame) -> Ints:
    """Each key's place among the groups, or -1."""
    found = keys.cast(groups.schema).join(
        groups.with_row_index(), on=keys.columns, how="left", nulls_equal=True, maintain_order="left"
    )
    return found["index"].cast(pl.Int64).fill_null(-1).to_numpy()


def tidy_keys(groups: pl.DataFrame, *, is_printed: bool) -> pl.DataFrame:
    """In a file, 2 and 10 are numbers and sort as such, though 007 is a code."""
    columns = []
    for column in groups:
        if is_printed and column.dtype in (pl.String, pl.Float64):
            whole = column.cast(pl.Int64, strict=False)
            column = whole if whole.cast(column.dtype).equals(column) else column
        columns.append(column)
    return pl.DataFrame(columns)
