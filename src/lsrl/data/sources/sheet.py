"""One sheet of a workbook, as its reader sees it."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from python_calamine import CalamineWorkbook, MergedCellsNotSupported

from lsrl.data.layout.sample import Grid
from lsrl.data.layout.table_layout import HEAD_ROWS, Layout
from lsrl.data.request import ReadOptions, Request
from lsrl.data.rows.codes import looks_like_code
from lsrl.data.sources.markup import CLOCK, FORMATTED_ROWS, Format, Markup, Place, check_span
from lsrl.data.sources.printed import GridTable, layout_of, table_across
from lsrl.data.table import Table
from lsrl.data.values.cells import text_of
from lsrl.data.values.units import standard_unit
from lsrl.data.variable import split_unit
from lsrl.exceptions import DataError

_HEAD_CELLS = 100_000
# Finding the merged cells takes a second reading of the sheet.
_MOST_CELLS_MERGED = 500_000
# Of the two calendars that workbooks use, by their first years.
_DAY_ZERO = {1900: dt.datetime(1899, 12, 31), 1904: dt.datetime(1904, 1, 1)}

Cells = list[list[Any]]


def open_sheet(book: CalamineWorkbook, markup: Markup, sheet_name: str, name: str, request: Request) -> Table:
    formats = {place: found for place, found in markup.formats.items() if found != CLOCK}
    sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=False)
    height, width = (edge + 1 for edge in sheet.end or (0, 0))
    check_span(height, width, name)
    rows: Cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    _mend_durations(rows, {column for (_, column), found in markup.formats.items() if found == CLOCK})
    uncalculated = defaultdict[int, list[int]](list)
    for (row, column), is_sum in markup.uncalculated.items():
        if row < len(rows) and column < width:
            rows[row][column] = None
        uncalculated[column] += [] if is_sum else [row + 1]
    head = rows[: min(HEAD_ROWS, max(_HEAD_CELLS // width, 50))]
    if len(head) == len(rows) and (across := table_across(_as_text(head, formats), request, name)):
        if any(uncalculated.values()):
            raise DataError(f"The formulas in {name} were never calculated. Open it and save it again.")
        return across
    layout = layout_of(_as_text(head, {}), request, name)
    if height * width <= _MOST_CELLS_MERGED and _has_gaps(layout):
        _fill_merged_cells(rows, book, sheet_name, layout.start)
    units = dict(layout.units)
    for column, found in _column_formats(formats, rows, layout.start).items():
        stated = units.get(column) or split_unit("".join(layout.headers[column : column + 1]))[1]
        units.setdefault(column, found.unit)
        # A header such as "water (kg/kg)" is about the values that are stored.
        if found.is_scaled and standard_unit(stated) in (None, "%"):
            _scale(rows[layout.start :], column, found, request.options)
    table = GridTable(rows, replace(layout, units=units), name)
    table.hidden, table.uncalculated = [row + 1 for row in markup.hidden], uncalculated
    return table


def _mend_durations(rows: Cells, columns: set[int]) -> None:
    """Under a format such as h:mm, 30 hours is loaded as six in the morning on the calendar's first day."""
    for row in rows if columns else ():
        for column in columns:
            cell = row[column] if column < len(row) else None
            if isinstance(cell, dt.date) and cell.year in _DAY_ZERO:
                moment = cell if isinstance(cell, dt.datetime) else dt.datetime.combine(cell, dt.time())
                elapsed = moment - _DAY_ZERO[cell.year]
                # Spreadsheets count a 29 February 1900 that never was.
                has_false_day = cell.year == 1900 and cell.month > 2
                row[column] = elapsed + dt.timedelta(days=has_false_day)


def _column_formats(formats: Mapping[Place, Format], rows: Cells, start: int) -> dict[int, Format]:
    """The format that most of a column's first numbers have."""
    votes: defaultdict[int, Counter[Format | None]] = defaultdict(Counter)
    for column in {column for _, column in formats if column < len(rows[0])}:
        for row in range(start, min(FORMATTED_ROWS, len(rows))):
            if type(rows[row][column]) in (int, float):
                votes[column][formats.get((row, column))] += 1
    return {column: best for column, counts in votes.items() if (best := counts.most_common(1)[0][0])}


def _as_text(rows: Cells, formats: Mapping[Place, Format]) -> Grid:
    grid = [[(text_of(cell) or "").strip() for cell in row] for row in rows]
    for (row, column), found in formats.items():
        if row < len(rows) and column < len(rows[row]) and type(cell := rows[row][column]) in (int, float):
            # With a power of ten, so that no point can be taken for a thousands separator.
            grid[row][column] = f"{found.shown(cell):.16e} {found.unit}"
    return grid


def _scale(rows: Cells, column: int, found: Format, options: ReadOptions) -> None:
    """What stands for a missing value is left to be known as such."""
    for row in rows:
        text = str(row[column]).removesuffix(".0")
        if text not in options.missing and (options.keep_codes or not looks_like_code(text)):
            row[column] = found.shown(row[column])


def _has_gaps(layout: Layout) -> bool:
    return any(above and not below for pair in pairwise(layout.body) for above, below in zip(*pair))


def _fill_merged_cells(rows: Cells, book: CalamineWorkbook, sheet_name: str, start: int) -> None:
    """A cell that is merged down a column stands for each of its rows, but is stored only in the first."""
    try:
        merged = book.get_sheet_by_name(sheet_name, load_merged_cells=True).merged_cell_ranges
    except MergedCellsNotSupported:
        return
    for (top, left), (bottom, right) in merged:
        if start <= top and left == right < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
