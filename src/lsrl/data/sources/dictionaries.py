"""The categories that a typed source declares. Polars forgets their order, and takes some for numbers."""

import json
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
lazy import pyarrow as pa
lazy from pyarrow import ipc, parquet

from lsrl.data.sources.memory import as_column, named_columns
from lsrl.data.values.cells import declared_levels, level_name, library_of

type Declared = dict[str, tuple[str, ...]]
"""By header, the levels in their order. Where no order is declared, there are none."""


def declared_in_table(table: Any) -> Declared:
    """Of a data frame, an Arrow table or batch, or a DuckDB relation."""
    if library_of(table) in ("duckdb", "_duckdb"):
        enums = {header: kind for header, kind in zip(table.columns, table.types) if kind.id == "enum"}
        return {header: tuple(map(level_name, kind.children[0][1])) for header, kind in enums.items()}
    declared = {}
    for header, column in zip(*named_columns(table) or ((), ())):
        if hasattr(getattr(column, "type", None), "ordered") or library_of(column) in ("pandas", "polars"):
            levels = declared_levels(as_column(column, header))
            if levels is not None:
                declared[header] = levels
    return declared


def joined(earlier: Declared, later: Declared) -> Declared:
    """Batches that disagree on a category's levels declare no order for them."""
    return earlier | {key: each if earlier.get(key, each) == each else () for key, each in later.items()}


def declared_in_file(path: Path, form: str, schema: pl.Schema) -> Declared:
    """Only PyArrow can reach a file's dictionaries. Without it, pandas' notes still name the columns."""
    noted = _noted_by_pandas(path) if form == "parquet" else []
    declared: Declared = dict.fromkeys(noted, ())
    if form == "parquet" and pl.Categorical not in schema.dtypes():
        return declared
    if find_spec("pyarrow"):
        with suppress(pa.ArrowException), pa.memory_map(str(path)) as source:
            for batch in _first_batch(source, form):
                declared |= declared_in_table(batch)
    return declared


def _first_batch(source: Any, form: str) -> Iterable[Any]:
    if form == "parquet":
        file = parquet.ParquetFile(source)
        headers = [each.name for each in file.schema_arrow if pa.types.is_dictionary(each.type)]
        return islice(file.iter_batches(columns=headers), 1)
    if form == "arrow":
        reader = ipc.open_file(source)
        return map(reader.get_batch, range(min(reader.num_record_batches, 1)))
    return islice(ipc.open_stream(source), 1)


def _noted_by_pandas(path: Path) -> list[str]:
    with path.open("rb") as stream:
        notes = pl.read_parquet_metadata(stream).get("pandas")
    with suppress(ValueError, LookupError, TypeError):
        columns = json.loads(notes or "")["columns"]
        return [each["field_name"] for each in columns if each["pandas_type"] == "categorical"]
    return []
