"""An axis, with its round values and their labels."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lsrl.core.column import Floats
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.words.numbers import fixed
from lsrl.words.values import date_text

_SECONDS = (0.001, 0.1, 1, 5, 15, 60, 300, 900, 3600, 10800, 21600)
_DATE_STEPS = (*(size / SECONDS_PER_DAY for size in _SECONDS), 1, 2, 7, 14, 28)


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    is_date: bool = False
    origin: Fraction = Fraction(0)
    """Subtracted from values that differ only in their last digits."""
    levels: tuple[str, ...] = ()
    """Of a category. They stand at 0, 1, 2 and so on."""

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        """Round values between the ends, with their labels."""
        if self.levels:
            return [(at, level[:16]) for at, level in enumerate(self.levels)]
        if not self.is_date:
            step, places = _round_step(high - low, most)
            commas = max(-low, high) >= 10_000
            return [
                (at, fixed(float(f"{at:.14g}"), places, commas=commas)) for at in _multiples(step, low, high)
            ]
        if high - low > 800:
            return _calendar_ticks(low, high, "Y", round(_round_step((high - low) / 365.2425, most)[0]) or 1)
        most = max(most * 2 // 3, 2)  # their labels are longer
        if high - low > 70:
            months = next((size for size in (1, 2, 3, 6) if (high - low) / 30.44 / size <= most), 12)
            return _calendar_ticks(low, high, "M", months)
        step = next(
            (size for size in _DATE_STEPS if (high - low) / size <= max(most * 3 // 4, 2)), _DATE_STEPS[-1]
        )
        return [(at, date_text(at)) for at in _multiples(step, low, high)]


def _round_step(span: float, most: int) -> tuple[float, int]:
    """With the decimal places that its multiples need."""
    power = math.floor(math.log10(span / most))
    return next(size * 10.0**power for size in (1, 2, 5, 10) if span / (size * 10.0**power) <= most), -power


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _calendar_ticks(low: float, high: float, unit: str, step: int) -> list[tuple[float, str]]:
    first, last = (
        np.array([low, high]).astype(np.int64).astype("M8[D]").astype(f"M8[{unit}]").astype(np.int64)
    )
    since = 1970 if unit == "Y" else 0
    starts = (np.array(_multiples(step, first + since, last + since), np.int64) - since).astype(f"M8[{unit}]")
    days = starts.astype("M8[D]").astype(np.int64).tolist()
    return [(float(day), str(start)) for day, start in zip(days, starts) if low <= day <= high]


def padded(*values: Floats) -> tuple[float, float]:
    """Ends for an axis, a little beyond the values and never equal."""
    joined = np.concatenate(values)
    low, high = float(np.nanmin(joined)), float(np.nanmax(joined))
    margin = max((high - low) * 0.04, abs(low) * 1e-13) if high > low else abs(low) * 0.1 or 1
    return low - margin, high + margin
