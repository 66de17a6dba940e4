"""Tells what kind of source something is, and opens it."""

from __future__ import annotations

import glob
import os
import re
import shutil
import stat
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.sources.memory import MemoryTable, named_columns
from lsrl.data.table import Table
from lsrl.data.values.cells import library_of
from lsrl.errors import DataError, UsageError

_SUFFIXES = {".csv", ".tsv", ".gz", ".parquet", ".pq", ".arrow", ".feather", ".ipc"}

_SIGNATURES = {
    b"PK\x03\x04": "zipped workbook",
    b"\xd0\xcf\x11\xe0": "old workbook",
    b"PAR1\x15": "parquet",
    b"ARROW1\0": "arrow",
    b"\xff\xff\xff\xff": "arrow stream",
    b"\x1f\x8b": "gzip",
}
WORKBOOKS = ("zipped workbook", "old workbook")
TYPED_FILES = ("parquet", "arrow", "arrow stream")


def form_of(start: bytes) -> str:
    """By a file's first bytes, since its name may mislead."""
    return next((form for signature, form in _SIGNATURES.items() if start.startswith(signature)), "text")


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    stamp: tuple[int, int]

    @staticmethod
    def at(path: Path) -> File:
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                with path.open("rb") as pipe:
                    return File.holding(pipe, str(path))
        except (OSError, ValueError) as error:
            raise DataError(f"Cannot read {quote(path)}: {getattr(error, 'strerror', error)}.") from error
        return File(path.absolute(), str(path), (status.st_size, status.st_mtime_ns))

    @staticmethod
    def holding(stream: IO[Any], name: str) -> File:
        """A pipe is copied to a private file, so that it can be read again like any other."""
        descriptor, location = tempfile.mkstemp(prefix="lsrl-")
        file = File(Path(location), name, (0, 0))
        weakref.finalize(file, os.unlink, location)
        is_text = isinstance(stream.read(0), str)
        with (
            os.fdopen(descriptor, "w", encoding="utf-8", newline="")
            if is_text
            else os.fdopen(descriptor, "wb") as copy
        ):
            shutil.copyfileobj(stream, copy)
        return file

    def has_changed(self) -> bool:
        return any(self.stamp) and (not self.path.exists() or File.at(self.path).stamp != self.stamp)

    def open(self, request: Request) -> Table:
        try:
            return self._open(request)
        except OSError as error:
            raise DataError(f"Cannot read {self.name}: {error.strerror or error}.") from error

    @property
    def form(self) -> str:
        with self.path.open("rb") as stream:
            form = form_of(stream.read(8))
        return "parquet" if form == "text" and self.path.suffix == ".parquet" else form

    def _open(self, request: Request) -> Table:
        if (form := self.form) in WORKBOOKS:
            from lsrl.data.sources.workbook import open_workbook

            return open_workbook(self.path, self.name, request)
        if request.sheet is not None:
            raise UsageError(f"{self.name} is not a workbook, so it has no sheets.")
        if form in TYPED_FILES:
            from lsrl.data.sources.lazy import TypedFile

            return TypedFile(self.path, self.name, form, [*request.names, *request.by, *request.where])
        from lsrl.data.sources.text_stream import TextStream
        from lsrl.data.sources.text_table import open_text

        stream = TextStream(self.path, self.name, request.options.encoding, is_gzip=form == "gzip")
        return open_text(stream, request)


def files_of(data: Any) -> list[File] | None:
    """The files that a path, glob, folder, list of paths or open stream stands for; else None."""
    if isinstance(data, File):
        return [data]
    if isinstance(data, str | os.PathLike):
        return [File.at(path) for path in _expand(Path(data).expanduser())]
    if isinstance(data, list | tuple) and data and all(map(is_file_name, data)):
        return [file for each in data for file in files_of(each) or ()]
    if hasattr(data, "read") and hasattr(data, "readline"):
        name = str(getattr(data, "name", "the stream"))
        return [File.holding(data, "standard input" if name == "<stdin>" else name)]
    return None


def is_file_name(value: Any) -> bool:
    return isinstance(value, str | os.PathLike | File)


def listed_if_files(data: Any) -> Any:
    """What Path.glob gives can be told from a stream of tables only by its first item."""
    if not isinstance(data, Iterator) or hasattr(data, "readline") or hasattr(data, "read_next_batch"):
        return data
    first = list(islice(data, 1))
    return sorted([*first, *data]) if any(map(is_file_name, first)) else chain(first, data)


def _expand(path: Path) -> list[Path]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        found = [
            each
            for each in path.rglob("*")
            if each.suffix.lower() in _SUFFIXES
            and not any(part[0] in "._" for part in each.relative_to(path).parts)
        ]
        problem = f"The folder {quote(path)} has no CSV, Parquet or Arrow files."
    elif not os.path.lexists(path) and re.search(r"[*?\[]", str(path)):
        found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207 (the pattern may be absolute)
        problem = f"No file matches {quote(path)}."
    else:
        return [path]
    if not (found := sorted(filter(Path.is_file, found))):
        raise DataError(problem)
    return found


def table_of(data: Any) -> Table:
    """For whatever is not a file."""
    if isinstance(data, Table):
        return data
    if columns := named_columns(data):
        return MemoryTable(*columns)
    import polars as pl

    from lsrl.data.sources.lazy import LazyTable, StreamTable

    if isinstance(data, pl.LazyFrame):
        return LazyTable(data.lazy)
    if hasattr(data, "read_next_batch") or isinstance(data, Iterator):
        return StreamTable(iter(data))
    if isinstance(data, list | tuple) and data and all(hasattr(each, "columns") for each in data):
        raise UsageError("Join the data frames into one first, or fit each and use lsrl.merge.")
    if library_of(data) == "pyarrow" and hasattr(data, "column_names"):
        return MemoryTable(data.column_names, data.columns)
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "dtype"):
        return LazyTable(partial(pl.scan_arrow_c_stream, data))
    raise UsageError(
        f"The data must be a path, a data frame or a dict of columns, not {type(data).__name__}. "
        "To give the values themselves, name them: x=..., y=...."
    )
