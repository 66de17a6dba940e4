"""The search of every subset, by branch and bound (Furnival and Wilson, 1974), many branches at a time.

A branch is a model in which some terms are settled, in or out, and the rest are in for now. Each level
settles one more. Dropping terms cannot lower the error, so most branches can be cut off unseen.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.subsets.candidates import Candidates, Subset
from lsrl.core.subsets.matrices import Matrix, changes, eliminated, part
from lsrl.core.subsets.steps import Leaders

_ENTRIES_AT_ONCE = 1 << 18
Bits = NDArray[np.int64]
"""Sets of terms, with a bit for each."""


@dataclass(frozen=True, slots=True)
class _Branches:
    matrices: Matrix
    """Inverted, with only the columns of the open terms."""
    open: NDArray[np.int64]
    """The terms that are not settled, in the order of their columns."""
    present: Bits
    barred: Bits
    """The terms that need one which is out."""

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, index: slice | NDArray[Any]) -> _Branches:
        return _Branches(self.matrices[index], self.open[index], self.present[index], self.barred[index])

    def joined(self, other: _Branches) -> _Branches:
        return _Branches(
            np.concatenate([self.matrices, other.matrices]),
            np.concatenate([self.open, other.open]),
            np.concatenate([self.present, other.present]),
            np.concatenate([self.barred, other.barred]),
        )


def exhaustive(inverse: Matrix, candidates: Candidates, leaders: Leaders, budget: int) -> Leaders | None:
    """Improves on `leaders`. None if that takes more than `budget` entries of matrices."""
    search = _Search(inverse, candidates, leaders)
    while search.waiting:
        level, branches = search.waiting.pop()
        budget -= branches.matrices.size
        if budget < 0:
            return None
        search.settle(level, branches)
    return search.leaders()


class _Search:
    def __init__(self, inverse: Matrix, candidates: Candidates, leaders: Leaders) -> None:
        count = len(candidates)
        self.errors = np.array([0, *(leaders[size][0] for size in range(1, count + 1))], inverse.dtype)
        self.subsets = [0, *(_bits(leaders[size][1]) for size in range(1, count + 1))]
        self.needed_by = np.array(list(map(_bits, candidates.needed_by())))
        # The terms that most leaders hold come first: without them, a branch is soon cut off.
        order = sorted(range(count), key=lambda at: -sum(at in subset for _, subset in leaders.values()))
        self.widths = [len(candidates.blocks[at]) for at in order]
        matrix = part(inverse, [column for at in order for column in candidates.blocks[at]])
        root = _Branches(matrix[None], np.array([order]), np.array([2**count - 1]), np.array([0]))
        self.waiting = [(0, root)]

    def leaders(self) -> Leaders:
        terms = range(len(self.widths))
        return {
            size: (self.errors[size], frozenset(at for at in terms if self.subsets[size] >> at & 1))
            for size in range(1, len(self.subsets))
        }

    def settle(self, level: int, branches: _Branches) -> None:
        widths = self.widths[level:]
        costs = changes(branches.matrices)
        if max(widths) > 1:  # to drop a term costs at least as much as to drop any one of its columns
            costs = np.maximum.reduceat(costs, [0, *accumulate(widths[:-1])], axis=1)
        hopeful = self._could_lead(branches, costs)
        if not hopeful.any():
            return
        branches = branches[hopeful]
        if widths[0] == 1:
            _bring_forward_the_dearest(branches, costs[hopeful], widths)
        term, rest, width = branches.open[:, 0], branches.open[:, 1:], widths[0]
        dropped = _Branches(
            eliminated(branches.matrices, width),
            rest,
            branches.present & ~(1 << term),
            branches.barred | self.needed_by[term],
        )
        self._record(dropped)
        if len(widths) == 1:
            return
        kept = _Branches(branches.matrices[:, width:, width:], rest, branches.present, branches.barred)
        both = kept.joined(dropped)
        step = max(_ENTRIES_AT_ONCE // both.matrices[0].size, 1)
        for start in reversed(range(0, len(both), step)):
            self.waiting.append((level + 1, both[start : start + step]))

    def _could_lead(self, branches: _Branches, costs: Matrix) -> NDArray[np.bool_]:
        """Any d terms include one that costs at least the d-th least, and together they cost no less."""
        least = np.sort(costs, axis=1) + branches.matrices[:, -1, -1:]
        sizes = np.bitwise_count(branches.present)[:, None] - np.arange(1, costs.shape[1] + 1)
        hopeful = (least < self.errors[sizes]).any(axis=1)
        if self.needed_by.any():
            settled = branches.present & ~(1 << branches.open).sum(axis=1)
            hopeful &= (settled & branches.barred) == 0
        return np.asarray(hopeful)

    def _record(self, branches: _Branches) -> None:
        errors, sizes = branches.matrices[:, -1, -1], np.bitwise_count(branches.present)
        is_allowed = (branches.present & branches.barred) == 0
        for at in np.flatnonzero((errors < self.errors[sizes]) & is_allowed):
            if errors[at] < self.errors[sizes[at]]:
                self.errors[sizes[at]], self.subsets[sizes[at]] = errors[at], int(branches.present[at])


def _bring_forward_the_dearest(branches: _Branches, costs: Matrix, widths: list[int]) -> None:
    """Each branch settles its own dearest term next. Only single columns swap, so all keep one shape."""
    singles = np.flatnonzero(np.array(widths) == 1)
    slot = singles[costs[:, singles].argmax(axis=1)]
    column = np.array([0, *accumulate(widths)])[slot]
    each = np.arange(len(branches))
    for array, place in ((branches.open, slot), (branches.matrices, column), (branches.matrices.mT, column)):
        dearest = array[each, place]
        array[each, place] = array[:, 0]
        array[:, 0] = dearest


def _bits(subset: Subset) -> int:
    return sum(1 << at for at in subset)
