"""Keeps each choice on its own column or row when an edit moves that about."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import polars as pl

from lsrl.core.column import Ints
from lsrl.data.table import Table
from lsrl.data.values.labels import labels_of
from lsrl.exceptions import LsrlError
from lsrl.web import limits
from lsrl.web.datasets import COLUMN_PREFIXES
from lsrl.web.form import FieldError, Form, digest
from lsrl.web.typed import rows_of

_COLUMN_FIELDS = ("x", "y", "by", "weights", "season", "cluster", "time", "sigma")
_MOST_COLUMNS_COMPARED = 30


def column_keys(headers: Sequence[str]) -> list[str]:
    """Each is the same wherever its column stands."""
    seen, keys = Counter[str](), []
    for header in headers:
        keys.append(digest((header, seen[header]))[:8])
        seen[header] += 1
    return keys


def follow_edits(form: Form, table: Table) -> None:
    before, now = form["of_columns"].split(), column_keys(table.headers[: limits.COLUMNS])
    form["of_columns"] = " ".join(now)
    if before and before != now:
        _follow_columns(form, before, now)
    if form["exclude"] and form["of_rows"]:
        with suppress(FieldError, LsrlError):  # the fit has the words for it
            _follow_rows(form, _Contents(table), is_rewritten=before != now)


def note_rows(form: Form, table: Table) -> None:
    """Records what the rows that are left out hold, by which to find them after an edit."""
    if not form["exclude"]:
        form.clear("of_rows")
        return
    with suppress(FieldError, LsrlError):
        contents = _Contents(table)
        traces = (contents.trace(row) for row in sorted(rows_of(form, "exclude")) if contents.has(row))
        form["of_rows"] = " ".join(":".join(map(str, trace)) for trace in traces)


def _follow_columns(form: Form, before: list[str], now: list[str]) -> None:
    places = {at: now.index(key) for at, key in enumerate(before) if key in now}
    for at, (old, new) in enumerate(zip(before, now) if len(before) == len(now) else ()):
        if old not in now and new not in before:  # it was only renamed
            places[at] = at
            form.values |= {each + new: form.values.pop(each + old, "") for each in COLUMN_PREFIXES}
    moved = {f"@{old + 1}": f"@{new + 1}" for old, new in places.items()}
    for name in form.values:
        if (name in _COLUMN_FIELDS or name.startswith("x_")) and form[name].startswith("@"):
            form[name] = moved.get(form[name], "")


class _Contents:
    """A hash of each row, and of its neighbours, which tell equal rows apart."""

    def __init__(self, table: Table) -> None:
        columns = range(min(len(table.headers), _MOST_COLUMNS_COMPARED))
        hashes = [
            pl.DataFrame(
                {str(at): labels_of(block.columns[at]).cast(pl.String) for at in columns}
            ).hash_rows()
            for block in table.blocks([], columns)
        ]
        padded = np.concatenate([[0], *((each.to_numpy() >> 24).astype(np.int64) for each in hashes), [0]])
        self.above, self.own, self.below = padded[:-2], padded[1:-1], padded[2:]
        self.first_row = table.first_row
        self._order = np.argsort(self.own, kind="stable")
        self._sorted = self.own[self._order]

    def has(self, row: int) -> bool:
        return 0 <= row - self.first_row < len(self.own)

    def trace(self, row: int) -> tuple[int, ...]:
        at = row - self.first_row
        own = int(self.own[at])
        return row, len(self.own), own, int(self.above[at]), int(self.below[at]), len(self._equal_to(own))

    def rows_like(self, row: int, own: int, above: int, below: int, twins: int) -> list[int]:
        """The likeliest first."""
        places = self._equal_to(own)
        if len(places) < twins:  # one of them was changed or deleted, and this may be the one
            places = np.flatnonzero((self.above == above) & (self.below == below) & (self.own != below))
            if not len(places):
                places = self._equal_to(own)
                places = places[(self.above[places] == above) | (self.below[places] == below)]
        strangers = (self.above[places] != above).astype(int) + (self.below[places] != below)
        rows = places + self.first_row
        return list(map(int, rows[np.lexsort((abs(rows - row), strangers))][: limits.PLOTTED_POINTS]))

    def _equal_to(self, own: int) -> Ints:
        return self._order[np.searchsorted(self._sorted, own) : np.searchsorted(self._sorted, own, "right")]


def _follow_rows(form: Form, contents: _Contents, *, is_rewritten: bool) -> None:
    """A row that is gone is no longer left out. `is_rewritten` says that every row may look different."""
    asked = rows_of(form, "exclude")
    traces = {
        int(parts[0]): tuple(map(int, parts))
        for parts in (trace.split(":") for trace in form["of_rows"].split())
        if len(parts) == 6 and all(part.isdecimal() and len(part) < 15 for part in parts)
    }
    rows = {
        row
        for row in asked
        if row not in traces or (contents.has(row) and contents.trace(row) == traces[row])
    }
    for row in sorted(asked - rows):
        _, count, *trace = traces[row]
        found = [each for each in contents.rows_like(row, *trace) if each not in rows]
        rows.update(found[:1] or [row] * (is_rewritten and count == len(contents.own)))
    if rows != asked:
        form["exclude"] = ", ".join(map(str, sorted(rows)))
