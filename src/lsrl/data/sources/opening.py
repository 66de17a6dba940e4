"""Tells what kind of source something is, and opens it."""

import glob
import gzip
import os
import re
import shutil
import stat
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

lazy import polars as pl

from lsrl.data.naming import listing, quote
from lsrl.data.request import Request
from lsrl.data.selection import select
from lsrl.data.sources.memory import MemoryTable, named_columns
from lsrl.data.table import Table
from lsrl.exceptions import DataError, UsageError
from lsrl.forks import require_working_polars
lazy from lsrl.data.sources.dictionaries import declared_in_table
lazy from lsrl.data.sources.json_file import open_json
lazy from lsrl.data.sources.lazy import LazyTable, open_typed
lazy from lsrl.data.sources.packages import PackageFile
lazy from lsrl.data.sources.stream import StreamTable
lazy from lsrl.data.sources.text_stream import TextStream
lazy from lsrl.data.sources.text_table import open_text
lazy from lsrl.data.sources.workbook import open_workbook

_SUFFIXES = {".csv", ".tsv", ".gz", ".parquet", ".pq", ".arrow", ".feather", ".ipc"}
# These may as well be a folder's notes, so they are read only if they have the columns.
_MAYBE_TABLES = {".txt", ".dat", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods"}
_MAYBE_TABLES |= {".dta", ".sav", ".zsav", ".sas7bdat", ".xpt"}
_R_SUFFIXES = {".rdata", ".rda", ".rds"}
_START_BYTES = 1 << 16

_SIGNATURES = {
    b"PK\x03\x04": "zipped workbook",
    b"\xd0\xcf\x11\xe0": "old workbook",
    b"PAR1\x15": "parquet",
    b"ARROW1\0": "arrow",
    b"\xff\xff\xff\xff": "arrow stream",
    b"\x1f\x8b": "gzip",
    b"<stata_dta>": "Stata",
    b"$FL2": "SPSS",
    b"$FL3": "SPSS",
    bytes(12) + b"\xc2\xea\x81\x60": "SAS",
    b"HEADER RECORD*******": "SAS transport",
    b"RDX2\n": "R",
    b"RDX3\n": "R",
    b"X\n\0\0\0": "R",
}
WORKBOOKS = ("zipped workbook", "old workbook")
TYPED_FILES = ("parquet", "arrow", "arrow stream")
PACKAGES = ("Stata", "SPSS", "SAS", "SAS transport")
_JSON = ("json", "json lines")


def form_of(start: bytes) -> str:
    """By a file's first bytes, since its name may mislead."""
    text = start[:_START_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # UTF-16 too
    if re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text):
        return "json lines" if re.match(rb"\s*\{.*\}\s*\n\s*\{", text) else "json"
    if re.match(rb"[\x66-\x73][\x01\x02]\x01", start):  # before version 13
        return "Stata"
    return next((form for signature, form in _SIGNATURES.items() if start.startswith(signature)), "text")


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    stamp: tuple[int, int]
    is_by_the_way: bool = False
    """It only lies in a folder that was named, and its suffix does not say that it is a table."""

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
        try:
            descriptor, location = tempfile.mkstemp(prefix="lsrl-")
            file = File(Path(location), name, (0, 0))
            weakref.finalize(file, _remove, location, os.getpid())
            is_text = isinstance(stream.read(0), str)
            with os.fdopen(descriptor, "w", newline="") if is_text else os.fdopen(descriptor, "wb") as copy:
                shutil.copyfileobj(stream, copy)
        except OSError as error:
            raise DataError(
                f"Cannot copy {name} to a temporary file: {error.strerror or error}. Name the file itself, "
                "or set TMPDIR to a folder that has room."
            ) from error
        return file

    def has_changed(self) -> bool:
        return any(self.stamp) and (not self.path.exists() or File.at(self.path).stamp != self.stamp)

    def open(self, request: Request) -> Table:
        require_working_polars()
        try:
            return self._open(request)
        except OSError as error:
            raise DataError(f"Cannot read {self.name}: {error.strerror or error}.") from error

    @property
    def form(self) -> str:
        with self.path.open("rb") as stream:
            form = form_of(stream.read(_START_BYTES))
        if form == "gzip":
            with suppress(EOFError, zlib.error, gzip.BadGzipFile), gzip.open(self.path) as packed:
                inside = form_of(packed.read(_START_BYTES))
                form = inside if inside in (*_JSON, "R") else form
        if form == "text" and self.path.suffix.lower() in _R_SUFFIXES:  # R also packs with xz and bzip2
            return "R"
        return "parquet" if form == "text" and self.path.suffix == ".parquet" else form

    def _open(self, request: Request) -> Table:
        form = self.form
        if form in WORKBOOKS:
            return open_workbook(self.path, self.name, request)
        if form in _JSON:
            return open_json(self.path, self.name, request, has_lines=form == "json lines")
        if form == "R":
            raise DataError(
                f"lsrl does not read R's own files, such as {self.name}. In R, open it with load() or "
                'readRDS(), and save the data frame with write.csv(data, "data.csv", row.names = FALSE).'
            )
        if request.sheet is not None:
            raise UsageError(f"{self.name} is not a workbook, so it has no sheets.")
        if form in PACKAGES:
            return PackageFile(self.path, self.name, form, request.options.encoding)
        if form in TYPED_FILES:
            return open_typed(self.path, self.name, form, [*request.names, *request.by, *request.where])
        stream = TextStream(self.path, self.name, request.options.encoding, is_gzip=form == "gzip")
        return open_text(stream, request)


def _remove(location: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked worker, whose parent still needs it
        with suppress(OSError):  # Windows will not delete a file that a reader still has open
            Path(location).unlink()


def tables_among(files: list[File], request: Request) -> tuple[list[File], list[str]]:
    """Those to read, and the names of the others. A workbook beside its own export is not read twice."""
    stems = {file.path.with_suffix("") for file in files if not file.is_by_the_way}
    tables: list[File] = []
    for file in sorted(files, key=lambda file: file.is_by_the_way):
        if not file.is_by_the_way:
            tables.append(file)
        elif file.path.suffix.lower() in _MAYBE_TABLES and (stem := file.path.with_suffix("")) not in stems:
            with suppress(DataError):
                pinned = select(tables[0].open(request), request).pinned(request) if tables else request
                select(file.open(pinned), pinned)
                tables.append(file)
                stems.add(stem)
    if not tables:
        raise DataError(
            f"No file in the folder has those columns. It has: {listing([f.name for f in files])}."
        )
    chosen = set(tables)
    return [file for file in files if file in chosen], [file.name for file in files if file not in chosen]


def files_of(data: Any) -> list[File] | None:
    """The files that a path, glob, folder, list of paths or open stream stands for; else None."""
    if isinstance(data, File):
        return [data]
    if isinstance(data, str | os.PathLike):
        is_folder = os.path.isdir(path := Path(data).expanduser())  # noqa: PTH112 (Path raises on a long name)
        files = map(File.at, _expand(path, is_folder=is_folder))
        return [
            replace(file, is_by_the_way=file.path.suffix.lower() not in _SUFFIXES) if is_folder else file
            for file in files
        ]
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


def _expand(path: Path, *, is_folder: bool) -> list[Path]:
    if is_folder:
        found = [
            each
            for each in path.rglob("*")
            if not any(part[0] in "._~" for part in each.relative_to(path).parts)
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
    if isinstance(data, pl.LazyFrame):
        return LazyTable(data.lazy)
    if hasattr(data, "read_next_batch") or isinstance(data, Iterator):
        return StreamTable(iter(data))
    if isinstance(data, list | tuple) and data and all(hasattr(each, "columns") for each in data):
        raise UsageError("Join the data frames into one first, or fit each and use lsrl.merge.")
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "dtype"):
        table = LazyTable(partial(pl.scan_arrow_c_stream, data))
        table.declared = declared_in_table(data)
        return table
    raise UsageError(
        f"The data must be a path, a data frame or a dict of columns, not {type(data).__name__}. "
        "To give the values themselves, name them: x=..., y=...."
    )
