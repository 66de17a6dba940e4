"""Opens the data that the form holds, and shows how it was read."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from lsrl.data.naming import quote
from lsrl.data.request import CHOICES, DEFAULT_OPTIONS, ReadOptions, Request
from lsrl.data.selection import usable_columns
from lsrl.data.sources.opening import WORKBOOKS, File
from lsrl.data.sources.printed import GridTable, table_of_cases
from lsrl.data.sources.workbook import sheets_of
from lsrl.data.table import Table
from lsrl.data.values.cells import text_of
from lsrl.data.values.spelling import EXACT
from lsrl.exceptions import LsrlError
from lsrl.report.document import Grid
from lsrl.web.form import FieldError, Form, Upload
from lsrl.web.lists import Lists, lists_of
from lsrl.web.samples import EXAMPLES, example_file
from lsrl.web.typed import whole_number_of
from lsrl.web.uploads import held
from lsrl.words.numbers import as_given, counted

SOURCES = {"paste": "Paste", "lists": "Lists", "file": "File", "example": "Example", "summary": "Summary"}
SEPARATORS = {"tab": "tabs", ",": "commas", ";": "semicolons", "|": "bars", "spaces": "spaces"}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "mac_roman", "cp1251", "cp932", "gb18030")
# The field that holds each source's data.
DATA_FIELDS = {"paste": "text", "lists": "list_y", "file": "file", "example": "example"}

_MENUS = {**CHOICES, "separator": tuple(SEPARATORS), "encoding": ENCODINGS}
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 4, 30, 30


@dataclass(frozen=True, kw_only=True)
class _ReadFile(File):
    """A file that has been read once and for all. Left to itself, a fit may find another table in it."""

    table: Table

    def open(self, request: Request) -> Table:
        return self.table


@dataclass(frozen=True)
class OpenedData:
    data: File | Lists
    """What a fit takes. It gives the fit `table`, so the preview and the fit cannot disagree."""
    table: Table
    options: ReadOptions
    sheet: str | None = None

    @cached_property
    def usable(self) -> list[int]:
        return usable_columns(self.table)

    @property
    def has_decimal_comma(self) -> bool:
        return (self.options.decimal or self.table.decimal) == "comma"

    def preview(self) -> Grid:
        columns = range(min(len(self.table.headers), _PREVIEW_COLUMNS))
        heads = map(self._first_cells, columns)
        kinds = [self.table.kind(at).removeprefix("compact ") for at in columns]
        return Grid([_cell(self.table.headers[at]) for at in columns], [kinds, *zip(*heads)])

    def _first_cells(self, column: int) -> list[str]:
        table = self.table
        cells = table.head(column)[:_PREVIEW_ROWS]
        if table.units.get(column) != "%" or not isinstance(table, GridTable):
            return list(map(_cell, cells))
        # A workbook stores 13% as 0.13. The head has it as stored, and the rows as it is fitted.
        fitted = next(table.blocks([column], [])).columns[column]
        cells = [_cell(fitted[row - table.first_row]) for row in table.head_rows()[: len(cells)]]
        return [f"{as_given(float(cell))}%" if _PLAIN_NUMBER.fullmatch(cell) else cell for cell in cells]

    def description(self) -> str:
        table = self.table
        text = counted(len(table.headers), "column" if table.row_word == "row" else "row")
        if self.sheet:
            text += f" of the sheet “{self.sheet}”"
        if table.separator:
            text += f", split at {SEPARATORS.get(table.separator.replace(chr(9), 'tab'), 'spaces')}"
        if self.has_decimal_comma:
            text += ", with decimal commas"
        return f"{text}. The data starts in {table.row_word} {table.first_row}."


def has_data(form: Form) -> bool:
    given = {
        "paste": form["text"],
        "lists": form["list_x"] or form["list_y"],
        "file": form.upload,
        "example": form["example"] in EXAMPLES,
    }
    return bool(given.get(form["source"]))


@contextmanager
def opened(form: Form, sheets: list[str]) -> Iterator[OpenedData]:
    """A workbook's sheets are added to `sheets` first, since they are needed most when opening fails."""
    source = form["source"]
    if source == "lists":
        lists = lists_of(form)
        yield OpenedData(lists, lists, _options(form))
        return
    upload = _upload(form)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(held(upload))
            sheets += sheets_of(file.path, file.name) if file.form in WORKBOOKS else []
        except LsrlError as error:
            raise FieldError(DATA_FIELDS[source], error) from None

        def read(form: Form) -> OpenedData:
            options = DEFAULT_OPTIONS if source == "example" else _options(form)
            if source == "paste":  # the browser has decoded it already
                options = replace(options, encoding="utf-8")
            sheet = form["sheet"] if form["sheet"] in map(str.strip, sheets) else None
            table = _upright(file.open(Request(sheet=sheet, options=options)), options)
            if sheets:
                sheet = sheet or _sheet_of(table, sheets)
                table.name = f"{file.name}, sheet {quote(sheet)}" if len(sheets) > 1 else file.name
            return OpenedData(_ReadFile(file.path, file.name, file.stamp, table=table), table, options, sheet)

        yield form.attempt(read, ("header_row", "separator"), DATA_FIELDS[source])


def _sheet_of(table: Table, sheets: list[str]) -> str:
    """The one that the reader chose. It names the table for it wherever there was a choice."""
    return next((sheet for sheet in sheets if table.name.endswith(f"sheet {quote(sheet)}")), sheets[0])


def _upright(table: Table, options: ReadOptions) -> Table:
    """Two bare rows of three numbers are three cases. As two cases, any line would fit them exactly."""
    is_bare = list(table.headers) == ["column 1", "column 2", "column 3"] and options.header_row is None
    if not is_bare or len(table.head(0)) != 2 or any(table.kind(at) != "number" for at in range(3)):
        return table
    return table_of_cases([["x", "y"], *(list(table.head(at)) for at in range(3))], table.name, "column")


def _upload(form: Form) -> Upload:
    if form["source"] == "example":
        return example_file(form["example"])
    if form["source"] == "file" and form.upload:
        return form.upload
    # Unstripped, because an empty first cell is a tab, and blank lines count as rows.
    return Upload("your table", form.values["text"].encode())


def _options(form: Form) -> ReadOptions:
    chosen = {name: form[name] if form[name] in choices else None for name, choices in _MENUS.items()}
    return ReadOptions(
        encoding=chosen["encoding"],
        separator=chosen["separator"],
        header_row=whole_number_of(form, "header_row"),
        missing=tuple(marker for marker in form["missing"].split(",")[:20] if marker.strip()),
        decimal=chosen["decimal"],
        date_order=chosen["date_order"],
        clock=chosen["clock"],
        dash=chosen["dash"],
        hidden=chosen["hidden"],
        keep_totals=bool(form["keep_totals"]),
        keep_codes=bool(form["keep_codes"]),
        keep_markers=bool(form["keep_markers"]),
        keep_spellings=bool(form["keep_spellings"]),
        skip_bad_cells=bool(form["skip_bad_cells"]),
    )


def _cell(value: object) -> str:
    text = (text_of(value) or "").removeprefix(EXACT)
    return text if len(text) <= _PREVIEW_CHARACTERS else text[: _PREVIEW_CHARACTERS - 1] + "…"
