"""One sheet of a workbook, as its reader sees it."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from python_calamine import CalamineWorkbook, MergedCellsNotSupported

from lsrl.data import limits
from lsrl.data.layout.sample import Grid
from lsrl.data.layout.table_layout import HEAD_ROWS, Layout
from lsrl.data.request import ReadOptions, Request
from lsrl.data.rows.codes import looks_like_code
from lsrl.data.sources.printed import GridTable, layout_of, table_across
from lsrl.data.sources.sheet_formats import Format, Place, cell_formats, column_formats, is_number
from lsrl.data.sources.sheet_span import check_span, check_stated_span
from lsrl.data.sources.xlsx import part_of
from lsrl.data.table import Table
from lsrl.data.values.cells import text_of
from lsrl.data.values.units import standard_unit
from lsrl.data.variable import split_unit

_HEAD_CELLS = 100_000
# Finding the merged cells takes a second reading of the sheet.
_MOST_CELLS_MERGED = 500_000

Cells = list[list[Any]]


def open_sheet(
    book: CalamineWorkbook, archive: zipfile.ZipFile | None, sheet_name: str, name: str, request: Request
) -> Table:
    formats: Mapping[Place, Format] = {}
    if archive and (part := part_of(archive, sheet_name)):
        check_stated_span(archive, part, limits.WORKBOOK_CELLS, name)
        formats = cell_formats(archive, part)
    sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=False)
    height, width = (edge + 1 for edge in sheet.end or (0, 0))
    check_span(height, width, limits.WORKBOOK_CELLS, name)
    rows: Cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    head = rows[: min(HEAD_ROWS, max(_HEAD_CELLS // width, 50))]
    if len(head) == len(rows) and (across := table_across(_as_text(head, formats), request, name)):
        return across
    layout = layout_of(_as_text(head, {}), request, name)
    if height * width <= _MOST_CELLS_MERGED and _has_gaps(layout):
        _fill_merged_cells(rows, book, sheet_name, layout.start)
    units = dict(layout.units)
    for column, found in column_formats(formats, rows, layout.start).items():
        stated = units.get(column) or split_unit("".join(layout.headers[column : column + 1]))[1]
        units.setdefault(column, found.unit)
        # A header such as "water (kg/kg)" is about the values that are stored.
        if found.is_scaled and standard_unit(stated) in (None, "%"):
            _scale(rows[layout.start :], column, found, request.options)
    return GridTable(rows, replace(layout, units=units), name)


def _as_text(rows: Cells, formats: Mapping[Place, Format]) -> Grid:
    grid = [[(text_of(cell) or "").strip() for cell in row] for row in rows]
    for (row, column), found in formats.items():
        if row < len(rows) and column < len(rows[row]) and is_number(cell := rows[row][column]):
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
