"""Tables laid out for people: text files and sheets."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from lsrl.data.layout.across import turned
from lsrl.data.layout.sample import Grid
from lsrl.data.layout.table_layout import Layout, find_layout
from lsrl.data.request import Request
from lsrl.data.rows.summary_labels import FOOT_ROWS, meaning_of
from lsrl.data.table import Block, Table, check_width
from lsrl.data.values.cells import kind_of_texts, series_of
from lsrl.data.values.spelling import count_spellings, spelling_of


class PrintedTable(Table):
    is_file = is_printed = may_hold_totals = True

    def __init__(self, layout: Layout, name: str) -> None:
        self.layout, self.name = layout, name
        self.headers, self.units, self.names_line_up = layout.headers, layout.units, layout.names_line_up
        self.units = self.units if layout.names_line_up else {}
        self.first_row, self.titles = layout.start + 1, layout.titles

    def _find_kind(self, index: int) -> str:
        kind = "compact date" if self.has_compact_dates(index) else kind_of_texts(self.head(index))
        later = (row[index] for row in self.layout.later if index < len(row))
        return kind_of_texts(later) if kind == "empty" else kind

    def head(self, index: int) -> Sequence[str]:
        return self.layout.column(index)

    def head_rows(self) -> Sequence[int]:
        return self.layout.rows or super().head_rows()

    @cached_property
    def decimal(self) -> str | None:  # type: ignore[override]
        cells = [cell for row in self.layout.body[:100] for cell in row[:100]]
        spellings = [spelling for spelling, _ in count_spellings(cells)]
        marks = {spelling.marks[0] for spelling in spellings if len(spelling.marks) == 1}
        if any(len(spelling.marks) == 2 for spelling in spellings):
            # Nobody writes 0,981 for nine hundred and eighty-one.
            below_one = (cell for cell in cells if cell.lstrip("-+").startswith("0"))
            marks |= {
                "point" if "." in cell else "comma" for cell in below_one if len(spelling_of(cell).marks) == 2
            }
        return marks.pop() if len(marks) == 1 else None


class GridTable(PrintedTable):
    """Rows that are all in memory, as text or as a sheet's own values."""

    def __init__(self, rows: Sequence[Sequence[Any]], layout: Layout, name: str) -> None:
        super().__init__(layout, name)
        self._rows = rows[layout.start :]
        self._columns: dict[int, Any] = {}

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        width = len(self.headers)
        # On a short sheet, the other columns help to tell totals and blank rows.
        foot = (
            at for row in self._rows[-FOOT_ROWS:] for at, cell in enumerate(row[:width]) if _is_summary(cell)
        )
        wanted = range(width) if len(self._rows) * width < 100_000 else sorted({0, *measured, *others, *foot})
        for index in wanted:
            if index not in self._columns:
                cells = [row[index] for row in self._rows]
                if bool in (types := set(map(type, cells))) and types & {int, float}:  # TRUE is not 1 here
                    cells = [str(cell).upper() if type(cell) is bool else cell for cell in cells]
                self._columns[index] = series_of(cells)
        yield Block({index: self._columns[index] for index in wanted}, self.first_row, len(self._rows))


def table_across(grid: Grid, request: Request, name: str) -> GridTable | None:
    upright = turned(grid, request)
    return table_of_cases(upright, name, "column") if upright else None


def table_of_cases(grid: Grid, name: str, row_word: str) -> GridTable:
    """`grid` has the names and then a row for each case, though the file had them another way."""
    check_width(len(grid), name)
    table = GridTable(grid, Layout(headers=grid[0], units={}, start=1, body=grid[1:]), name)
    table.row_word = row_word
    return table


def layout_of(
    grid: Grid, request: Request, name: str, *, exact_width: bool = False, lines: Sequence[str] = ()
) -> Layout:
    check_width(max(map(len, grid), default=0), name)
    return find_layout(grid, request, name, exact_width=exact_width, lines=lines)


def _is_summary(cell: Any) -> bool:
    return isinstance(cell, str) and meaning_of(cell[:100])[0] != "blank"
