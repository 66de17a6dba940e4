"""Typed tables that arrive a piece at a time: Parquet, Arrow, lazy frames and DuckDB."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lsrl.data import limits
from lsrl.data.naming import matching
from lsrl.data.progress import report_progress
from lsrl.data.rows.summary_labels import FOOT_ROWS, shows_summary
from lsrl.data.sources.dictionaries import declared_in_file
from lsrl.data.sources.memory import as_column
from lsrl.data.sources.offsets import offsets_as_zones
from lsrl.data.table import BLOCKS_PER_PIECE, HEAD_CELLS, Block, Table, check_width
from lsrl.data.values.cells import declared_levels, kind_of
from lsrl.exceptions import DataError
from lsrl.forks import require_working_polars

_BLOCK_ROWS = 1 << 19
_MOST_ROWS_AT_ONCE = 1_000_000


class LazyTable(Table):
    is_large = True
    declared: Mapping[str, tuple[str, ...]] = frozendict()
    """By header, the categories that the source had before Polars read it."""
    _rows = math.inf

    def __init__(self, scan: Callable[[], pl.LazyFrame]) -> None:
        require_working_polars()
        self._scan = scan
        with self._reading():
            self.headers = scan().collect_schema().names()
        check_width(len(self.headers), self.name)

    @cached_property
    def _head(self) -> pl.DataFrame:
        with self._reading():
            return self._scan().head(HEAD_CELLS).collect()

    def _find_kind(self, index: int) -> str:
        first = self._head.to_series(index)
        if first.dtype == pl.String and len(first) == HEAD_CELLS and not first.count():
            with self._reading():
                first = self._scan().select(pl.nth(index)).drop_nulls().head(HEAD_CELLS).collect().to_series()
        return "compact date" if self.has_compact_dates(index) else kind_of(as_column(first, ""))

    def declared_levels(self, index: int) -> tuple[str, ...] | None:
        return self.declared.get(self.headers[index], declared_levels(self._head.to_series(index)))

    def is_column(self, index: int, beside: int) -> bool:
        dtype = self._head.dtypes[index]
        return not (dtype.is_nested() or dtype in (pl.Object, pl.Binary))

    def head(self, index: int) -> Sequence[Any]:
        return self._head.to_series(index).to_list()

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        wanted = sorted({*measured, *others})
        start = self.piece.first_row if self.piece else self.first_row
        with self._reading():
            for frame in self._frames(wanted):
                yield Block(
                    {at: as_column(each, "") for at, each in zip(wanted, frame)},
                    start,
                    frame.height,
                    share=frame.height / self._rows,
                )
                start += frame.height
                if self._rows == math.inf:  # to count them first would run the query twice
                    report_progress(0, frame.height)

    def _frames(self, wanted: list[int]) -> Iterable[pl.DataFrame]:
        chosen = self._scan().select(pl.nth(wanted))
        if self.piece:
            chosen = chosen.slice(self.piece.span.start, self.piece.count)
        return chosen.collect_batches(chunk_size=_BLOCK_ROWS) if self.is_large else [chosen.collect()]

    def _reading(self) -> AbstractContextManager[None]:
        return _reading(self.name)


class FrameFile(LazyTable):
    """A file of typed columns."""

    is_file = True
    first_row = 1

    def __init__(self, frame: pl.LazyFrame, name: str, *, is_held: bool) -> None:
        self.name, self._is_held = name, is_held
        with self._reading():
            self._rows = frame.select(pl.len()).collect().item() or 1
        self.is_large = self._rows > _MOST_ROWS_AT_ONCE
        super().__init__(frame.lazy)

    @property
    def is_held(self) -> bool:
        return self._is_held

    def spans(self) -> list[range]:
        rows, step = range(int(self._rows)), BLOCKS_PER_PIECE * _BLOCK_ROWS
        return [rows[start : start + step] for start in rows[::step]] if self.is_large else []

    @cached_property
    def may_hold_totals(self) -> bool:  # type: ignore[override]
        """Reading labels doubles the work on a long table, so its first or last rows must show a total."""
        texts = [
            name for name, dtype in self._head.schema.items() if dtype in (pl.String, pl.Categorical, pl.Enum)
        ]
        if not self.is_large or not texts:
            return not self.is_large
        with self._reading():
            foot = self._scan().select(pl.nth(list(map(self.headers.index, texts)))).tail(FOOT_ROWS).collect()
        ends = [pl.concat([self._head[name].cast(str), foot[name].cast(str)]) for name in texts]
        return ends[0][-1] is None or any(map(shows_summary, ends))


def open_typed(path: Path, name: str, form: str, wanted: Sequence[str]) -> Table:
    """Parquet or Arrow."""
    is_held = form == "arrow stream" or path.stat().st_size <= limits.HELD_BYTES
    with _reading(name):
        if form == "arrow stream":
            frame = pl.read_ipc_stream(path.read_bytes()).lazy()
        else:
            # A partitioned data set keeps some columns in the names of its folders, as in year=2024.
            keys = [folder.partition("=")[0] for folder in path.parent.parts if "=" in folder]
            scan = pl.scan_parquet if form == "parquet" else pl.scan_ipc
            is_partitioned = any(matching(each, keys) for each in wanted)
            is_held &= not is_partitioned
            frame = scan(path.read_bytes() if is_held else path, glob=False, hive_partitioning=is_partitioned)
        table = FrameFile(frame, name, is_held=is_held)
        table.declared = declared_in_file(path, form, frame.collect_schema())
    return table


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with offsets_as_zones():
            yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(f"Cannot read {name}: {str(error).partition(chr(10))[0]}") from error
