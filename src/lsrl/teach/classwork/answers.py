"""Reads a table of answers, with every cell as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

lazy import polars as pl

from lsrl.data.naming import matching
from lsrl.data.request import ReadOptions, Request
from lsrl.data.selection import find
from lsrl.data.sources.opening import File
from lsrl.data.table import Table
from lsrl.data.values.labels import labels_of
from lsrl.data.values.spelling import EXACT
from lsrl.exceptions import DataError

MOST_ANSWERS = 10_000
_QUOTE = "Put an answer with commas in quotation marks."


@dataclass(frozen=True, slots=True)
class Answers:
    table: Table
    rows: list[int]
    """As a spreadsheet numbers them."""
    columns: list[pl.Series]
    """The whole table, as text."""
    ragged: Sequence[int] = ()
    """The rows that were skipped for having too many cells."""

    def by_row(self) -> dict[int, list[str]]:
        return dict(zip(self.rows, map(list, zip(*map(self.texts, range(len(self.columns)))))))

    def texts(self, column: str | int) -> list[str]:
        at = column if isinstance(column, int) else find(self.table, column)
        return [text or "" for text in self.columns[at]]


def undefused(cell: str) -> str:
    """Without the quote that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell)


def read_answers(
    file: File,
    column: str | None,
    sheet: str | None = None,
    *,
    may_be_empty: bool = False,
    skips_ragged: bool = False,
) -> Answers:
    """The names are on the first row: prose gives the reader no numbers by which to find a header."""
    table = _open(file, column, sheet)
    if not table.names_line_up:
        raise DataError(f"The rows of {table.name} have more cells than it has names. {_QUOTE}")
    indices, rows, frames = range(len(table.headers)), [], []
    ragged: list[int] = []
    for block in table.blocks([], indices):
        if block.ragged is not None:
            ragged += (block.first_row + block.ragged.nonzero()[0]).tolist()
        if ragged and not skips_ragged:
            raise DataError(f"There are too many cells in {table.place(ragged[0])}. {_QUOTE}")
        cells = [labels_of(block.columns[at]).cast(pl.String).str.strip_prefix(EXACT) for at in indices]
        frame = pl.DataFrame([each.alias(str(at)) for at, each in enumerate(cells)])
        is_filled = [
            any(row) and at not in ragged for at, row in enumerate(frame.iter_rows(), block.first_row)
        ]
        rows += [block.first_row + at for at, keep in enumerate(is_filled) if keep]
        frames.append(frame.filter(pl.Series(is_filled, dtype=pl.Boolean)))
        if len(rows) > MOST_ANSWERS:
            raise DataError(
                f"{table.name} has more answers than the limit of {MOST_ANSWERS:,}. Split the file."
            )
    if not rows and may_be_empty:
        return Answers(table, [], [pl.Series(name, [], pl.String) for name in table.headers])
    if not rows and not ragged:
        raise DataError(f"There are no answers in {table.name}: its first row is taken for the column names.")
    columns = [each.alias(name) for each, name in zip(pl.concat(frames), table.headers)]
    return Answers(table, rows, columns, ragged)


def _open(file: File, column: str | None, sheet: str | None) -> Table:
    """The header shows the separator. The answers cannot, since they are full of commas and spaces."""
    request = Request(sheet=sheet, needs_y=False, options=ReadOptions(header_row=1))
    tables, faults = [], []
    for separator in ("\t", ";", ","):
        try:
            tables.append(file.open(replace(request, options=replace(request.options, separator=separator))))
        except DataError as fault:
            faults.append(fault)
    if not tables:
        raise faults[-1]
    return max(
        tables,
        key=lambda table: (
            bool(column and matching(column, table.headers)),
            table.headers[0] != "column 1" or len(table.headers) > 2,
            table.names_line_up,
            len(table.headers),
            table.separator == ",",
        ),
    )
