"""Cells that cannot be read. They are gathered over a whole pass, so that one message tells of them all."""

from dataclasses import dataclass, replace
from string.templatelib import Template

import numpy as np

from lsrl.advice import RowSpan, option, sentences
from lsrl.core.column import Mask
from lsrl.data.naming import quote

MOST_QUOTED = 4


@dataclass(frozen=True, slots=True)
class BadCell:
    header: str
    example: str
    """The cell, and where it is."""
    wanted: str
    """Such as "number"."""
    may_be_category: bool


@dataclass(frozen=True, slots=True)
class BadCells:
    rows: int
    first: tuple[BadCell, ...]
    workings: RowSpan | None = None
    """The block below the table that holds them, if one does."""

    def merge(self, later: BadCells) -> BadCells:
        return replace(self, rows=self.rows + later.rows, first=(self.first + later.first)[:MOST_QUOTED])

    def message(self, *, can_exclude: bool) -> Template:
        cell = self.first[0]
        seen = t"In {quote(cell.header)}, {cell.example} is not a {cell.wanted}."
        if self.workings:
            return (
                t"{seen} Rows {self.workings} stand apart below the table, as workings do. Leave them out "
                t"with {option('exclude', self.workings)}."
            )
        if not can_exclude:
            return t"{seen} {self._others()}Correct it, or declare it missing with {option('missing')}."
        if any(each.example[1] in "<>≤≥" for each in self.first):
            seen += t" Leaving out values that lie beyond a limit of measurement can bias the line."
        if self.rows == 1:
            advice = (
                t"Correct it, leave its row out with {option('exclude')} or "
                t"{option('skip_bad_cells', True)}, or declare it missing with {option('missing')}."
            )
        else:
            advice = (
                t"{self._others()}Correct them, leave them all out with {option('skip_bad_cells', True)}, "
                t"or use {option('exclude')} or {option('missing')} for some."
            )
        hint = "If the column is a category, use factor() in a formula." if cell.may_be_category else None
        return sentences(seen, advice, hint)

    def _others(self) -> str:
        if self.rows == 1:
            return ""
        others = ", ".join(each.example for each in self.first[1:])
        return f"In all, {self.rows:,} rows have a cell that cannot be read, among them {others}. "


def block_below(bad: Mask, blank: Mask, sound: Mask) -> tuple[int, int] | None:
    """The first and last positions of rows that follow a gap, hold every bad cell and are mostly no data."""
    gaps = np.flatnonzero(blank[: bad.argmax()])
    if not len(gaps) or not sound[: gaps[-1]].any():
        return None
    rows = np.flatnonzero(~blank[gaps[-1] :]) + gaps[-1]
    if len(rows) < 2 or 2 * sound[rows].sum() > len(rows):
        return None
    return int(rows[0]), int(rows[-1])
