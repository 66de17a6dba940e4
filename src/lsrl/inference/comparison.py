"""Sets fits side by side, and measures their errors in y's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.data.values.units import units_conflict
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class LeaveOneOut:
    """Sums over the rows, unweighted and in y's own units."""

    n: int
    left_out: float
    """Of the square of each row's error when it is predicted from the others: Allen's (1974) PRESS."""
    mean: float
    total: float
    """The sum of squares of y about its mean."""
    fingerprint: int
    """Of which rows these are, and their values of y."""

    @property
    def error(self) -> float:
        return math.sqrt(self.left_out / self.n)

    @property
    def r_squared(self) -> float:
        return 1 - self.left_out / self.total if self.total else math.nan

    def merge(self, other: LeaveOneOut) -> LeaveOneOut:
        n, gap = self.n + other.n, other.mean - self.mean
        return LeaveOneOut(
            n,
            self.left_out + other.left_out,
            self.mean + gap * other.n / n,
            self.total + other.total + gap * gap * self.n * other.n / n,
            (self.fingerprint + other.fingerprint) % 2**64,
        )


@dataclass(frozen=True, slots=True)
class Entry:
    model: Model
    errors: LeaveOneOut | None

    @property
    def leave_one_out(self) -> float:
        """The root mean square error."""
        return self.errors.error if self.errors else math.nan


def are_comparable(entries: Sequence[Entry]) -> bool:
    """Whether they predict the same values of y, in the same rows."""
    first = entries[0]
    return all(
        entry.errors and first.errors and entry.errors.fingerprint == first.errors.fingerprint
        and not units_conflict(entry.model.y.unit, first.model.y.unit)
        for entry in entries
    )  # fmt: skip
