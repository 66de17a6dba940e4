"""A Polars series with nulls, as NumPy values and a mask. Its own `to_numpy` takes longer than a fit."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from lsrl.core.column import Mask, address_of

_ZERO, _ONE = (pl.Series([value], dtype=pl.UInt8) for value in (0, 1))


def null_mask(series: pl.Series) -> Mask:
    """Choosing between two bytes is ten times as quick as converting Polars' booleans."""
    return _ZERO.zip_with(series.is_not_null(), _ONE).to_numpy().view(np.bool_)


def stored_values(series: pl.Series) -> NDArray[Any]:
    """What stands in the place of a null is arbitrary."""
    view = view_of(series)
    return series.fill_null(strategy="zero").to_numpy() if view is None else view


def view_of(series: pl.Series) -> NDArray[Any] | None:
    """Arrow keeps a slot for each null, so everything between the first and last values is one buffer."""
    first, last = series.slice(0, 1), series.slice(-1, 1)
    if series.n_chunks() > 1 or first.has_nulls() or last.has_nulls():
        return None
    start, end = first.to_numpy(), last.to_numpy()
    if address_of(end) - address_of(start) != (len(series) - 1) * start.itemsize:
        return None
    return as_strided(start, (len(series),), (start.itemsize,), writeable=False)
