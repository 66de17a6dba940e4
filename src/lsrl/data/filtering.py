"""Which rows `where` keeps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lsrl.core.column import Mask

if TYPE_CHECKING:
    import polars as pl


def matches(labels: pl.Series, wanted: Sequence[str]) -> Mask:
    """Text matches in any letter case, and 2020 matches 2020.0."""
    import polars as pl

    values = pl.Series([value.strip() for value in wanted], dtype=pl.String)
    numbers = values.cast(pl.Float64, strict=False).drop_nulls()
    if labels.dtype.is_integer():
        whole = values.str.strip_suffix(".0").cast(labels.dtype, strict=False).drop_nulls()
        return labels.is_in(whole.implode()).fill_null(False).to_numpy()
    if labels.dtype.is_float():
        return labels.is_in(numbers.cast(labels.dtype).implode()).fill_null(False).to_numpy()
    text = labels.cast(pl.String).fill_null("")
    found = text.str.to_lowercase().is_in(values.str.to_lowercase().implode())
    if len(numbers := numbers.filter(numbers.abs() < 2**53)):
        found |= text.cast(pl.Float64, strict=False).is_in(numbers.implode()).fill_null(False)
    return found.to_numpy()
