"""Reads a block's columns as numbers, and keeps what their cells show of the format."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from lsrl.core.column import Column, Floats, Mask
from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Plan
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.values.cells import Numbers, cells_of, kind_of_texts
from lsrl.data.values.formats import Setting
from lsrl.data.values.labels import labels_of
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.data.variable import split_unit
from lsrl.errors import DataError

if TYPE_CHECKING:
    import polars as pl

    from lsrl.data.values.text_column import TextColumn

_MOST_WITNESSES = 8


def setting_of(selection: Selection, slot: int, request: Request) -> Setting:
    table, index = selection.table, selection.measured[slot]
    header = table.headers[index]
    unit = split_unit(header)[1] or table.units.get(index)
    return Setting(header, unit, request, table.separator, table.decimal)


class BlockReader:
    """Measured columns go by their slot. Only the rows that are `heeded` count as signs of a format."""

    def __init__(self, block: Block, selection: Selection, request: Request, plan: Plan | None) -> None:
        self._block, self._selection, self._request, self._plan = block, selection, request, plan
        self._table = selection.table
        self.texts: dict[int, TextColumn] = {}
        self.signs: dict[int, dict[tuple[str, str], str]] = {}

    def place(self, position: int) -> str:
        return self._table.place(self._block.first_row + position)

    def read(self, slot: int, heeded: Mask | None) -> Numbers:
        table, index = self._table, self._selection.measured[slot]
        cells = cells_of(self._block.columns[index])
        kind = cells.kind if isinstance(cells, Numbers) and not table.is_printed else table.kind(index)
        if not isinstance(cells, Numbers):
            numbers = self._from_text(cells, kind, slot, heeded)
        elif kind == "compact date":
            text = labels_of(self._block.columns[index]).cast(str).str.strip_suffix(".0")
            numbers = self._from_text(text, kind, slot, heeded)
        else:
            numbers = cells
            if signs := self._typed_signs(cells):
                self.signs[slot] = signs
        if (markers := self._request.options.missing) and numbers.kind == "number":
            return numbers.without(np.isin(numbers.column.values, _numeric(markers, numbers.column)))
        return numbers

    def witnesses(self, heeded: Mask) -> Iterator[Numbers]:
        """Other columns of numbers: a row of rates is shown to be a total by the counts beside it."""
        from lsrl.data.values.text_column import read_text_column

        measured, setting = self._selection.measured, setting_of(self._selection, 0, self._request)
        others = [at for at in self._block.columns if at not in measured and self._table.kind(at) == "number"]
        for index in others[:_MOST_WITNESSES]:
            cells = cells_of(self._block.columns[index])
            if not isinstance(cells, Numbers):
                cells = read_text_column(
                    cells, kind="number", setting=setting, settled={}, heeded=heeded, place=str
                ).numbers
            yield cells

    def _typed_signs(self, numbers: Numbers) -> dict[tuple[str, str], str]:
        signs = {("kind", numbers.kind): self.place(0)} if numbers.kind != "number" else {}
        if self._table.separator and (np.modf(numbers.column.values[:500])[0] ** 2 > 0).any():
            mark = self._request.options.decimal or self._table.decimal or "point"
            signs["mark", mark] = f"the rows from {self.place(0)}"
        return signs

    def _from_text(self, cells: pl.Series, kind: str, slot: int, heeded: Mask | None) -> Numbers:
        from lsrl.data.values.text_column import read_text_column

        if kind == "text" and (markers := self._request.options.missing):
            kind = kind_of_texts(cell for cell in cells.head(1000) if cell and cell.strip() not in markers)
        if kind == "text" and not self._request.is_lenient:
            raise self._holds_text(self._selection.measured[slot], cells)
        text = self.texts[slot] = read_text_column(
            cells,
            kind=kind,
            setting=setting_of(self._selection, slot, self._request),
            settled=self._plan.readings.get(slot, {}) if self._plan else {},
            heeded=np.ones(len(cells), bool) if heeded is None else heeded,
            place=self.place,
        )
        self.signs[slot] = text.format_signs
        return text.numbers

    def _holds_text(self, index: int, cells: pl.Series) -> DataError:
        texts = (
            cell for cell in cells.head(1000) if cell and spelling_of(cell).kind not in (*VALUES, "missing")
        )
        return DataError(
            f"{quote(self._table.headers[index])} holds text, such as {quote(next(texts, ''))}, where "
            "numbers are needed."
        )


def _numeric(markers: tuple[str, ...], column: Column) -> Floats:
    values = []
    for marker in markers:
        with suppress(ValueError):
            values.append(float(marker))
    return np.array(values, dtype=np.float64 if column.is_integer else column.values.dtype)
