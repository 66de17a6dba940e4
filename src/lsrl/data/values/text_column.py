"""Reads one block of a column of text, and keeps the evidence of how it should be read."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from lsrl.core.column import Mask
from lsrl.data.values import formats
from lsrl.data.values.cells import Numbers
from lsrl.data.values.spelling import VALUES
from lsrl.data.values.text_cells import TextCells
from lsrl.data.values.text_numbers import Masks, number_signs, number_values, unit_signs
from lsrl.data.values.text_times import (
    century_signs,
    date_signs,
    date_values,
    duration_signs,
    duration_values,
    past_midnight,
)


@dataclass(frozen=True, slots=True)
class TextColumn:
    cells: TextCells
    numbers: Numbers
    """Here `missing` marks every cell that gave no value."""
    unreadable: Mask
    mistyped: Mask
    """The unreadable cells that start like a number, and so cannot be notes."""
    format_signs: dict[tuple[str, str], str]
    row_signs: Masks
    """These count only in rows that are used."""
    bad: Mask
    """The unreadable cells, and those with a unit that the column does not have."""

    @property
    def words(self) -> pl.Series:
        """The cells that are no values, and no others."""
        return self.cells.text.set(pl.Series(~self.unreadable | self.mistyped), "")


def read_text_column(
    text: pl.Series,
    *,
    kind: str,
    setting: formats.Setting,
    settled: Mapping[str, str],
    heeded: Mask,
    place: Callable[[int], str],
    stray_units: Collection[str] = (),
) -> TextColumn:
    """A reading that is not yet `settled` is guessed from this block; the signs record the guess."""
    cells = TextCells(text, setting.options.missing, place, compact_dates=kind == "compact date")
    if kind not in VALUES:
        kind = (
            "date"
            if kind == "compact date"
            else max(VALUES, key=lambda k: cells.each(lambda s: s.kind == k).sum())
        )
    read_signs = {"number": number_signs, "date": date_signs, "duration": duration_signs}[kind]
    signs = {
        key: example for key, mask in read_signs(cells).items() if (example := cells.example(mask & heeded))
    }

    def reading(topic: str, guess: str | None, default: str, *, matters: bool) -> str:
        chosen = settled.get(topic) or guess or default
        if matters:
            signs["guessed " + topic, chosen] = ""
        return chosen

    valid = cells.each(lambda spelling: spelling.kind == kind)
    dash = cells.each(lambda spelling: spelling.kind == "dash")
    row_signs: Masks = {("kind", kind): valid}
    if kind == "number":
        matters = bool(formats.seen(signs, "either"))
        decimal = reading("decimal", formats.decimal_mark(signs, setting), "point", matters=matters)
        scale = reading("scale", formats.scale(signs), "units", matters=bool(formats.seen(signs, "multiple")))
        column = number_values(cells, decimal, has_multiples=scale == "multiples")
        row_signs |= {**unit_signs(cells, column, has_multiples=scale == "multiples"), ("dash", ""): dash}
        valid = valid | dash if setting.options.dash == "zero" else valid
    elif kind == "date":
        order = reading(
            "order", formats.date_order(signs, setting), "dmy", matters=("order matters", "") in signs
        )
        column, exists = date_values(cells, order)
        valid = valid & exists
        signs |= {("zone", column.zone): ""} if column.zone else {}
        row_signs |= century_signs(cells, order)
    else:
        clock = reading("clock", formats.clock(signs, setting), "mm:ss", matters=("two parts", "") in signs)
        column, exists = duration_values(cells, clock)
        valid = valid & exists
        row_signs["midnight", ""] = past_midnight(column, valid & heeded)
    unreadable = ~valid & ~dash & cells.each(lambda spelling: spelling.kind != "missing")
    mistyped = unreadable & cells.each(lambda spelling: spelling.kind != "text")
    bad = unreadable
    if stray_units:
        bad = bad | cells.each(lambda spelling: spelling.kind == "number" and spelling.unit in stray_units)
        valid = valid & ~bad
    missing = None if np.all(valid) else ~valid
    return TextColumn(cells, Numbers(column, kind, missing), unreadable, mistyped, signs, row_signs, bad)
