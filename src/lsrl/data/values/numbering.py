"""Numbers the groups that rows belong to."""

from __future__ import annotations

import numpy as np
import polars as pl

from lsrl.core.column import Ints
from lsrl.data.values.labels import labels_of
from lsrl.forks import require_working_polars

_SAMPLING_STEP = 13


def number_groups(keys: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The groups, of which some may be empty, and each row's place among them."""
    require_working_polars()
    groups, codes = _number(keys)
    trimmed = pl.DataFrame(list(map(labels_of, groups)))
    if trimmed.equals(groups):
        return groups, codes
    groups, merged = _number(trimmed)
    return groups, merged[codes]


def find_groups(keys: pl.DataFrame, groups: pl.DataFrame) -> Ints:
    """Each key's place among the groups, or -1."""
    mine, codes = number_groups(keys)
    return _places(mine.cast(groups.schema), groups)[codes]


def _number(keys: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    first = keys.to_series()
    if keys.width == 1 and len(first) and not first.has_nulls():
        if first.dtype == pl.String:
            return _number_text(first, _SAMPLING_STEP)
        if isinstance(first.dtype, pl.Enum):
            every = first.dtype.categories.cast(first.dtype).alias(first.name)
            return every.to_frame(), first.to_physical().to_numpy().astype(np.intp)
        if first.dtype.is_integer() or first.dtype == pl.Date:
            values = first.to_physical().cast(pl.Int64, strict=False).to_numpy()
            low, high = values.min().item(), values.max().item()
            if high - low < max(len(values), 1000):  # close enough together to need no hashing
                every = pl.Series(first.name, np.arange(high - low + 1) + low).cast(first.dtype)
                return every.to_frame(), values - low if low else values
    groups = keys.lazy().unique().collect()
    return groups, _places(keys, groups)


def _number_text(keys: pl.Series, step: int) -> tuple[pl.DataFrame, Ints]:
    """Looking a name up is far cheaper than adding it, so the names are gathered from some rows first."""
    frame = keys.to_frame().lazy()  # lazily, so that it runs on every core
    groups = frame.gather_every(step).unique().collect()
    coded = frame.cast(pl.Enum(groups.to_series()), strict=False).collect().to_series().to_physical()
    codes = coded.fill_null(0).to_numpy().astype(np.intp)
    if coded.has_nulls():
        unknown = coded.is_null().arg_true()
        more, theirs = _number_text(keys.gather(unknown), 1)
        codes[unknown.to_numpy()] = theirs + len(groups)
        groups = pl.concat([groups, more])
    return groups, codes


def _places(keys: pl.DataFrame, groups: pl.DataFrame) -> Ints:
    found = keys.join(
        groups.with_row_index(), on=keys.columns, how="left", nulls_equal=True, maintain_order="left"
    )
    return found["index"].cast(pl.Int64).fill_null(-1).to_numpy()
