"""Any library's column becomes either numbers or text."""

import datetime as dt
import json
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from lsrl.core.column import Column, Floats, Mask
from lsrl.core.zones import zone_name
from lsrl.data.values.spelling import EXACT, VALUES, are_labels, count_spellings

SECONDS_PER_DAY = 86_400
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_TEXT_SAMPLE = 200
_COLLECTIONS = (list, dict, set, np.ndarray)
# The commonest types, as NumPy and pandas or Polars name them, need no look at the cells.
_KINDS = dict.fromkeys(("f", "i", "Float64", "Int64"), "number") | {"M": "date", "Datetime": "date"}
_LAST_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_LAST_DAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")


@dataclass(frozen=True, slots=True)
class Numbers:
    column: Column
    kind: str = "number"
    missing: Mask | None = None
    """Beyond any NaN."""

    @property
    def gaps(self) -> Mask:
        """Every row that has no value."""
        gaps: Mask = np.isnan(self.column.values)
        return gaps if self.missing is None else gaps | self.missing

    def floats(self) -> Floats:
        values = self.column.floats()
        return values if self.missing is None else np.where(self.missing, np.nan, values)

    def without(self, mask: Mask) -> Numbers:
        return replace(self, missing=mask if self.missing is None else self.missing | mask)


def library_of(value: object) -> str:
    """Tells pandas from Polars and the rest without importing them."""
    kind: type = type(value)
    return _library_of(kind)


@lru_cache(maxsize=256)
def _library_of(kind: type) -> str:
    """A subclass of a series or a frame is still one."""
    libraries = [base.__module__.partition(".")[0] for base in kind.__mro__]
    return next((library for library in libraries if library in ("pandas", "polars")), libraries[0])


def subset(raw: Any, index: slice | NDArray[Any]) -> Any:
    return raw.iloc[index] if library_of(raw) == "pandas" else raw[index]


def cells_of(raw: Any) -> Numbers | pl.Series:
    """`raw` is a NumPy array, or a pandas or Polars series. Numbers are seldom copied."""
    if isinstance(raw, np.ndarray):
        return _from_numpy(raw)
    return _from_pandas(raw) if library_of(raw) == "pandas" else _from_polars(raw)


def kind_of(raw: Any) -> str:
    """One of VALUES, "text" or "empty"."""
    if kind := _KINDS.get(getattr(raw.dtype, "kind", None) or type(raw.dtype).__name__):
        return kind
    head = subset(raw, slice(_TEXT_SAMPLE))
    if _holds_collections(head):
        return "empty"
    cells = cells_of(head)
    if len(raw) > len(head) and (cells.gaps.all() if isinstance(cells, Numbers) else not cells.count()):
        cells = cells_of(raw)  # its values start later
    return cells.kind if isinstance(cells, Numbers) else kind_of_texts(cells.drop_nulls().head(_TEXT_SAMPLE))


def _holds_collections(raw: Any) -> bool:
    if library_of(raw) == "polars":
        return bool(raw.dtype.is_nested() or str(raw.dtype) == "Binary")
    return raw.dtype.kind == "O" and any(isinstance(cell, _COLLECTIONS) for cell in raw)


def declared_levels(raw: Any) -> tuple[str, ...] | None:
    dtype = raw.dtype
    if isinstance(dtype, np.dtype):
        head = subset(raw, slice(_TEXT_SAMPLE)) if dtype.kind == "O" else ()
        types = {type(each) for each in head if each is not None and not isinstance(each, float)}
        return () if dtype.kind == "b" or (types and types <= {bool, np.bool_}) else None
    if library_of(raw) == "pandas":
        if dtype.name == "category":
            return tuple(map(level_name, dtype.categories))
        return () if dtype.kind == "b" else None
    if isinstance(dtype, pl.Enum):
        return tuple(dtype.categories)
    return () if isinstance(dtype, (pl.Categorical, pl.Boolean)) else None


