"""One value as a person types it, with no column around it to show its format."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.core.column import Column
from lsrl.data.naming import quote
from lsrl.data.request import ReadOptions, Request
from lsrl.data.source import Source
from lsrl.data.sources.memory import MemoryTable, as_column
from lsrl.data.table import Table
from lsrl.data.values.cells import SECONDS_PER_DAY, Numbers, cells_of
from lsrl.data.values.formats import Setting
from lsrl.data.values.labels import compact_text
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.data.variable import Variable, require_same_unit
from lsrl.exceptions import DataError
lazy from lsrl.data.values.text_column import read_text_column

_EXAMPLES = {"number": "1200.5", "date": "2024-03-05", "duration": "1:30:00"}
_TIME_UNITS: dict[int, Any] = {1: "s", 10**6: "us", 10**9: "ns"}


def typed_value(text: str, variable: Variable, options: ReadOptions, extent: float = math.inf) -> Any:
    """A number or a NumPy date, or None for a missing one. `options` are those of the data."""
    spelling = spelling_of(text)
    if spelling.kind in ("missing", "dash"):
        return None
    unreadable = DataError(
        f"Cannot read {quote(text)} as a {variable.kind}. "
        f"Write {variable.name} like {_EXAMPLES[variable.kind]}, one value at a time."
    )
    if spelling.kind not in VALUES or not is_of_kind(variable, spelling.kind):
        raise unreadable
    require_same_unit(variable, spelling.unit, quote(text), extent)
    # 2,3 is as likely to be two values, unless the data had decimal commas.
    is_plainly_one = spelling.marks == ("comma",) and bool(spelling.unit or "." in text)
    has_comma = (options.decimal == "comma" or is_plainly_one) and "comma" in spelling.marks
    has_comma &= not re.match(r"\D*0\.", text)
    try:
        column = read_column(
            [text], variable, replace(options, decimal="comma" if has_comma else "point")
        ).column
    except DataError:
        raise unreadable from None
    if spelling.kind == "date" and variable.zone and column.zone:
        return text  # a NumPy date would lose its zone, and be taken for one by the local clock
    if spelling.kind == "date":
        return np.datetime64(int(column.values[0]), _TIME_UNITS.get(column.ticks // SECONDS_PER_DAY, "D"))
    return (column.values if column.ticks == 1 else column.floats())[0].item()


def is_of_kind(variable: Variable, kind: str) -> bool:
    """A duration may be given as its number of seconds."""
    return kind == variable.kind or (variable.kind, kind) == ("duration", "number")


def read_column(
    values: Any, variable: Variable, options: ReadOptions, *, is_lenient: bool = False
) -> Numbers:
    """By the reader's own rules, so that "$1,200" and "5 March 2024" mean here what they do in a file."""
    raw = as_column(values, variable.name)
    cells = cells_of(raw)  # a date may come as the number 20240105
    if isinstance(cells, Numbers) and (variable.kind, cells.kind) != ("date", "number"):
        return cells
    request = Request(xs=("@1",), needs_y=False, is_lenient=is_lenient, options=options)
    source = Source(MemoryTable([variable.name], [raw]), request)
    source.settle()
    (found,) = source.variables()
    require_same_unit(variable, found.unit if found.kind == "number" else None, "what was given")
    pieces = [cleaning.numbers[0] for cleaning in source.cleanings()] or [Numbers(Column(np.zeros(0)))]
    gaps = np.concatenate([piece.gaps for piece in pieces])
    return Numbers(Column.concatenate([piece.column for piece in pieces]), found.kind, gaps)


def typed_number(text: str) -> float:
    """A figure from an exercise. Only one is wanted, so 0,5 is a half."""
    spelling = spelling_of(text)
    is_comma = spelling.marks == ("comma",) or re.match(r"\D*0,", text)
    options = ReadOptions(decimal="comma" if is_comma else "point")
    value = typed_value(text, Variable(name="it"), options) if spelling.kind == "number" else None
    if value is None:
        raise DataError(f"Cannot read {quote(text)} as a number.")
    return float(value)


def first_values(table: Table, index: int, options: ReadOptions) -> Numbers:
    """Of a column's first cells, with a gap for each that cannot be read."""
    return loose_values(as_column(list(table.head(index)), ""), table, index, options)


def loose_values(raw: Any, table: Table, index: int, options: ReadOptions) -> Numbers:
    """For a look at a column: an ambiguous format is guessed, and nothing is refused."""
    kind = table.kind(index)
    cells = compact_text(raw) if kind == "compact date" else cells_of(raw)
    if isinstance(cells, Numbers):
        return cells
    setting = Setting(table.headers[index], None, Request(options=options), table.separator, table.decimal)
    heeded = np.ones(len(cells), bool)
    return read_text_column(cells, kind=kind, setting=setting, settled={}, heeded=heeded, place=str).numbers
