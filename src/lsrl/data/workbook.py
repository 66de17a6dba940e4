"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from lsrl.data import limits
from lsrl.data.cells import text_of
from lsrl.data.layout import HEAD_ROWS
from lsrl.data.naming import listing, matching, quote, unknown
from lsrl.data.printed import GridTable, layout_of, table_across
from lsrl.data.request import Request
from lsrl.data.selection import usable_columns
from lsrl.data.sheet_span import check_sheet, check_span
from lsrl.data.table import Table
from lsrl.errors import DataError

_HEAD_CELLS = 100_000


def open_workbook(path: Path, name: str, request: Request) -> Table:
    with _opened(path, name) as book:
        return _choose_sheet(book, name, request)


def sheets_of(path: Path, name: str) -> list[str]:
    with _opened(path, name) as book:
        return book.sheets


@dataclass(frozen=True, slots=True)
class _Book:
    cells: CalamineWorkbook
    archive: zipfile.ZipFile | None

    @property
    def sheets(self) -> list[str]:
        return [sheet.name for sheet in self.cells.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


@contextmanager
def _opened(path: Path, name: str) -> Iterator[_Book]:
    try:
        with zipfile.ZipFile(path) if zipfile.is_zipfile(path) else nullcontext() as archive:
            _check_size(
                sum(part.file_size for part in archive.infolist()) if archive else path.stat().st_size, name
            )
            # From bytes, so that the content decides the format and a wrong extension does no harm.
            with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as cells:
                yield _Book(cells, archive)
    except PasswordError as error:
        raise DataError(f"Cannot read {name}: it is protected by a password.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise DataError(
            f"Cannot read {name} as a workbook: it is damaged, cut short or too large ({error})."
        ) from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which is no Exception and cannot be imported
            raise
        raise DataError(f"Cannot read {name} as a workbook: it is damaged.") from error


def _check_size(size: int, name: str) -> None:
    if size > limits.WORKBOOK_BYTES:
        raise DataError(
            f"{name} unpacks to {size >> 20:,} MB, and the limit is {limits.WORKBOOK_BYTES >> 20:,} MB. "
            "Save the sheet as CSV, which has no limit."
        )


def _choose_sheet(book: _Book, name: str, request: Request) -> Table:
    sheets = book.sheets
    if request.sheet is not None:
        found = matching(request.sheet, sheets) or matching("@" + request.sheet, sheets)
        if not found:
            raise unknown("sheet", request.sheet, sheets, name)
        sheets = [sheets[found[0]]]
    if len(sheets) == 1:
        return _open_sheet(book, sheets[0], name, request)
    tables, faults = {}, []
    for sheet in sheets:
        try:
            table = _open_sheet(book, sheet, f"{name}, sheet {quote(sheet)}", request)
        except DataError as fault:
            faults.append(fault)
            continue
        if len(usable_columns(table)) > request.needs_y:
            tables[sheet] = table
    named = {s: t for s, t in tables.items() if all(matching(column, t.headers) for column in request.names)}
    if len(named or tables) == 1:
        return next(iter((named or tables).values()))
    if not tables and faults:
        raise faults[0]
    problem = f"Several sheets of {name} could be meant" if named else f"No sheet of {name} has those columns"
    raise DataError(
        f"{problem}. Choose one with --sheet (in Python, sheet=): {listing(list(named) or sheets)}."
    )


def _open_sheet(book: _Book, sheet_name: str, name: str, request: Request) -> Table:
    if book.archive:
        check_sheet(book.archive, sheet_name, limits.WORKBOOK_CELLS, name)
    sheet = book.cells.get_sheet_by_name(sheet_name, load_merged_cells=False)
    height, width = (edge + 1 for edge in sheet.end or (0, 0))
    check_span(height, width, limits.WORKBOOK_CELLS, name)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    head = rows[: min(HEAD_ROWS, max(_HEAD_CELLS // width, 50))]
    grid = [[(text_of(cell) or "").strip() for cell in row] for row in head]
    across = table_across(grid, request, name) if len(head) == len(rows) else None
    return across or GridTable(rows, layout_of(grid, request, name), name)
