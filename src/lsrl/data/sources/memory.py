"""Tables that the caller already holds: lists, arrays, dicts and data frames."""

import array
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
lazy import polars as pl

from lsrl.data import limits
from lsrl.data.naming import quote
from lsrl.data.sources.copies import fingerprint, own_copy, shares_memory
from lsrl.data.sources.offsets import offsets_as_zones
from lsrl.data.table import HEAD_CELLS, Block, Table
from lsrl.data.values.cells import declared_levels, kind_of, level_name, library_of, subset
from lsrl.data.values.same_level import in_order
from lsrl.exceptions import DataError, LsrlError, UsageError

_BLOCK_ROWS = 1 << 20
_UNLABELLED = "no labels of its own"


class MemoryTable(Table):
    def __init__(self, headers: Sequence[str], columns: Sequence[Any]) -> None:
        self.headers = headers
        # A generator can be read only once, and cannot be pickled.
        self._given = [list(each) if isinstance(each, Iterator) else each for each in columns]
        self._columns: dict[int, Any] = {}
        self._fingerprints: dict[int, bytes] = {}
        series = next((each for each in reversed(self._given) if hasattr(each, "iloc")), None)
        if series is not None and (dates := _dates_in_index(series.index, headers)):
            self.spare = (len(headers),)
            self.headers, self._given = [*headers, dates[0]], [*self._given, dates[1]]

    def column(self, index: int) -> Any:
        if index not in self._columns:
            self._columns[index] = as_column(self._given[index], self.headers[index])
        return self._columns[index]

    def keep(self, named: Collection[int]) -> None:
        cells = sum(len(each) for each in self._given if getattr(each, "shape", ()))
        for at, given in enumerate(self._given):
            values = self.column(at) if at in named else self._columns.get(at, given)
            if cells > limits.HELD_CELLS and at not in named and shares_memory(values):
                self._fingerprints[at] = fingerprint(values)
            elif not (isinstance(given, list) and values is not given):  # converting it made a copy
                values = own_copy(values)
            self._given[at] = values
            self._columns.pop(at, None)

    def has_changed(self) -> bool:
        return any(fingerprint(self._given[at]) != old for at, old in self._fingerprints.items())

    def is_column(self, index: int, beside: int) -> bool:
        try:
            first, second = paired_by_label([self.column(beside), self.column(index)], ["", ""])
        except LsrlError:  # a dict may hold other things beside its columns
            return False
        return len(first) == len(second) and not (library_of(second) == "polars" and second.dtype.is_nested())

    def _find_kind(self, index: int) -> str:
        try:
            return "compact date" if self.has_compact_dates(index) else kind_of(self.column(index))
        except UsageError:  # a dict may hold other things beside its columns
            return "empty"

    def declared_levels(self, index: int) -> tuple[str, ...] | None:
        return declared_levels(self.column(index))

    def head(self, index: int) -> Sequence[Any]:
        return list(subset(self.column(index), slice(HEAD_CELLS)))

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        columns = {index: self.column(index) for index in (*measured, *others)}
        count = len(next(iter(columns.values())))
        if any(len(column) != count for column in columns.values()):
            lengths = ", ".join(f"{quote(self.headers[i])} has {len(c):,}" for i, c in columns.items())
            raise DataError(f"Each column needs one value per row, but their lengths differ: {lengths}.")
        columns = dict(
            zip(columns, paired_by_label(list(columns.values()), [self.headers[i] for i in columns]))
        )
        if count <= _BLOCK_ROWS or all(_is_plain(columns[index]) for index in measured):
            yield Block(columns, 0, count)
            return
        for start in range(0, count, _BLOCK_ROWS):
            piece = slice(start, min(start + _BLOCK_ROWS, count))
            yield Block(
                {i: subset(column, piece) for i, column in columns.items()}, start, piece.stop - start
            )


def _dates_in_index(index: Any, headers: Sequence[str]) -> tuple[str, Any] | None:
    """A header and a column for a level of a pandas index that gives the time, and is no column yet."""
    for at, level in enumerate(getattr(index, "levels", [index])):
        is_dated = level.dtype.kind == "M" or level[:1].inferred_type in ("date", "datetime", "period")
        if is_dated and (level.name is None or str(level.name) not in headers):
            name = "index" + "_index" * ("index" in headers) if level.name is None else str(level.name)
            return name, index.get_level_values(at).to_series(index=index)
    return None


