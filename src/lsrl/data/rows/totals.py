"""Rows that are labelled as a total or an average, and whose figures bear that out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lsrl.core.column import Floats, Ints, Mask
from lsrl.data.values.cells import Numbers

if TYPE_CHECKING:
    import polars as pl

_TOTAL = (
    r"(?:sub-?|grand ?)?totals?|total[ei]|totaal|totalt|sum|summe|suma|somme|(?:ins)?gesamt\w*|итого|всего"
)
_AVERAGE = r"averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media|среднее"
_OTHER = r"overall|^all|合計|合计|总计|平均"
LABEL = rf"(?i)\b(?:{_TOTAL}|{_AVERAGE}|{_OTHER})\b"
_LONGEST_LABEL = 50
_MOST_CLAIMS = 20_000


@dataclass(frozen=True, slots=True)
class Claim:
    """A labelled row."""

    row: int
    is_total: bool
    values: Floats
    before: Floats
    """For each column, the sum and the count of the ordinary rows above it."""
    is_borne_out: bool = False
    """By columns that are not being fitted."""


@dataclass(frozen=True, slots=True)
class Ledger:
    claims: tuple[Claim, ...]
    whole: Floats
    """For each column, the sum and the count of all ordinary rows."""
    overflowed: bool = False

    def merge(self, later: Ledger) -> Ledger:
        if self.overflowed or later.overflowed or len(self.claims) + len(later.claims) > _MOST_CLAIMS:
            return Ledger((), self.whole, overflowed=True)
        moved = (replace(claim, before=claim.before + self.whole) for claim in later.claims)
        return Ledger((*self.claims, *moved), self.whole + later.whole)

    def borne_out(self) -> frozenset[int]:
        edges = [np.zeros_like(self.whole), *(claim.before for claim in self.claims), self.whole]
        sound = {
            claim.row
            for above, claim, below in zip(edges, self.claims, edges[2:])
            if claim.is_borne_out
            or any(_sums_up(claim, rows) for rows in (self.whole, claim.before - above, below - claim.before))
        }
        # Where most such rows do not add up, the word is a category, and the rest agree by chance.
        kinds = [{claim.row for claim in self.claims if claim.is_total == kind} for kind in (True, False)]
        return frozenset(row for rows in kinds if len(rows & sound) * 2 >= len(rows) for row in rows & sound)


def block_ledger(
    labels: Sequence[pl.Series],
    measured: Sequence[Numbers],
    witnesses: Callable[[], Iterable[Numbers]],
    first_id: int,
) -> Ledger:
    """The witnesses are other columns, which are read only if some row has such a label."""
    labelled, is_total = _labelled_rows(labels, len(measured[0].column))
    ids = np.flatnonzero(labelled) + first_id
    ledger = _ledger_of(measured, labelled, is_total, ids)
    if not ledger.claims:
        return ledger
    witnessed = _ledger_of([*measured, *witnesses()], labelled, is_total, ids).borne_out()
    claims = (replace(claim, is_borne_out=claim.row in witnessed) for claim in ledger.claims)
    return replace(ledger, claims=tuple(claims))


def amounts_of(numbers: Sequence[Numbers]) -> list[Floats]:
    """Dates have no total."""
    return [np.full(len(each.column), np.nan) if each.kind == "date" else each.floats() for each in numbers]


def _labelled_rows(labels: Sequence[pl.Series], count: int) -> tuple[Mask, Mask]:
    """The rows with such a label, and those among them that say total."""
    labelled, is_total = np.zeros(count, bool), np.zeros(count, bool)
    for column in labels:
        if str(column[0] or "") < "A" and "!" <= str(column.max() or "!") < "A":
            continue  # numbers or dates, with no word among them
        # Looking at each of a few categories once is several times quicker than looking at every row.
        categories = _categories(column) if count > 10_000 else None
        if categories is not None and not categories.str.contains(LABEL).any():
            continue
        found = column.str.contains(LABEL).fill_null(False)
        if found.any():
            # Not a remark that has the word in it.
            found &= column.str.len_chars().fill_null(0) <= _LONGEST_LABEL
        # A word that is in most rows describes the data.
        if 0 < found.sum() <= max(count / 2, 2):
            labelled |= found.to_numpy()
            is_total |= (found & ~column.str.contains(rf"(?i)\b(?:{_AVERAGE})\b")).fill_null(False).to_numpy()
    return labelled, is_total


def _categories(column: pl.Series) -> pl.Series | None:
    """Its different values, unless they seem to be many."""
    first = column.head(1000).unique()
    if len(first) >= 200:
        return None
    hashes = column.hash()
    if len(first) <= 8 and sum((hashes == each).sum() for each in first.hash()) == len(column):
        return first
    return column.gather(hashes.arg_unique())


def _ledger_of(numbers: Sequence[Numbers], labelled: Mask, is_total: Mask, rows: Ints) -> Ledger:
    """`rows` are the numbers of the labelled rows."""
    columns = amounts_of(numbers)
    with np.errstate(all="ignore"):
        if not len(rows):
            sums = [
                (total, len(c)) if np.isfinite(total := c.sum()) else (np.nansum(c), np.isfinite(c).sum())
                for c in columns
            ]
            return Ledger((), np.array(sums, float).T)
        values = np.array(columns)
        ordinary = np.isfinite(values) & ~labelled
        running = np.array([np.where(ordinary, values, 0), ordinary]).cumsum(axis=2)
    if len(rows) > _MOST_CLAIMS:
        return Ledger((), running[:, :, -1].copy(), overflowed=True)
    claims = zip(
        rows.tolist(), is_total[labelled].tolist(), values.T[labelled], running.transpose(2, 0, 1)[labelled]
    )
    return Ledger(tuple(Claim(*claim) for claim in claims), running[:, :, -1].copy())


def _sums_up(claim: Claim, rows: Floats) -> bool:
    """One column that is the rows' sum will do; a mean is easier to hit by chance, so all must be."""
    figures = [
        (value, total, count)
        for value, total, count in zip(claim.values.tolist(), *rows.tolist())
        if np.isfinite(value) and count > 1
    ]
    is_sum = any(value and rounds_to(total, value) for value, total, _ in figures)
    means = [rounds_to(total / count, value) for value, total, count in figures]
    return is_sum or (bool(means) and sum(means) >= max(len(means) * 0.6, min(len(means), 2)))


def rounds_to(exact: float, shown: float, leeway: float = 0.002) -> bool:
    """The usual leeway is for a total of figures that were themselves rounded."""
    places = len(f"{shown:.10g}".partition(".")[2])
    return abs(exact - shown) <= max(0.5000001 * 10.0**-places, abs(exact) * leeway)
