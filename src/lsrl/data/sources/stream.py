"""An Arrow record-batch reader, or any other iterator of tables. It is spooled, so that it can be reread."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lsrl.data.sources.copies import own_copy
from lsrl.data.sources.dictionaries import declared_in_table, joined
from lsrl.data.sources.lazy import LazyTable
from lsrl.exceptions import DataError, UsageError
from lsrl.forks import require_working_polars

_SPOOLED_ROWS = 1 << 18


class StreamTable(LazyTable):
    def __init__(self, pieces: Iterator[Any]) -> None:
        require_working_polars()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        with self._reading():
            scans = [self._spooled(at, frame) for at, frame in enumerate(_gathered(map(self._noted, pieces)))]
        if not scans:
            raise DataError("Cannot fit: the stream has no rows. Has it been read already?")
        self.is_large = self._folder is not None
        super().__init__(partial(pl.concat, scans, how="vertical_relaxed"))

    def _noted(self, piece: Any) -> Any:
        self.declared = joined(dict(self.declared), declared_in_table(piece))
        return piece

    def _spooled(self, number: int, frame: pl.DataFrame) -> pl.LazyFrame:
        if not number and frame.height < _SPOOLED_ROWS:  # it is all there is
            return frame.lazy()
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(
                prefix="lsrl-", ignore_cleanup_errors=True
            )
            frame.write_ipc(path := Path(self._folder.name) / f"{number}.arrow", compression="lz4")
        except OSError as error:
            raise DataError(
                f"Cannot copy the stream to a temporary file: {error.strerror or error}. Name a file, or "
                "set TMPDIR to a folder that has room."
            ) from error
        return pl.scan_ipc(path, glob=False)


def _gathered(pieces: Iterator[Any]) -> Iterator[pl.DataFrame]:
    """Small batches are joined, so that the work per batch does not swamp the work per row."""
    waiting: list[pl.DataFrame] = []
    headers: list[str] = []
    rows = 0
    for frame in map(_as_frame, pieces):
        if not frame.height:
            continue
        headers = headers or frame.columns
        # The stream may reuse its arrays for the next batch.
        waiting.append(pl.DataFrame([own_copy(frame.get_column(header)) for header in headers]))
        rows += frame.height
        if rows >= _SPOOLED_ROWS:
            yield pl.concat(waiting, how="vertical_relaxed")
            waiting, rows = [], 0
    if waiting:
        yield pl.concat(waiting, how="vertical_relaxed")


def _as_frame(piece: Any) -> pl.DataFrame:
    try:
        return piece if isinstance(piece, pl.DataFrame) else pl.DataFrame(piece)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise UsageError(f"A stream must give tables, not {type(piece).__name__}.") from error