def as_column(values: Any, name: str) -> Any:
    """A one-dimensional NumPy array, or a pandas or Polars series."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind != "c":
        return values
    library = library_of(values)
    if library in ("pandas", "polars") and hasattr(values, "dtype"):
        if library == "pandas" and not hasattr(values, "iloc"):  # an index, or the array inside a series
            values = sys.modules["pandas"].Series(values).rename_axis(_UNLABELLED)
        if hasattr(getattr(values.dtype, "pyarrow_dtype", None), "ordered"):
            return _as_categorical(values)
        if library == "polars" and values.name[:1] in ("^", "*"):  # Polars would take it for a pattern
            return values.alias("")
        return values
    if library == "pyarrow":
        return _from_arrow(values, name)
    if isinstance(values, str | bytes | Mapping | set | frozenset) or not isinstance(values, Iterable):
        raise UsageError(f"{quote(name)} must be a list, array or series of values, not {quote(values)}.")
    column = np.asanyarray(values) if hasattr(values, "__array__") else _from_list(list(values))
    if column.ndim == 2 and column.shape[1] == 1:
        column = np.asarray(column)[:, 0] if isinstance(column, np.matrix) else column[:, 0]
    if column.dtype.kind == "c":
        raise DataError(f"{quote(name)} holds complex numbers, which have no least-squares line.")
    if column.ndim != 1:
        raise UsageError(f"{quote(name)} must be one column of values, but its shape is {column.shape}.")
    return column


def _from_arrow(values: Any, name: str) -> Any:
    """Polars would keep neither the order of a dictionary nor, for numbers, that there is one."""
    try:
        with offsets_as_zones():
            series = pl.Series(values)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise UsageError(
            f"{quote(name)} has the type {values.type}, which lsrl cannot read. Cast it first."
        ) from error
    if not hasattr(values.type, "ordered") or not (values.type.ordered or series.dtype.is_numeric()):
        return series
    chunks = getattr(values, "chunks", [values])
    given = [value for chunk in chunks for value in chunk.dictionary.drop_null().to_pylist()]
    # An unordered dictionary may list its values as the rows first showed them.
    names = {value: level_name(value) for value in (given if values.type.ordered else sorted(given))}
    levels = pl.Enum(list(dict.fromkeys(names.values())))
    return (series if series.dtype.is_numeric() else series.cast(str)).replace_strict(
        names, return_dtype=levels
    )


def _as_categorical(series: Any) -> Any:
    """A pandas series of an Arrow dictionary. It stays in pandas, to be paired by its index."""
    column = series.array.__arrow_array__().to_pandas()
    if not column.cat.ordered:
        levels = {level_name(each): each for each in column.cat.categories}
        column = column.cat.set_categories([levels[name] for name in in_order(list(levels))])
    return column.set_axis(series.index).rename(series.name)


def _from_list(values: list[Any]) -> Any:
    # The array module takes plain numbers several times faster than NumPy, and refuses anything else.
    for code in {int: "qd", float: "d"}.get(type(values[0]), "") if values else "":
        with suppress(TypeError, OverflowError):
            column = np.frombuffer(array.array(code, values), code)
            if code == "q" or not _has_long_integers(values):
                return column
    types = set(map(type, values))
    if len(types) == 1 and isinstance(values[0], np.generic):
        return np.array(values)
    if types <= {float, type(None)}:
        return np.array(values, dtype=np.float64)
    return np.fromiter(values, dtype=object, count=len(values))


def _has_long_integers(values: list[Any]) -> bool:
    """Such as timestamps with a NaN among them, which doubles would round."""
    return any(isinstance(value, int) and abs(value) > 2**53 for value in values[:10])


def paired_by_label(columns: list[Any], names: Sequence[str]) -> list[Any]:
    """Two pandas series go together by their index, whatever their order."""
    labelled = [
        at
        for at, column in enumerate(columns)
        if library_of(column) == "pandas" and hasattr(column, "iloc") and column.index.name != _UNLABELLED
    ]
    columns = list(columns)
    for at in labelled[1:]:
        labels, theirs = columns[labelled[0]].index, columns[at].index
        if labels.equals(theirs):
            continue
        if not (
            labels.is_unique and theirs.is_unique and len(labels) == len(theirs) and labels.isin(theirs).all()
        ):
            raise DataError(
                f"The series {quote(names[labelled[0]])} and {quote(names[at])} have different index "
                "labels, so their values cannot be paired. Align them first, or pass .to_numpy() of each "
                "to pair them by position."
            )
        columns[at] = columns[at].reindex(labels)
    return columns


def _is_plain(column: Any) -> bool:
    """Whether the whole column can be used where it lies."""
    if library_of(column) == "polars":
        typed = (column.dtype.is_numeric() or column.dtype.is_temporal()) and not column.dtype.is_decimal()
        return bool(
            typed and str(column.dtype)[-3:] != "128" and column.n_chunks() == 1 and not column.has_nulls()
        )
    return (
        isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiubMm" and not np.ma.is_masked(column)
    )


def named_columns(data: Any) -> tuple[list[str], list[Any]] | None:
    """The headers and columns of a dict, a data frame, a record array or a list of dicts."""
    library = library_of(data)
    if isinstance(data, Mapping):
        return list(map(str, data)), list(data.values())
    if library == "pandas" and hasattr(data, "columns"):
        headers, columns = list(map(str, data.columns)), [column for _, column in data.items()]
        for level, name in enumerate(data.index.names):
            if name is not None and str(name) not in headers:
                headers.append(str(name))
                columns.append(data.index.get_level_values(level).to_series(index=data.index))
        return headers, columns
    if library == "polars" and hasattr(data, "get_columns"):
        return data.columns, data.get_columns()
    if isinstance(data, np.ndarray) and data.dtype.names:
        return list(data.dtype.names), [data[name] for name in data.dtype.names]
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return [f"column {index + 1}" for index in range(data.shape[1])], list(np.asanyarray(data).T)
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        keys = list(dict.fromkeys(key for row in data for key in row))
        return list(map(str, keys)), [[row.get(key) for row in data] for key in keys]
    if library == "pyarrow" and hasattr(data, "column_names"):
        return data.column_names, data.columns
    return None


def frame_columns(data: Any) -> tuple[list[str], list[Any]] | None:
    """The headers and columns of a data frame or an Arrow table, led by any pandas index worth keeping."""
    if not hasattr(data, "columns") or not (table := named_columns(data)):
        return None
    if library_of(data) != "pandas":
        return table
    index, width = data.index, len(data.columns)
    headers, columns = table[0][:width], table[1][:width]
    if index.names == [None] and index.equals(sys.modules["pandas"].RangeIndex(len(index))):
        return headers, columns
    for level, name in reversed(list(enumerate(index.names))):
        header = str(name) if name is not None else "index" if index.nlevels == 1 else f"level_{level}"
        headers.insert(0, header + "_index" * (header in headers))
        columns.insert(0, index.get_level_values(level))
    return headers, columns


def predictor_columns(x: Any) -> tuple[list[str], list[Any]]:
    """One predictor or several: a table of them, a matrix with one column each, or a list of arrays."""
    if isinstance(x, list | tuple) and x and isinstance(x[0], list | tuple):
        if len({len(row) if isinstance(row, list | tuple) else -1 for row in x}) > 1:
            raise DataError("Each row of x needs the same number of values.")
        columns: list[Any] = list(zip(*x))
    elif isinstance(x, np.ndarray) and x.ndim == 2:
        columns = list((np.asarray(x) if isinstance(x, np.matrix) else x).T)
    elif isinstance(x, list | tuple) and x and getattr(x[0], "shape", ()):
        columns = list(x)
    else:
        headers, columns = named_columns(x) or ([name_of(x, "x")], [x])
        width = x.shape[1] if getattr(x, "ndim", 1) == 2 else None  # an index is no predictor
        return headers[:width], columns[:width]
    names = ["x"] if len(columns) == 1 else [f"x{index + 1}" for index in range(len(columns))]
    return [name_of(column, name) for column, name in zip(columns, names)], columns


def name_of(values: Any, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else default
