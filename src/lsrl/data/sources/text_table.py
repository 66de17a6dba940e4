"""Delimited and aligned text, of any length."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from lsrl.core.column import Mask
from lsrl.data import limits
from lsrl.data.layout.brackets import unbracketed
from lsrl.data.layout.dialect import DITTO, FIELD, Split, fixed_cuts, split_lines, with_dittos
from lsrl.data.layout.table_layout import HEAD_ROWS
from lsrl.data.request import Request
from lsrl.data.sources.printed import PrintedTable, layout_of, table_across, table_of_cases
from lsrl.data.sources.text_stream import TextStream
from lsrl.data.table import BLOCKS_PER_PIECE, Block, Table
from lsrl.data.values.spelling import shape_of, spelling_of
from lsrl.exceptions import DataError

_CHUNKS_AHEAD = 2
# Fifteen digits at most: a longer whole number may be a timestamp that a double would round.
_PLAIN = {"point": r"[-+]?(9{1,15}|9*\.9*)([eE][-+]?9+)?", "comma": r"[-+]?(9{1,15}|9+,9+)([eE][-+]?9+)?"}

Parsed = tuple[pl.DataFrame, Mask | None]


def open_text(stream: TextStream, request: Request) -> Table:
    is_short = stream.is_whole and len(stream.first_lines) <= HEAD_ROWS
    if is_short and request.options.separator is None and (grid := unbracketed(stream.first_lines)):
        table = table_of_cases(grid, stream.name, "case")
        table.first_row = 1
        return table
    try:
        split = split_lines(stream.first_lines, request.options.separator)
    except csv.Error as error:
        raise _unsplittable(stream.name, error) from error
    across = table_across(split.grid, request, stream.name) if stream.is_whole else None
    if across:
        across.separator = split.separator
    return across or TextTable(stream, split, request)


@dataclass(frozen=True, slots=True)
class _Typing:
    """The columns that the parser itself can turn into numbers, each with its marker of a missing value."""

    markers: dict[int, str | None]
    decimal: str

    def attempts(self) -> list[dict[int, str | None]]:
        """Watching for a marker slows the parser by an eighth, so one not yet seen is only the second try."""
        usual: dict[int, str | None] = {index: marker or "NA" for index, marker in self.markers.items()}
        return [usual] if usual == self.markers else [self.markers, usual]


class TextTable(PrintedTable):
    def __init__(self, stream: TextStream, split: Split, request: Request) -> None:
        self._is_aligned = split.separator in FIELD
        lines = [stream.first_lines[number][:1] for number in split.line_numbers[:-1]]
        layout = layout_of(split.grid, request, stream.name, exact_width=self._is_aligned, lines=lines)
        super().__init__(layout, stream.name)
        self._stream, self._options = stream, request.options
        self.separator = self._separator = split.separator
        self.is_large = not stream.is_whole
        self._skip = split.line_numbers[self.layout.start]
        self._kept: dict[tuple[int, ...], list[Block]] = {}
        # A separator at the end of each line makes a column with nothing in it.
        rows = split.grid[self.layout.start :]
        self._spare = int(any(len(row) == len(self.headers) + 1 and not row[-1] for row in rows[:50]))

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        key = tuple(index for index in measured if index not in others)
        if self.is_large:
            return self._read(key)
        if key not in self._kept:
            self._kept[key] = list(self._read(key))
        return iter(self._kept[key])

    def spans(self) -> list[range]:
        starts = self._stream.chunk_starts(self._skip) if self.is_large else []
        return [range(*ends) for ends in pairwise([*starts[:-1:BLOCKS_PER_PIECE], *starts[-1:]])]

    def rows_in(self, span: range) -> int | None:
        """Too many where a cell holds a line break, which only parsing can tell."""
        return self._stream.lines_in(span)

    def _read(self, measured: Sequence[int]) -> Iterator[Block]:
        parse = self._aligned if self._is_aligned else partial(self._delimited, typing=self._typing(measured))
        chunks = self._stream.chunks(self._skip, self.piece.span if self.piece else None)
        row = self.piece.first_row if self.piece else self.first_row
        try:
            for frame, ragged in _ahead(parse, chunks) if self.is_large else map(parse, chunks):
                yield Block(
                    dict(enumerate(frame.get_columns())), row, frame.height, ragged, self._stream.chunk_share
                )
                row += frame.height
        except UnicodeError as error:
            raise self._stream.wrong_encoding() from error
        except csv.Error as error:
            raise _unsplittable(self.name, error) from error

    def _typing(self, measured: Sequence[int]) -> _Typing:
        decimal = self._options.decimal or self.decimal or ("point" if self.separator == "," else "")
        markers: dict[int, str | None] = {}
        for index in measured if decimal in _PLAIN else ():
            if not self._options.decimal and self._is_in_doubt(index, decimal):
                continue
            shapes = set(shape_of("\0".join(self.head(index))).split("\0"))
            odd = {shape for shape in shapes if not re.fullmatch(_PLAIN[decimal], shape)}
            odd -= {""}
            if (
                self.kind(index) == "number"
                and len(odd) < 2
                and all(spelling_of(c).kind == "missing" for c in odd)
            ):
                markers[index] = odd.pop() if odd else None
        return _Typing(markers, decimal)

    def _is_in_doubt(self, index: int, decimal: str) -> bool:
        """Whether only other columns speak for this mark. The column's cells must then be weighed as text."""
        if self.separator == ("," if decimal == "point" else ";"):
            return False
        marked = [cell for cell in self.head(index) if spelling_of(cell).marks]
        is_open = all(len(spelling_of(cell).marks) == 2 and cell.lstrip("-+")[0] != "0" for cell in marked)
        is_plain = decimal == "point" and self.separator != ";" and len(marked) == len(self.head(index))
        return bool(marked) and is_open and not is_plain

    def _delimited(self, chunk: bytes, typing: _Typing) -> Parsed:
        """By the quickest parser that takes the chunk as it is. None of them guesses."""
        is_quoted = b'"' in chunk
        # With decimal commas Polars would still read 1.234 as a little over one.
        is_typed = typing.markers and not (typing.decimal == "comma" and b"." in chunk)
        attempts = typing.attempts() if is_typed else []
        attempts.append({})  # every column as text
        for markers in attempts:
            columns = range(len(self.headers) + self._spare)
            try:
                frame = pl.read_csv(
                    chunk,
                    has_header=False,
                    separator=self._separator,
                    quote_char='"' if is_quoted else None,
                    schema={str(index): pl.Float64 if index in markers else pl.String for index in columns},
                    null_values={str(index): marker for index, marker in markers.items() if marker} or None,
                    decimal_comma=bool(markers) and typing.decimal == "comma",
                    missing_columns="insert",
                    extra_columns="raise",
                    raise_if_empty=False,
                )
            except pl.exceptions.PolarsError:
                continue
            if is_quoted and not self._quotes_are_plain(chunk, frame):
                break
            if not self._spare:
                return frame, None
            return frame[:, :-1], (frame[:, -1].str.strip_chars().fill_null("") != "").to_numpy()
        return self._irregular(chunk)

    def _quotes_are_plain(self, chunk: bytes, frame: pl.DataFrame) -> bool:
        """Not so where a quote follows a space, or where a quote took in a line break."""
        lines = chunk.count(b"\n") + (not chunk.endswith(b"\n"))
        return frame.height == lines and f'{self._separator} "'.encode() not in chunk

    def _irregular(self, chunk: bytes) -> Parsed:
        text = chunk.decode()
        if '"' in text:
            text = with_dittos(text, self._separator, len(self.headers))
            text = re.sub(r'(?m)^(#[^"\n]*)"([^"\n]*)$', r"\1\2", text)
            text = re.sub(rf'" +(?={re.escape(self._separator)}|\r?\n|$)', '"', text)
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=self._separator, skipinitialspace=True, strict=True
        )
        fields = pl.Series(list(reader), dtype=pl.List(pl.String))
        extra = fields.list.slice(len(self.headers)).list.join("").str.strip_chars()
        frame = self._spread(fields)
        if DITTO in text:
            frame = frame.select(
                pl.when(pl.all() == DITTO)
                .then(pl.all().replace(DITTO, None).forward_fill())
                .otherwise(pl.all())
            )
        return frame, (extra != "").to_numpy()

    def _aligned(self, chunk: bytes) -> Parsed:
        lines = pl.Series([chunk.decode().removesuffix("\n")]).str.split("\n").explode().str.strip_chars_end()
        fields = lines.str.extract_all(FIELD[self._separator])
        frame = self._spread(fields)
        if b'"' in chunk:
            frame = frame.select(pl.all().str.strip_chars('"'))
        counts, width = fields.list.len().to_numpy(), len(self.headers)
        ragged = (counts != width) & (counts > 0)
        short = np.flatnonzero(ragged & (counts < width))
        if len(short) and (cuts := fixed_cuts(self._data_lines(), self._separator, width)):
            rows = lines.gather(short)
            # Asterisks that fill a field may touch the number before them.
            torn = [rows.str.slice(cut - 1, 2).str.contains(r"^\S[^\s*]$").to_numpy() for cut in cuts]
            spans = zip([0, *cuts], [*cuts, limits.LINE_BYTES])
            cells = [rows.str.slice(start, stop - start).str.strip_chars() for start, stop in spans]
            fits = ~np.any([*torn, rows.str.contains("\t").to_numpy()], axis=0)
            frame = pl.DataFrame(
                [old.scatter(short[fits], new.filter(fits)) for old, new in zip(frame, cells)]
            )
            ragged[short[fits]] = False
        return frame, ragged

    def _data_lines(self) -> list[str]:
        lines = self._stream.first_lines[self._skip : self._skip + HEAD_ROWS]
        numeric = [index for index in range(len(self.headers)) if self.kind(index) == "number"]
        rows = (re.findall(FIELD[self._separator], line.rstrip()) for line in lines)
        return [
            line
            for line, row in zip(lines, rows)
            if len(row) == len(self.headers)
            and any(spelling_of(row[at]).kind == "number" for at in numeric[:1])
        ]

    def _spread(self, fields: pl.Series) -> pl.DataFrame:
        indices = range(len(self.headers))
        return fields.to_frame().select(
            pl.first().list.get(at, null_on_oob=True).alias(str(at)) for at in indices
        )


def _ahead(parse: Any, chunks: Iterator[bytes]) -> Iterator[Parsed]:
    """Parses the next chunks while the caller works on this one."""
    # Once glibc has seen so large a block freed, it keeps the chunks' memory for reuse (see mallopt(3)).
    np.empty(31 << 20, np.uint8)
    with ThreadPoolExecutor(_CHUNKS_AHEAD) as pool:
        waiting: deque[Future[Parsed]] = deque(pool.submit(parse, c) for c in islice(chunks, _CHUNKS_AHEAD))
        for chunk in chain(chunks, [None] * len(waiting)):
            if chunk is not None:
                waiting.append(pool.submit(parse, chunk))
            yield waiting.popleft().result()


def _unsplittable(name: str, error: csv.Error) -> DataError:
    if "limit" in str(error):
        return DataError(
            f"A cell of {name} is longer than the limit of {limits.CELL_CHARACTERS:,} characters. "
            "A quotation mark may have been left open."
        )
    return DataError(f"Cannot split {name} into cells: it is cut short, or a quotation mark is out of place.")
