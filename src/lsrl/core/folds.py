"""Splits rows into folds by their values alone, so that neither their order nor their source matters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Ints
from lsrl.core.moments import Moments, merged_by_key
from lsrl.core.rows import Rows
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms

FOLDS = 10
MOST_DEALT = 4096
"""Up to so many different rows are dealt out like cards. Beyond that, each row's hash names its fold."""
Hashes = NDArray[np.uint64]
_BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, slots=True)
class Deck:
    """The different rows, in the order of their hashes, and how often each came."""

    rows: Rows
    hashes: Hashes
    counts: Ints

    @staticmethod
    def of(rows: Rows, hashes: Hashes, counts: Ints) -> Deck:
        distinct, first, places = np.unique(hashes, return_index=True, return_inverse=True)
        return Deck(rows[first], distinct, np.bincount(places, counts).astype(np.int64))


type Folded = Deck | dict[int, Moments]


@dataclass(frozen=True, slots=True)
class Folding:
    """Sums rows by fold. Its results merge in any order."""

    terms: Terms
    exact: bool = False

    def visit(self, rows: Rows, hashes: Hashes) -> Folded:
        if _are_few(hashes[: 2 * MOST_DEALT]) and _are_few(hashes):
            return Deck.of(rows, hashes, np.ones(len(rows), np.int64))
        return self.by_hash(rows, hashes)

    def by_hash(self, rows: Rows, hashes: Hashes) -> dict[int, Moments]:
        folds = (hashes % FOLDS).astype(np.uint8)
        places = {fold: np.flatnonzero(folds == fold) for fold in range(FOLDS)}
        return {
            fold: summarise(rows[each], self.terms, exact=self.exact)
            for fold, each in places.items()
            if len(each)
        }

    def merge(self, first: Folded, second: Folded) -> Folded:
        if isinstance(first, Deck) and isinstance(second, Deck):
            hashes = np.concatenate([first.hashes, second.hashes])
            if _are_few(hashes):
                counts = np.concatenate([first.counts, second.counts])
                return Deck.of(Rows.concatenate([first.rows, second.rows]), hashes, counts)
        return merged_by_key(self._as_hashed(first), self._as_hashed(second), Moments.merge)

    def finished(self, found: Folded) -> list[Moments]:
        """Dealing gives even folds, and parts the copies of a row: were all of them held out at once, data
        with few different rows would seem far harder to predict than it is."""
        if isinstance(found, Deck):
            ends = np.cumsum(found.counts)
            later = np.arange(FOLDS)[::-1, None]
            found = self._summed(found, (ends + later) // FOLDS - (ends - found.counts + later) // FOLDS)
        return [found[fold] for fold in sorted(found)]

    def _as_hashed(self, found: Folded) -> dict[int, Moments]:
        if not isinstance(found, Deck):
            return found
        is_in = (found.hashes % FOLDS).astype(np.int64) == np.arange(FOLDS)[:, None]
        return self._summed(found, found.counts * is_in)

    def _summed(self, deck: Deck, copies: Ints) -> dict[int, Moments]:
        """`copies` has, for each fold, how many it takes of each row."""
        folds = {}
        for fold, counts in enumerate(copies):
            if not counts.any():
                continue
            rows, counts = deck.rows[counts > 0], counts[counts > 0]
            if counts.max() > 1:
                weights = counts.astype(float)
                if rows.weights is not None:
                    with np.errstate(over="ignore"):  # the sums refuse an infinite weight
                        weights *= rows.weights.floats()
                rows = replace(rows, weights=Column(weights))
            folds[fold] = replace(summarise(rows, self.terms, exact=self.exact), n=int(counts.sum()))
        return folds


def _are_few(hashes: Hashes) -> bool:
    return bool(np.count_nonzero(np.diff(np.sort(hashes))) < MOST_DEALT)


def hashes_of(columns: Sequence[Column]) -> Hashes:
    """Of each row. A number hashes alike as an integer and as a double, and a level goes by its name."""
    hashes = np.ones(len(columns[0]), np.uint64)
    tables = [np.array([_name_hash(name) for name in each.levels or ()], np.uint64) for each in columns]
    for start in range(0, len(hashes), _BLOCK_ROWS):
        span = slice(start, start + _BLOCK_ROWS)
        block = hashes[span]
        for column, table in zip(columns, tables):
            if column.levels is None:
                block += _bits(column[span])
            else:
                block += table[column.values[span]]
            _stir(block, 0xBF58476D1CE4E5B9)
        _stir(block, 0x94D049BB133111EB)
    return hashes


def _stir(hashes: Hashes, multiplier: int) -> None:
    hashes ^= hashes >> 31
    hashes *= np.uint64(multiplier)
    hashes ^= hashes >> 29


def _bits(column: Column) -> Hashes:
    if not column.is_integer:
        return (column.floats() + 0.0).view(np.uint64)  # which makes -0 into 0
    # What a double would round away counts too: the time of day, and the last bits of a long integer.
    whole, rest = column.values, np.zeros(len(column))
    if column.ticks > 1:
        whole, ticks = np.divmod(whole, column.ticks)
        rest = ticks / column.ticks
    doubles = whole.astype(float)
    if np.abs(doubles).max() >= 2**53:
        rest = np.where(np.abs(doubles) >= 2**53, whole % 4096, rest)
    return doubles.view(np.uint64) + rest.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)


def _name_hash(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=8).digest())