def is_text(raw: Any) -> bool:
    """By its type alone."""
    if library_of(raw) == "polars":
        return raw.dtype.to_python() is str
    return raw.dtype.kind in "OUST"


def level_name(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return unicodedata.normalize("NFC", str(value).strip())


def kind_of_texts(texts: Iterable[str]) -> str:
    counted = count_spellings(texts)
    if are_labels(counted):
        return "text"
    kinds: Counter[str] = Counter()
    for spelling, count in counted:
        kinds[spelling.kind] += count
    kind = max(VALUES, key=lambda kind: kinds[kind])
    if kinds[kind] and kinds[kind] + kinds["mistyped"] >= kinds["text"]:
        return kind
    return "text" if kinds["text"] or kinds["mistyped"] else "empty"


def series_of(values: Sequence[Any]) -> pl.Series:
    """Python's objects. A mixture becomes text, in which each cell keeps its meaning."""
    types = set(map(type, values)) - {type(None)}
    if types == {int} and max(map(abs, filter(None, values)), default=0) < 2**63:
        return pl.Series(values, dtype=pl.Int64)
    if types <= {float}:
        return pl.Series(values, dtype=pl.Float64)
    if types in ({str}, {dt.date}, {dt.timedelta}, {bool}):
        return pl.Series(values)
    return pl.Series(list(map(text_of, values)), dtype=pl.String)


def text_of(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if value is np.ma.masked:
        return None
    if isinstance(value, np.datetime64):
        return str(value)
    if isinstance(value, np.timedelta64):
        return text_of(value.astype("m8[us]").item())
    if isinstance(value, int | np.integer | np.bool_):
        return f"{EXACT}{int(value)}"
    if isinstance(value, Decimal | Fraction) and math.isfinite(value) and value == int(value):
        return f"{EXACT}{int(value)}"
    if isinstance(value, complex):
        return f"complex {value}"
    if isinstance(value, float | np.floating | Decimal | Fraction):
        return None if math.isnan(value) else EXACT + repr(float(value)).removesuffix(".0")
    if isinstance(value, dt.timedelta):
        return "-" + str(-value) if value.days < 0 else str(value)
    return str(value)


def python_values(raw: Any) -> list[Any]:
    values: list[Any]
    if library_of(raw) == "pandas":
        values = raw.astype(object).where(raw.notna(), None).tolist()
    else:
        values = (
            list(raw) if raw.dtype == object else raw.tolist() if hasattr(raw, "tolist") else raw.to_list()
        )
    return values


def _from_numpy(array: NDArray[Any], missing: Mask | None = None) -> Numbers | pl.Series:
    kind = array.dtype.kind
    if kind not in "fiubMm":
        return _from_polars(series_of(array.astype(str).tolist() if kind == "S" else array.tolist()))
    if type(array) is not np.ndarray:
        missing = np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
        array = np.asarray(array)
    if kind in "Mm":
        return _from_times(array, missing)
    if kind == "b":
        array = array.view(np.uint8)
    elif array.itemsize > 8 or (
        array.dtype == np.uint64 and is_wide(array if missing is None else array[~missing])
    ):
        array = array.astype(np.float64)
    return Numbers(Column(array), "number", missing)


def is_wide(values: NDArray[Any]) -> bool:
    """Whether differences of unsigned values may overflow. They are then too large for rounding to matter."""
    return bool(values.size and values.max() >= 2**63 and values.max() - values.min() >= 2**62)


def _zoned(dates: Any, zone: object) -> Numbers:
    return Numbers(replace(dates.column, zone=zone_name(zone)), "date", dates.missing)


def _from_times(array: NDArray[Any], missing: Mask | None) -> Numbers:
    unit, count = np.datetime_data(array.dtype)
    if unit not in _PER_SECOND or count != 1 or not array.dtype.isnative:
        unit = "ns" if unit in ("ps", "fs", "as") else unit if unit in _PER_SECOND else "s"
        array = array.astype(f"{array.dtype.kind}8[{unit}]")
    ticks = array.view(np.int64)
    if ticks.size and ticks.min() == -(2**63):
        missing = np.isnat(array) if missing is None else missing | np.isnat(array)
    if array.dtype.kind == "m":
        return Numbers(Column(ticks, _PER_SECOND[unit]), "duration", missing)
    return Numbers(Column(ticks, _PER_SECOND[unit] * SECONDS_PER_DAY), "date", missing)


def _from_periods(ordinals: pl.Series, frequency: str) -> Numbers:
    """pandas saves a period as its count from 1970. It stands for its first day."""
    name, _, end = frequency.lstrip("0123456789").partition("-")
    counts = ordinals.fill_null(0).to_numpy()
    if months := {"Y": 12, "A": 12, "Q": 3}.get(name):
        counts, name = counts * months + _LAST_MONTHS.index(end or "DEC") - 11, "M"
    elif name == "W":
        counts, name = counts * 7 + _LAST_DAYS.index(end or "SUN") - 10, "D"
    elif name == "B":
        counts, name = np.busday_offset(np.zeros(1, "M8[D]"), counts).view(np.int64), "D"
    unit = {"min": "m", "T": "m", "H": "h", "S": "s", "L": "ms", "U": "us", "N": "ns"}.get(name, name)
    return _from_times(counts.astype(f"M8[{unit}]"), ordinals.is_null().to_numpy())


def _from_pandas(series: Any) -> Numbers | pl.Series:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return _from_numpy(series.to_numpy())
    if zone := getattr(dtype, "tz", None):
        return _zoned(_from_pandas(series.dt.tz_convert(None)), zone)
    if dtype.name.startswith("period"):
        return _from_pandas(series.dt.to_timestamp())
    if dtype.kind in "fiub" and hasattr(dtype, "numpy_dtype"):
        values = series.to_numpy(dtype=dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return _from_numpy(values, mask if (mask := series.isna().to_numpy()).any() else None)
    return _from_polars(series_of(python_values(series)))


def _from_polars(series: pl.Series) -> Numbers | pl.Series:
    dtype = series.dtype
    if isinstance(dtype, pl.Float64) and not series.has_nulls():
        return Numbers(Column(series.to_numpy()))
    if isinstance(dtype, pl.String):
        return series
    if dtype.is_decimal() or isinstance(dtype, (pl.Int128, pl.UInt128, pl.Null)):
        whole = series.cast(pl.Int64, strict=False)
        is_whole = dtype != pl.Null and (whole.cast(dtype) == series).sum() == series.count()
        return _from_polars(whole if is_whole else series.cast(pl.Float64))
    if isinstance(dtype, pl.Extension) and dtype.ext_name() == "pandas.period":
        return _from_periods(series.ext.storage(), json.loads(dtype.ext_metadata() or "{}").get("freq", ""))
    if isinstance(dtype, (pl.Categorical, pl.Enum)):
        return series.cast(pl.String)
    if not (dtype.is_numeric() or dtype.is_temporal() or dtype == pl.Boolean):
        return _from_polars(series_of(series.to_list()))
    stored, missing = series.to_physical() if dtype.is_temporal() else series, None
    if series.has_nulls():
        values, missing = stored.fill_null(strategy="zero").to_numpy(), series.is_null().to_numpy()
    else:
        values = stored.to_numpy()
    if not dtype.is_temporal():
        return _from_numpy(values, missing)
    if dtype == pl.Date:
        return Numbers(Column(values), "date", missing)
    ticks = _PER_SECOND[getattr(dtype, "time_unit", "ns")]
    if dtype == pl.Datetime:
        dates = Numbers(Column(values, ticks * SECONDS_PER_DAY), "date", missing)
        return _zoned(dates, zone) if (zone := getattr(dtype, "time_zone", None)) else dates
    return Numbers(Column(values, ticks), "duration", missing)
