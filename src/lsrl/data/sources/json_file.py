"""JSON and JSON Lines, in the shapes that programs save tables in."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from lsrl.advice import option
from lsrl.data.naming import listing, matching, quote, unknown
from lsrl.data.request import Request
from lsrl.data.selection import usable_columns
from lsrl.data.sources.lazy import FrameFile
from lsrl.data.sources.text_stream import encoding_of, known_encoding
from lsrl.data.table import HEAD_CELLS, Table, check_width
from lsrl.data.values.cells import series_of
from lsrl.exceptions import DataError

_MOST_BYTES_PARSED = 8 << 20
_PREFIX_BYTES = 1 << 20
_SPACE = re.compile(r"\s*")
_ROW_LABELS = "index"

type Columns = dict[str, list[Any]]


def open_json(path: Path, name: str, request: Request, *, has_lines: bool) -> Table:
    """Python's parser keeps the order of keys and the type of every value, which Polars' does not."""
    if has_lines and request.sheet is None and path.stat().st_size > _MOST_BYTES_PARSED:
        scan = _scanned(path)
        if scan is not None:
            return FrameFile(scan, name, is_held=False)
    encoding = request.options.encoding and known_encoding(request.options.encoding)
    try:
        documents = list(_documents(_text(path, encoding)))
    except (ValueError, RecursionError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"Cannot read {name} as JSON: it is cut short or damaged ({error}).") from error
    try:
        tables = _tables(documents[0] if len(documents) == 1 else documents, request.names)
    except RecursionError:
        raise DataError(f"Cannot read {name}: it is nested too deeply to be a table.") from None
    key = _chosen(tables, name, request)
    if len(tables) > 1:
        name = f"{name}, key {quote(key)}"
    table = FrameFile(_frame(tables[key], name).lazy(), name, is_held=True)
    if _ROW_LABELS in table.headers and len(usable_columns(table)) > 2:
        table.spare = [table.headers.index(_ROW_LABELS)]
    return table


def _text(path: Path, encoding: str | None) -> str:
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    encoding = encoding or encoding_of(content[:_PREFIX_BYTES]) or "utf-8"
    return content.decode(encoding).removeprefix("\ufeff")


def _documents(text: str) -> Iterator[Any]:
    """One, or one for each line."""
    decoder = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else float(word))
    text = text.strip()
    start = 0
    while start < len(text):
        document, end = decoder.raw_decode(text, start)
        yield document
        space = _SPACE.match(text, end)
        assert space is not None
        start = space.end()


def _tables(value: Any, names: Sequence[str]) -> dict[str, Columns]:
    """By the keys that lead to them."""
    if isinstance(value, list):
        return {"": _from_records(value)} if _are_all(dict, value) else {}
    if not isinstance(value, dict):
        return {}
    if isinstance(value.get("columns"), list) and _are_all(list, value.get("data")):
        return {"": _from_split(value)}
    if "schema" in value and _are_all(dict, value.get("data")):  # pandas' table, whose schema has records too
        return {"": _from_records(value["data"])}
    nested = {key: each for key, each in value.items() if isinstance(each, list | dict)}
    inner = {
        f"{key}.{path}".removesuffix("."): columns
        for key, each in nested.items()
        if not _is_flat(each)
        for path, columns in _tables(each, names).items()
    }
    lists = {key: each for key, each in nested.items() if isinstance(each, list) and _is_flat(each)}
    objects = {key: each for key, each in nested.items() if isinstance(each, dict) and _is_flat(each)}
    if len(lists) > 1 or (lists and not inner and len(objects) < 2):
        return {"": lists} | inner
    if len(objects) > 1 or (objects and not inner):
        return {"": _from_labels(objects, names)} | inner
    return inner or {"": _from_records([value])}


def _are_all(kind: type, values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(each, kind) for each in values)


def _is_flat(values: list[Any] | dict[str, Any]) -> bool:
    return not {list, dict} & set(map(type, values.values() if isinstance(values, dict) else values))


def _from_records(records: list[dict[str, Any]]) -> Columns:
    keys = dict.fromkeys(chain.from_iterable(records))
    check_width(len(keys), "the JSON")
    return {key: [record.get(key) for record in records] for key in keys}


def _from_split(parts: dict[str, Any]) -> Columns:
    headers, rows = list(map(str, parts["columns"])), parts["data"]
    if len(set(headers)) < len(headers) or any(len(row) != len(headers) for row in rows):
        raise DataError(
            'In the JSON, each row of "data" needs one value for each distinct name in "columns".'
        )
    columns = {header: [row[at] for row in rows] for at, header in enumerate(headers)}
    return _with_labels(columns, parts.get("index"))


def _from_labels(objects: dict[str, dict[str, Any]], names: Sequence[str]) -> Columns:
    """Columns keyed by row label, or rows keyed by label. Either way, values are paired by their keys."""
    outer, inner = list(objects), list(dict.fromkeys(chain.from_iterable(objects.values())))

    def likeness_to_headers(keys: list[str]) -> tuple[bool, bool, int]:
        are_named = bool(names) and all(matching(name, keys) for name in names)
        return are_named, not all(map(str.isdecimal, keys)), -len(keys)

    if likeness_to_headers(inner) > likeness_to_headers(outer):
        return _with_labels(_from_records(list(objects.values())), outer)
    check_width(len(outer), "the JSON")
    return _with_labels({key: list(map(each.get, inner)) for key, each in objects.items()}, inner)


def _with_labels(columns: Columns, labels: Any) -> Columns:
    """Labels that only count the rows say nothing."""
    if not isinstance(labels, list) or _ROW_LABELS in columns:
        return columns
    if set(map(str, labels)) == set(map(str, range(len(labels)))):
        return columns
    return columns | {_ROW_LABELS: labels}


def _chosen(tables: dict[str, Columns], name: str, request: Request) -> str:
    keys = list(tables)
    if not keys:
        raise DataError(f"There is no table in {name}: it needs a list of records, or an object of columns.")
    if request.sheet is not None:
        found = matching(request.sheet, keys)
        if not found:
            raise unknown("key", request.sheet, keys, name)
        return keys[found[0]]
    named = [key for key in keys if all(matching(each, list(tables[key])) for each in request.names)]
    if len(named or keys) == 1:
        return (named or keys)[0]
    problem = f"Several tables in {name} could be meant" if named else f"No table in {name} has those columns"
    raise DataError(t"{problem}. Choose one by its key, with {option('sheet')}: {listing(named or keys)}.")


def _frame(columns: Columns, name: str) -> pl.DataFrame:
    if len(set(map(len, columns.values()))) > 1:
        lengths = ", ".join(f"{quote(key)} has {len(each):,}" for key, each in islice(columns.items(), 20))
        raise DataError(
            f"Each column of {name} needs one value per row, but their lengths differ: {lengths}."
        )
    try:
        return pl.DataFrame({key: _series(values) for key, values in columns.items()})
    except UnicodeError as error:
        raise DataError(f"Cannot read {name} as JSON: its text has half of a character.") from error


def _series(values: list[Any]) -> pl.Series:
    types = set(map(type, values)) - {type(None)}
    if types & {list, dict} and not types & {int, float}:
        return pl.Series([None] * len(values), dtype=pl.List(pl.Null))
    if types == {int, float} and max(map(abs, filter(None, values)), default=0) < 2**53:
        return pl.Series(values, dtype=pl.Float64)
    if bool in types and len(types) > 1:  # true is not 1 here
        values = [json.dumps(each) if isinstance(each, bool) else each for each in values]
    return series_of(values)


def _scanned(path: Path) -> pl.LazyFrame | None:
    """A long file of lines is left on disk, unless Polars cannot read it or would take true for 1."""
    with suppress(pl.exceptions.PolarsError, ValueError, RecursionError), path.open("rb") as stream:
        first = dict.fromkeys(chain.from_iterable(map(json.loads, islice(stream, HEAD_CELLS))))
        source = path.read_bytes() if re.search(r"[*?\[]", str(path)) else path  # it would be a pattern
        found = pl.scan_ndjson(source, infer_schema_length=None).collect_schema()
        schema = {key: found[key] for key in [*first, *sorted(found.keys() - first.keys())]}
        numbers = {key: pl.String for key, dtype in schema.items() if dtype.is_numeric()}
        is_truth = pl.any_horizontal(pl.all().is_in(["true", "false"]))
        truths = pl.scan_ndjson(source, schema=numbers).select(is_truth.any())
        if not truths.collect(engine="streaming").item():
            return pl.scan_ndjson(source, schema=schema)
    return None
