"""The keys of the groups that rows belong to."""

import numpy as np
import polars as pl

from lsrl.core.column import Ints
from lsrl.data.batch import Batch
from lsrl.data.rows.filtering import matches
from lsrl.data.values.labels import untrimmed_labels


def keys_of(batch: Batch, positions: Ints | None = None) -> pl.DataFrame:
    """Text is left as it is, because trimming each group's name is far cheaper than trimming each row's."""
    by = batch.selection.by
    return pl.DataFrame(
        {str(at): untrimmed_labels(batch.cells(column, positions)) for at, column in enumerate(by)}
    )


def place_of(key: object, groups: pl.DataFrame) -> int | None:
    """Of the group that a user names: by one value, or a tuple with one for each column."""
    parts = key if isinstance(key, tuple) else (key,)
    found = np.all(
        [matches(column, "" if part is None else str(part)) for column, part in zip(groups, parts)], axis=0
    )
    places = np.flatnonzero(found).tolist() if len(parts) == groups.width else []
    return next((at for at in places if len(places) == 1 or groups.row(at) == parts), None)


def tidy_keys(groups: pl.DataFrame, *, is_printed: bool) -> pl.DataFrame:
    """In a file, 2 and 10 are numbers and sort as such, though 007 is a code."""
    columns = []
    for column in groups:
        if is_printed and column.dtype in (pl.String, pl.Float64):
            whole = column.cast(pl.Int64, strict=False)
            column = whole if whole.cast(column.dtype).equals(column) else column
        columns.append(column)
    return pl.DataFrame(columns)
