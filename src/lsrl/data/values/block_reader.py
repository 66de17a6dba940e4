"""Reads a block's columns as numbers, and keeps what their cells show of the format."""

import re
from contextlib import suppress

import numpy as np
lazy import polars as pl

from lsrl.core.column import Column, Floats, Mask
from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Plan
from lsrl.data.selection import Selection
from lsrl.data.table import Block, Table
from lsrl.data.values.cells import Numbers, cells_of, kind_of_texts, level_name
from lsrl.data.values.formats import Setting
from lsrl.data.values.labels import compact_text
from lsrl.data.values.spelling import EXACT, VALUES, spelling_of
from lsrl.data.variable import split_unit
from lsrl.exceptions import DataError
lazy from lsrl.data.values.text_column import TextColumn, read_text_column
lazy from lsrl.data.values.yes_or_no import as_zero_or_one

_DAY, _MONTH = r"(0[1-9]|[12]\d|3[01])", r"(0[1-9]|1[0-2])"
_RUN_TOGETHER = re.compile(rf"\d\d{_MONTH}{_DAY}|[0-3]?\d{_DAY}(19|20)\d\d|[0-3]?\d\.{_MONTH}")


def setting_of(selection: Selection, slot: int, request: Request) -> Setting:
    table, index = selection.table, selection.measured[slot]
    header = selection.name_of(index)
    unit = split_unit(header)[1] or table.units.get(index)
    return Setting(header, unit, request, table.separator, table.decimal)


class BlockReader:
    """Measured columns go by their slot. Only the rows that are `heeded` count as signs of a format."""

    def __init__(
        self, block: Block, selection: Selection, request: Request, plan: Plan | None, file: int
    ) -> None:
        self._block, self._selection, self._request, self._plan = block, selection, request, plan
        self._table, self._file = selection.table, file
        self.texts: dict[int, TextColumn] = {}
        self.signs: dict[int, dict[tuple[str, str], str]] = {}

    def place(self, position: int) -> str:
        return self._table.place(self._block.first_row + position)

    def read(self, slot: int, heeded: Mask | None, used: Mask | None) -> Numbers:
        """Only the rows that are `used` show what kind of value the column holds."""
        table, index = self._table, self._selection.measured[slot]
        if index == self._selection.y and (words := self._selection.y_words):
            raw, markers = self._block.columns[index], self._request.options.missing
            return as_zero_or_one(raw, words, markers, table.headers[index])
        cells = cells_of(self._block.columns[index])
        if table.has_compact_dates(index):
            numbers = self._from_text(compact_text(self._block.columns[index]), "compact date", slot, heeded)
            self.signs[slot]["compact", ""] = ""
        elif self._request.needs_y and (example := _run_together(table, index)):
            raise DataError(
                f"In {quote(table.headers[index])}, {quote(example)} could be a number or a date. Write "
                "dates like 2024-01-30 or, if these are numbers, give the column another name."
            )
        elif not isinstance(cells, Numbers):
            kind, markers = table.kind(index), self._request.options.missing
            if used is not None or (kind == "text" and markers):
                head = (cells if used is None else cells.filter(used)).head(1000).drop_nulls()
                own = kind_of_texts(cell for cell in head if cell.strip() not in markers)
                kind = own if own in VALUES or (own == "empty" and kind == "text") else kind
            numbers = self._from_text(cells, kind, slot, heeded)
        else:
            numbers = cells
            if signs := self._typed_signs(cells):
                self.signs[slot] = signs
        if (markers := self._request.options.missing) and numbers.kind == "number":
            return numbers.without(np.isin(numbers.column.values, _numeric(markers, numbers.column)))
        return numbers

    def _typed_signs(self, numbers: Numbers) -> dict[tuple[str, str], str]:
        signs = {("kind", numbers.kind): self.place(0)} if numbers.kind != "number" else {}
        if numbers.column.zone:
            signs["zone", numbers.column.zone] = ""
        if self._table.separator and (np.modf(numbers.column.values[:500])[0] ** 2 > 0).any():
            mark = self._request.options.decimal or self._table.decimal or "point"
            signs["mark", mark] = f"the rows from {self.place(0)}"
        return signs

    def _from_text(self, cells: pl.Series, kind: str, slot: int, heeded: Mask | None) -> Numbers:
        if kind == "text" and not self._request.is_lenient:
            raise self._holds_text(self._selection.measured[slot], cells)
        text = self.texts[slot] = read_text_column(
            cells,
            kind=kind,
            setting=setting_of(self._selection, slot, self._request),
            settled=self._plan.readings.get((self._file, slot), {}) if self._plan else {},
            heeded=np.ones(len(cells), bool) if heeded is None else heeded,
            place=self.place,
            stray_units=self._plan.stray_units.get((self._file, slot), ()) if self._plan else (),
        )
        self.signs[slot] = dict(text.format_signs)
        return text.numbers

    def _holds_text(self, index: int, cells: pl.Series) -> DataError:
        filled = [cell for cell in cells.head(1000) if cell and spelling_of(cell).kind != "missing"]
        texts = [cell for cell in filled if spelling_of(cell).kind not in VALUES] or filled or [""]
        return DataError(
            f"{quote(self._table.headers[index])} holds text, such as {quote(texts[0])}, where "
            "numbers are needed."
        )


def _run_together(table: Table, index: int) -> str | None:
    """Under Date, 240130 and 30.01 would jump as numbers, and do not show their year or their order."""
    if (
        not re.search(r"\b(date|datum|fecha)\b", table.headers[index].lower())
        or table.kind(index) != "number"
    ):
        return None
    cells = [
        text for cell in table.head(index) if (text := level_name(cell).removeprefix(EXACT))[-1:].isdigit()
    ]
    return cells[0] if cells and all(map(_RUN_TOGETHER.fullmatch, cells)) else None


def _numeric(markers: tuple[str, ...], column: Column) -> Floats:
    values = []
    for marker in markers:
        with suppress(ValueError):
            values.append(float(marker))
    return np.array(values, dtype=np.float64 if column.is_integer else column.values.dtype)
