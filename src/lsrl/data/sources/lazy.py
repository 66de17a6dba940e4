"""Typed tables that arrive a piece at a time: Parquet, Arrow, lazy frames and DuckDB."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from lsrl.data.naming import matching
from lsrl.data.table import Block, Table, check_width
from lsrl.data.values.cells import declared_levels, kind_of
from lsrl.errors import DataError, UsageError

_BLOCK_ROWS = 1 << 19
# Reading labels would double the work on a table far too long for anyone to have put a total in.
_MOST_ROWS_WITH_TOTALS = 1_000_000


class LazyTable(Table):
    is_large = True
    _rows = math.inf

    def __init__(self, scan: Callable[[], pl.LazyFrame]) -> None:
        self._scan = scan
        with self._reading():
            self.headers = scan().collect_schema().names()
        check_width(len(self.headers), self.name)

    @cached_property
    def _head(self) -> pl.DataFrame:
        with self._reading():
            return self._scan().head(200).collect()

    def kind(self, index: int) -> str:
        return kind_of(self._head.to_series(index))

    def declared_levels(self, index: int) -> tuple[str, ...] | None:
        return declared_levels(self._head.to_series(index))

    def head(self, index: int) -> Sequence[Any]:
        return self._head.to_series(index).to_list()

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        wanted = sorted({*measured, *others})
        start = self.first_row
        with self._reading():
            for frame in self._frames(wanted):
                yield Block(
                    dict(zip(wanted, frame.get_columns())),
                    start,
                    frame.height,
                    share=frame.height / self._rows,
                )
                start += frame.height

    def _frames(self, wanted: list[int]) -> Iterable[pl.DataFrame]:
        chosen = self._scan().select(pl.nth(wanted))
        return chosen.collect_batches(chunk_size=_BLOCK_ROWS) if self.is_large else [chosen.collect()]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise DataError(f"Cannot read {self.name}: {str(error).partition(chr(10))[0]}") from error


class TypedFile(LazyTable):
    is_file = True
    first_row = 1

    def __init__(self, path: Path, name: str, form: str, wanted: Sequence[str]) -> None:
        self.name = name
        with self._reading():
            if form == "arrow stream":
                frame = pl.read_ipc_stream(path.read_bytes()).lazy()
            else:
                # A partitioned data set keeps some columns in the names of its folders, as in year=2024.
                keys = [folder.partition("=")[0] for folder in path.parent.parts if "=" in folder]
                scan = pl.scan_parquet if form == "parquet" else pl.scan_ipc
                frame = scan(path, glob=False, hive_partitioning=any(matching(each, keys) for each in wanted))
            self._rows = frame.select(pl.len()).collect().item() or 1
        self.is_large = self._rows > _MOST_ROWS_WITH_TOTALS
        self.may_hold_totals = not self.is_large
        super().__init__(frame.lazy)


class StreamTable(LazyTable):
    """An Arrow record-batch reader, or any other iterator of tables."""

    is_repeatable = False

    def __init__(self, pieces: Iterator[Any]) -> None:
        frames = map(_as_frame, pieces)
        first = next((frame for frame in frames if frame.height), None)
        if first is None:
            raise DataError("Cannot fit: the stream has no rows. Has it been read already?")
        super().__init__(first.lazy)
        self._rest = chain([first], frames)

    def _frames(self, wanted: list[int]) -> Iterator[pl.DataFrame]:
        # Small batches are gathered, so that the work per batch does not swamp the work per row.
        waiting: list[pl.DataFrame] = []
        rows = 0
        for frame in self._rest:
            waiting.append(pl.DataFrame([frame.get_column(self.headers[index]) for index in wanted]))
            rows += frame.height
            if rows >= _BLOCK_ROWS // 2:
                yield pl.concat(waiting, how="vertical_relaxed")
                waiting, rows = [], 0
        if waiting:
            yield pl.concat(waiting, how="vertical_relaxed")


def _as_frame(piece: Any) -> pl.DataFrame:
    try:
        return piece if isinstance(piece, pl.DataFrame) else pl.DataFrame(piece)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise UsageError(f"A stream must give tables, not {type(piece).__name__}.") from error
