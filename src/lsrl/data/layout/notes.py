"""Tells the rows of a printed table that are not data from data that is wrong."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from lsrl.core.column import Ints, Mask
from lsrl.data.rows.summary_rows import STATISTIC
from lsrl.data.rows.totals import LABEL
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.values.labels import labels_of
from lsrl.data.values.text_column import TextColumn

# Such as "Source: the census, 2020", whose year may land in a column of values.
_CAPTION = r"^\p{L}[\p{L} ]{2,}:\s*\S"


@dataclass(frozen=True, slots=True)
class Notes:
    blank: Mask
    note: Mask
    summary: Mask
    """Rows with a word such as Total where a value belongs."""
    headings: Ints
    """Rows with words in every measured column, which may be the start of another table."""


def find_notes(
    block: Block, selection: Selection, texts: Mapping[int, TextColumn], has_value: list[Mask]
) -> Notes:
    """`texts` are the measured columns that were read as text, by slot."""
    nothing = np.zeros(block.count, bool)
    ragged = nothing if block.ragged is None else block.ragged
    complete = np.all(has_value, axis=0) & ~ragged
    doubtful = np.flatnonzero(~complete)
    # Only the rows in doubt are looked at, in all their columns.
    cells = pl.DataFrame(
        {str(at): labels_of(raw[doubtful]).cast(pl.String) for at, raw in block.columns.items()}
    )

    def where(test: pl.Expr) -> Mask:
        mask = nothing.copy()
        mask[doubtful] = cells.select(test.fill_null(False)).to_series().to_numpy()
        return mask

    blank = where(pl.all_horizontal(pl.all().is_null())) & ~ragged
    is_unreadable = [text.unreadable for text in texts.values()] or [nothing]
    unreadable, mistyped = (
        np.any(is_unreadable, axis=0),
        np.any([nothing, *(t.mistyped for t in texts.values())], axis=0),
    )
    no_value = ~np.any(has_value, axis=0)
    measured = [pl.col(str(index)) for index in selection.measured]
    headers = [selection.table.headers[index] for index in selection.measured]

    comment = where(pl.first().str.contains(r"^(#( |$|[a-z#])|//)")) & (unreadable | no_value | ragged)
    rule = where(
        pl.all_horizontal(pl.all().fill_null("").str.contains(r"^[-=_:+*| ]*$"))
        & pl.any_horizontal(pl.all().str.contains("[-=_]{3}"))
    )
    repeated = where(pl.all_horizontal(column == header for column, header in zip(measured, headers)))
    summary = (
        where(pl.any_horizontal(c.str.contains(LABEL) | c.str.contains(STATISTIC) for c in measured))
        & ~repeated
        & ~ragged
    )
    alone = where(pl.sum_horizontal(pl.all().is_not_null()) == 1) & where(
        pl.coalesce(pl.all()).str.contains(r"\p{L}{2}")
    )
    is_prose = where(pl.first().str.contains(r"^[^\d+\-−$€£(.]|^\(?\d\)? \p{L}{2}"))

    last = int(np.flatnonzero(complete)[-1]) if complete.any() else -1
    below = np.arange(block.count) > last
    below_gap = below & (np.cumsum(blank & below) > 0)
    # With one column to go by, a word beside other cells is a bad value.
    wordy = unreadable & no_value & ~mistyped & (len(measured) > 1 or alone & below)
    # A lone phrase below the data is a note. Among the data, it is a case with nothing recorded.
    footer = (below & alone & no_value & ~mistyped) | (below_gap & is_prose & (unreadable | ragged))
    footer |= below & ((ragged & no_value & is_prose) | where(pl.first().str.contains(_CAPTION)))
    footer |= below & unreadable & where(pl.first().str.contains(r"^\p{L}[\p{L} ]{2,}:$"))
    note = (comment | rule | repeated | wordy | footer) & ~summary & ~blank
    is_heading = (
        wordy & ~(comment | rule | repeated | summary | ragged) & (len(is_unreadable) == len(measured) > 1)
    )
    return Notes(blank, note, summary, np.flatnonzero(is_heading & np.all(is_unreadable, axis=0)))
