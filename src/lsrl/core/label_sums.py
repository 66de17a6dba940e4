"""Sums for each label of a column, in bounded memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats, Ints

type Keys = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class LabelSums:
    """Labels are known by their hashes. Beyond `most` of them, they are pooled at random into so many.

    Clusters that are joined at random still give valid errors. Which are joined does not depend on the
    order of the rows.
    """

    keys: Keys
    sums: Floats
    """A row for each key."""
    most: int
    is_pooled: bool = False

    @staticmethod
    def of(keys: Keys, codes: Ints, most: int, add_up: Callable[[Ints, int], Floats]) -> LabelSums:
        """Row i has the label `keys[codes[i]]`. `add_up` sums the rows by their codes, of which it is told
        the number."""
        distinct, places = np.unique(keys, return_inverse=True)
        is_pooled = len(distinct) > most
        if is_pooled:
            distinct, places = np.unique(keys % np.uint64(most), return_inverse=True)
        return LabelSums(distinct, add_up(places[codes], len(distinct)), most, is_pooled)

    def merge(self, other: LabelSums) -> LabelSums:
        keys, sums = np.concatenate([self.keys, other.keys]), np.vstack([self.sums, other.sums])
        was_pooled = self.is_pooled or other.is_pooled
        if was_pooled:
            keys %= np.uint64(self.most)
        merged = LabelSums.of(keys, np.arange(len(keys)), self.most, partial(sums_by_code, sums.T))
        return replace(merged, is_pooled=was_pooled or merged.is_pooled)


def sums_by_code(columns: Iterable[Floats | None], codes: Ints, count: int) -> Floats:
    """A row for each code. None stands for a column of ones."""
    return np.column_stack([np.bincount(codes, column, count) for column in columns]).astype(float)
