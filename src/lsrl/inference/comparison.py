"""Sets fits side by side, and measures their errors in y's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.data.values.units import units_conflict
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class LeaveOneOut:
    """Sums of squares over the rows, unweighted and in y's own units."""

    left_out: float
    """Of each row's error when it is predicted from the others."""
    fingerprint: int
    """Of which rows these are, and their values of y."""

    def merge(self, other: LeaveOneOut) -> LeaveOneOut:
        return LeaveOneOut(self.left_out + other.left_out, (self.fingerprint + other.fingerprint) % 2**64)


@dataclass(frozen=True, slots=True)
class Entry:
    model: Model
    errors: LeaveOneOut | None

    @property
    def leave_one_out(self) -> float:
        """The root mean square error."""
        return math.sqrt(self.errors.left_out / self.model.moments.n) if self.errors else math.nan


def are_comparable(entries: Sequence[Entry]) -> bool:
    """Whether they predict the same values of y, in the same rows."""
    first = entries[0]
    return all(
        entry.errors and first.errors and entry.errors.fingerprint == first.errors.fingerprint
        and not units_conflict(entry.model.y.unit, first.model.y.unit)
        for entry in entries
    )  # fmt: skip
