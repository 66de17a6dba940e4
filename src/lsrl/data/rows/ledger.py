"""The rows that may sum up others, and the figures of the runs between them. It merges across blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats, Ints, Mask
from lsrl.data.rows.summary_labels import meaning_of

UNNAMED = "unnamed"
_NEIGHBOURS = 50
_POOLING = (np.add, np.add, np.add, np.fmin, np.fmax)
_CLAIM = [
    ("row", "i8"),
    ("label", "O"),
    ("word", "U11"),
    ("is_plain", "?"),
    ("is_used", "?"),
    ("is_text", "?"),
]


@dataclass(frozen=True, slots=True)
class Ledger:
    claims: NDArray[Any]
    """A record for each such row. It `is_text` if its label stands where a fitted value belongs."""
    values: Floats
    """By claim and fitted column."""
    medians: Floats
    """Of each claim's own block, since medians do not merge."""
    runs: Floats
    """The count, sum, sum of squares, least and greatest; of the rows above each claim and below the last."""
    known: set[int] = field(default_factory=set)
    """The rows of a pivot table's sums."""

    @np.errstate(all="ignore")
    def merge(self, later: Ledger) -> Ledger:
        joint = pooled(np.stack([self.runs[:, -1], later.runs[:, 0]], axis=1), [0])
        return Ledger(
            np.concatenate([self.claims, later.claims]),
            np.concatenate([self.values, later.values]),
            np.concatenate([self.medians, later.medians]),
            np.concatenate([self.runs[:, :-1], joint, later.runs[:, 1:]], axis=1),
        )

    def only(self, chosen: Mask) -> Ledger:
        """With the other claims as ordinary rows."""
        runs = self.runs.copy()
        for at, figure in enumerate(_figures(np.where(chosen[:, None], np.nan, self.values))):
            runs[at, 1:] = _POOLING[at](runs[at, 1:], figure)
        return replace(self, runs=runs).without(~chosen)

    def without(self, gone: Mask) -> Ledger:
        runs = pooled(self.runs, np.r_[0, np.flatnonzero(~gone) + 1])
        return Ledger(self.claims[~gone], self.values[~gone], self.medians[~gone], runs, self.known)


def pooled(runs: Any, starts: Sequence[int] | Ints) -> Floats:
    return np.array([join.reduceat(figure, starts) for join, figure in zip(_POOLING, runs)])


@np.errstate(all="ignore")
def block_ledger(
    columns: Sequence[Floats], labels: Mapping[int, str], first_id: int, *, finds_unnamed: bool
) -> Ledger:
    unnamed = _towering_ends(columns) - labels.keys() if finds_unnamed else ()
    positions = np.array(sorted([*labels, *unnamed]), np.int64)
    claims = np.zeros(len(positions), _CLAIM)
    values = np.array([column[positions] for column in columns]).T
    medians = np.full(values.shape, np.nan)
    if not len(positions):
        return Ledger(claims, values, medians, np.array([_whole(each) for each in columns]).T[:, None])
    texts = [labels.get(at) for at in positions.tolist()]
    meanings = {text: (UNNAMED, False) if text is None else meaning_of(text) for text in set(texts)}
    claims["row"], claims["label"] = positions + first_id, texts
    claims["word"], claims["is_plain"] = zip(*map(meanings.__getitem__, texts))
    runs = []
    for slot, column in enumerate(columns):
        ordinary = column.copy()
        ordinary[positions] = np.nan
        runs.append(pooled(_figures(ordinary), np.r_[0, positions]))
        if ("median", True) in meanings.values() and np.isfinite(ordinary).any():
            medians[:, slot] = np.nanmedian(ordinary)
    return Ledger(claims, values, medians, np.stack(runs, axis=-1))


def _figures(values: Floats) -> list[Floats]:
    known = np.where(has_value := np.isfinite(values), values, 0)
    return [has_value.astype(float), known, known * known, values, values]


def _whole(column: Floats) -> list[float]:
    if not np.isfinite(total := column.sum()):
        total = (column := column[np.isfinite(column)]).sum()
    ends = [column.min(), column.max()] if len(column) else [np.nan, np.nan]
    return [len(column), total, np.einsum("i,i", column, column), *ends]


def _towering_ends(columns: Sequence[Floats]) -> set[int]:
    """The first and last rows with values, if they stand so far above the next that they may be sums."""
    count, found = len(columns[0]), set()
    head, foot = (
        np.abs([column[part] for column in columns])
        for part in (slice(_NEIGHBOURS), slice(None, -_NEIGHBOURS, -1))
    )
    for sizes, start, step in ((head, 0, 1), (foot, count - 1, -1)):
        at = int((sizes > 0).any(axis=0).argmax())
        if (sizes[:, at] > 2 * np.fmax.reduce(sizes[:, at + 1 :], axis=1, initial=0)).any():
            found.add(start + step * at)
    return found
