"""A column of numbers that keeps every digit of integers and timestamps."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

DOUBLE_ROUNDING = 2.0**-53
_ROUNDING = {2: 2.0**-11, 4: 2.0**-24}


@dataclass(frozen=True, slots=True)
class Column:
    """The numbers `values / ticks`. A date is an integer count of, say, microseconds, with ticks per day."""

    values: NDArray[Any]
    ticks: int = 1
    levels: tuple[str, ...] | None = None
    """Of a category, whose values are positions among these."""
    zone: str | None = None
    """Of dates that have one, as `core.zones` writes it."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: slice | NDArray[Any]) -> Column:
        return Column(self.values[index], self.ticks, self.levels, self.zone)

    @property
    def is_integer(self) -> bool:
        return self.values.dtype.kind != "f"

    @property
    def rounding(self) -> float:
        """The relative error with which the values were stored."""
        return DOUBLE_ROUNDING if self.is_integer else _ROUNDING.get(self.values.itemsize, DOUBLE_ROUNDING)

    def floats(self) -> Floats:
        values = np.asarray(self.values, dtype=np.float64)
        return values if self.ticks == 1 else values / self.ticks

    def exact(self, value: float) -> Fraction:
        """One of the stored values, in the column's unit."""
        return Fraction(value) if self.ticks == 1 else Fraction(value) / self.ticks

    def minus(self, origin: Fraction, out: Floats | None = None) -> Floats:
        """The values less `origin`, subtracted before they are cast so that a large offset costs nothing."""
        near, rest = _split(origin.numerator * self.ticks, origin.denominator, self.is_integer)
        gaps = subtract(self.values, near, np.empty(len(self)) if out is None else out)
        if rest:
            gaps -= rest
        return gaps if self.ticks == 1 else np.divide(gaps, self.ticks, out=gaps)

    def among(self, levels: Sequence[str]) -> Ints:
        """Each row's position in another list of levels, or -1."""
        places = {level: at for at, level in enumerate(levels)}
        return np.array([places.get(level, -1) for level in self.levels or [""]]).take(self.values)

    @staticmethod
    def concatenate(columns: Sequence[Column]) -> Column:
        if columns[0].levels is not None:
            levels = tuple(dict.fromkeys(level for column in columns for level in column.levels or ()))
            return Column(np.concatenate([column.among(levels) for column in columns]), levels=levels)
        if len({column.ticks for column in columns}) > 1:
            return Column(np.concatenate([column.floats() for column in columns]), zone=columns[0].zone)
        return Column(
            np.concatenate([each.values for each in columns]), columns[0].ticks, zone=columns[0].zone
        )


def wrapped(origin: float) -> int:
    """As int64 holds it. The largest unsigned values wrap in the same way, so their differences are right."""
    return (int(origin) + 2**63) % 2**64 - 2**63


@lru_cache(maxsize=512)
def _split(numerator: int, denominator: int, is_integer: bool) -> tuple[float, float]:
    """The nearest value that a column could hold, and what is left. Every block asks for the same."""
    exact = Fraction(numerator, denominator)
    near = round(exact) if is_integer else float(exact)
    return near, float(exact - Fraction(near))


def subtract(values: NDArray[Any], origin: float, out: Floats) -> Floats:
    """Write `values - origin` to `out`, in integers where that keeps digits and cannot overflow."""
    if values.dtype.kind != "f" and 2**52 < abs(origin) < 2**64 and len(values):
        same_sign = values.min() >= 0 if origin > 0 else values.max() <= 0
        if same_sign:
            np.subtract(values, wrapped(origin), out=out, dtype=np.int64, casting="unsafe")
            return out
    if origin:
        np.subtract(values, float(origin), out=out, dtype=np.float64)
    else:
        out[:] = values
    return out
