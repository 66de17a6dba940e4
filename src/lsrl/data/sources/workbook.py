"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from lsrl.advice import option
from lsrl.data import limits
from lsrl.data.naming import listing, matching, quote, unknown
from lsrl.data.request import Request
from lsrl.data.selection import usable_columns
from lsrl.data.sources.markup import Markup, ods_markups, xls_markup
from lsrl.data.sources.sheet import open_sheet
from lsrl.data.sources.xlsx import xlsx_markup
from lsrl.data.table import Table
from lsrl.exceptions import DataError, LsrlError


def open_workbook(path: Path, name: str, request: Request) -> Table:
    with _opened(path, name) as book:
        return _choose_sheet(book, name, request)


def sheets_of(path: Path, name: str) -> list[str]:
    with _opened(path, name) as book:
        return book.sheets


@dataclass(frozen=True, slots=True)
class _Book:
    cells: CalamineWorkbook
    markup: Callable[[str], Markup]

    def table(self, sheet: str, name: str, request: Request) -> Table:
        return open_sheet(self.cells, self.markup(sheet), sheet, name, request)

    @property
    def sheets(self) -> list[str]:
        """A very hidden sheet belongs to some add-in. Its user cannot even unhide it."""
        return [
            sheet.name
            for sheet in self.cells.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible != SheetVisibleEnum.VeryHidden
        ]


@contextmanager
def _opened(path: Path, name: str) -> Iterator[_Book]:
    try:
        with path.open("rb") as stream:  # by its start, since an xls file may end with a zipped theme
            is_zipped = stream.read(2) == b"PK"
        with zipfile.ZipFile(path) if is_zipped else nullcontext() as archive:
            _check_size(
                sum(part.file_size for part in archive.infolist()) if archive else path.stat().st_size, name
            )
            if archive and not {"xl", "content.xml"} & {
                part.partition("/")[0] for part in archive.namelist()
            }:
                raise DataError(f"{name} is a zip archive, and not a workbook. Unpack it first.")
            content = path.read_bytes()
            markup: Callable[[str], Markup] = partial(xls_markup, content)
            if archive and "content.xml" in archive.namelist():
                markup = defaultdict(Markup, ods_markups(archive, name)).__getitem__
            elif archive:
                markup = partial(xlsx_markup, archive, name=name)
            # From bytes, so that the content decides the format and a wrong extension does no harm.
            with CalamineWorkbook.from_filelike(io.BytesIO(content)) as cells:
                yield _Book(cells, markup)
    except LsrlError:
        raise
    except PasswordError as error:
        raise DataError(f"Cannot read {name}: it is protected by a password.") from error
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        ParseError,
    ) as error:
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
        return book.table(sheets[0], name, request)
    tables, named, faults = {}, {}, []
    for sheet in sheets:
        try:
            table = book.table(sheet, f"{name}, sheet {quote(sheet)}", request)
        except DataError as fault:
            faults.append(fault)
            continue
        numbers = len(usable_columns(table))
        if numbers > request.needs_y:
            tables[sheet] = table
        # A column that is named may be a category, so only y need hold numbers.
        is_enough = numbers >= request.needs_y if request.names else sheet in tables
        if is_enough and all(matching(column, table.headers) for column in request.names):
            named[sheet] = table
    if len(named or tables) == 1:
        return next(iter((named or tables).values()))
    if not tables and faults:
        raise faults[0]
    problem = f"Several sheets of {name} could be meant" if named else f"No sheet of {name} has those columns"
    raise DataError(t"{problem}. Choose one with {option('sheet')}: {listing(list(named) or sheets)}.")
