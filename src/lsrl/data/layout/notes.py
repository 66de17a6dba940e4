"""Tells the rows of a printed table that are not data from data that is wrong."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from lsrl.core.column import Ints, Mask
from lsrl.data.rows.summary_labels import SUMMARY
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.values.labels import labels_of
from lsrl.data.values.spelling import spelling_of
from lsrl.data.values.text_column import TextColumn

# Such as "Source: the census, 2020", whose year may land in a column of values.
_CAPTION = r"^\p{L}[\p{L} ]{2,}:\s*\S"
_NEW_PAGE = re.compile(r"(?i)\b(page|seite|cont(inued|'?d|\.))")


@dataclass(frozen=True, slots=True)
class Notes:
    blank: Mask
    note: Mask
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
    # Its figures will show whether a row with Total in place of a value is one.
    summary = where(pl.any_horizontal(c.str.contains(SUMMARY) for c in measured)) & ~no_value & ~ragged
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
    title = alone & no_value & ~mistyped & ~comment & ~repeated
    footer |= np.cumsum(below_gap & title) > 0  # the rest is another table, with no rows for this fit
    note = (comment | rule | repeated | wordy | (footer & ~summary)) & ~blank
    is_heading = (
        wordy & ~(comment | rule | repeated | summary | ragged) & (len(is_unreadable) == len(measured) > 1)
    )
    is_heading &= np.all(is_unreadable, axis=0)
    # The header again under a new title starts another table; under the old one, only another page.
    titles = cells.select(pl.coalesce(pl.all())).to_series()
    # A title after a gap starts one too, unless the table has had such headings from its first row.
    firsts = [cell for index in selection.measured for cell in selection.table.head(index)[:1]]
    if not any(spelling_of(cell).kind == "text" for cell in firsts):
        is_heading |= (
            title
            & wordy
            & np.roll(blank, 1)
            & ~where(pl.coalesce(pl.all()).str.contains(_NEW_PAGE.pattern))
            & ~np.roll(repeated, -1)
        )
    title |= np.roll(blank, 1) & is_prose & ~comment & ~repeated & ~summary  # with a comma in it
    filled = np.flatnonzero(~blank & ~rule)
    for at in filled[1:][repeated[filled[1:]] & title[filled[:-1]]]:
        text = titles[int(np.searchsorted(doubtful, filled[np.searchsorted(filled, at) - 1]))]
        is_heading[at] = text not in selection.table.titles and not _NEW_PAGE.search(text)
    return Notes(blank, note, np.flatnonzero(is_heading))
