"""Writes data frames as CSV, Parquet or JSON, a block at a time."""

import io
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import polars as pl

from lsrl.data.writing import replacing
from lsrl.exceptions import DataError, UsageError

# What a spreadsheet would run as a formula. A signed number is only a number.
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_SIGNED_NUMBER = r"^\s*[+\-][$€£]?[\d.,]*([eE][+\-]?\d+)?\s?[%€]?\s*$"
_CELLS_AT_ONCE = 1 << 20
_OTHER_FORMATS = (
    ".xlsx",
    ".xls",
    ".ods",
    ".json",
    ".jsonl",
    ".gz",
    ".zip",
    ".tsv",
    ".arrow",
    ".feather",
    ".ipc",
)


def is_parquet(path: Path) -> bool:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(f"A table is written as .csv or .parquet, not as {path.name!r}.")
    return path.suffix.lower() in (".parquet", ".pq")


def write_table(frames: Iterable[pl.DataFrame], path: Path) -> None:
    write = write_parquet if is_parquet(path) else write_csv
    with replacing(path) as stream:
        write(frames, stream)


def write_json(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    stream.write(b'{"predictions": [')
    for number, frame in enumerate(frame for frame in frames if frame.height):
        stream.write(b"," * bool(number) + frame.write_json()[1:-1].encode())
    stream.write(b"]}\n")


def write_csv(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    headers, buffer = None, io.BytesIO()
    for frame in frames:
        if headers not in (None, frame.columns):
            raise DataError(
                "The files do not all have the same columns, so they cannot be written as one table."
            )
        if nested := [
            name
            for name, dtype in frame.schema.items()
            if dtype.is_nested() or dtype in (pl.Binary, pl.Duration)
        ]:
            raise DataError(f"CSV cannot hold the column {nested[0]!r}. Write a .parquet file instead.")
        if headers is None:
            headers = frame.columns
            stream.write(
                _defused(pl.DataFrame([headers], orient="row")).write_csv(include_header=False).encode()
            )
        # Not straight to the stream: Polars would turn a closed pipe or a full disk into its own error.
        # One small buffer serves throughout, since fresh memory costs as much as the formatting.
        for piece in _defused(frame).iter_slices(max(_CELLS_AT_ONCE // frame.width, 1)):
            buffer.seek(0)
            piece.write_csv(buffer, include_header=False)
            with buffer.getbuffer() as text:
                stream.write(text[: buffer.tell()])


def _defused(frame: pl.DataFrame) -> pl.DataFrame:
    def defuse(column: pl.Series) -> pl.Series:
        if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
            return column
        text = column.cast(pl.String)
        if _is_harmless(text):
            return column
        is_formula = text.str.contains(_FORMULA)
        if not is_formula.any():
            return column
        return (
            ("'" + text)
            .zip_with((is_formula & ~text.str.contains(_SIGNED_NUMBER)).fill_null(False), text)
            .alias(column.name)
        )

    return pl.DataFrame(list(map(defuse, frame)))


def _is_harmless(text: pl.Series) -> bool:
    """Shows it for most columns at a fraction of the cost of a pattern: each cell starts with a digit, or
    each with a letter, or each is a number."""
    first, last = str(text.min() or ""), str(text.max() or "")
    if (first >= "0" and last < ":") or (first >= "A" and last < "{"):
        return True
    if not (first.startswith("-") and last < ":"):
        return False
    return text.cast(pl.Float64, strict=False).is_finite().sum() == text.count()


def write_parquet(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    """By way of temporary pieces, because Polars cannot append to a Parquet file."""
    # Windows will not delete a piece that Polars still has mapped, and the result is whole by then.
    with tempfile.TemporaryDirectory(prefix="lsrl-", ignore_cleanup_errors=True) as folder:
        pieces = []
        for number, frame in enumerate(frames):
            frame.write_ipc(piece := Path(folder) / f"{number}.arrow")
            pieces.append(pl.scan_ipc(piece, glob=False))
        (pl.concat(pieces, how="diagonal_relaxed") if pieces else pl.LazyFrame()).sink_parquet(stream)
