"""Any library's column as the names of rows or groups."""

from contextlib import suppress
from typing import Any

import numpy as np
lazy import polars as pl

from lsrl.data.values.cells import library_of, python_values, series_of
from lsrl.data.values.spelling import EXACT

_TIMES = [np.dtype(each) for each in ("M8[D]", "M8[ms]", "M8[us]", "M8[ns]", "m8[ms]", "m8[us]", "m8[ns]")]


def labels_of(raw: Any) -> pl.Series:
    """A column as names of rows or groups, in its own type where it has one."""
    series = untrimmed_labels(raw)
    if series.dtype == pl.String:
        text = series.str.strip_chars(f" \t\u00a0{EXACT}").replace("", None)
        # An accent may be stored with its letter or after it. Joining them is slow, and ASCII has none.
        is_ascii = text.str.len_bytes().equals(text.str.len_chars())
        return text if is_ascii else text.str.normalize("NFC")
    return series.fill_nan(None) if series.dtype.is_float() else series


def compact_text(raw: Any) -> pl.Series:
    """Dates such as 20240105, however they were stored."""
    return labels_of(raw).cast(str).str.strip_suffix(".0")


def untrimmed_labels(raw: Any) -> pl.Series:
    if isinstance(raw, pl.Series) and raw.dtype != pl.Object:
        return raw
    if isinstance(raw.dtype, np.dtype) and raw.dtype.kind in "biufUMm":
        values = np.asarray(raw)
        if values.dtype.kind in "Mm" and values.dtype not in _TIMES:
            values = values.astype(f"{values.dtype.kind}8[ms]")
        series = pl.Series(values)
        return series.set(pl.Series(np.ma.getmaskarray(raw)), None) if np.ma.is_masked(raw) else series
    if hasattr(raw.dtype, "pyarrow_dtype") and raw.dtype.kind in "Mm":
        return pl.Series(raw.array.__arrow_array__())
    if library_of(raw) == "pandas" and raw.dtype.kind == "M" and (zone := getattr(raw.dtype, "tz", None)):
        instants = untrimmed_labels(raw.dt.tz_convert(None)).dt.replace_time_zone("UTC")
        return instants.dt.convert_time_zone(getattr(zone, "key", None) or getattr(zone, "zone", "UTC"))
    if getattr(raw.dtype, "ordered", False) and raw.cat.categories.dtype.kind == "O":  # sorted in that order
        order = pl.Enum(list(map(str, raw.cat.categories)))
        return pl.Series([*order.categories, None], dtype=order).gather(raw.cat.codes.to_numpy())
    if library_of(raw) == "pandas" and len(raw) > 1000:
        with suppress(TypeError):  # lists have no hash
            codes, distinct = raw.factorize()  # so that only the distinct values become Python objects
            return series_of([*distinct.tolist(), None]).gather(codes)
    return series_of(python_values(raw))
