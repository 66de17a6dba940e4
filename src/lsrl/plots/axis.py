"""An axis, with its round values and their labels."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lsrl.core.column import Floats
from lsrl.data.cells import SECONDS_PER_DAY
from lsrl.words.numbers import fixed
from lsrl.words.values import date_text

_SECONDS = (0.001, 0.1, 1, 5, 15, 60, 300, 900, 3600, 10800, 21600)
_DATE_STEPS = (*(size / SECONDS_PER_DAY for size in _SECONDS), 1, 2, 7, 14, 28, 56, 91, 182, 364)


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    is_date: bool = False
    origin: Fraction = Fraction(0)
    """Subtracted from values that differ only in their last digits."""

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        """Round values between the ends, with their labels."""
        span = high - low
        if self.is_date and span > 800:
            years = Axis("").ticks(1970 + low / 365.2425, 1970 + high / 365.2425, min(most, int(span / 365)))
            return [
                (float(np.datetime64(int(year) - 1970, "Y").astype("M8[D]").astype(int)), str(int(year)))
                for year, _ in years
            ]
        if self.is_date:
            step = next((size for size in _DATE_STEPS if span / size <= max(most // 2, 2)), _DATE_STEPS[-1])
            return [
                (at * step, date_text(at * step))
                for at in range(math.ceil(low / step), math.floor(high / step) + 1)
            ]
        power = math.floor(math.log10(span / most))
        step = next(size * 10.0**power for size in (1, 2, 5, 10) if span / (size * 10.0**power) <= most)
        values = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return [
            (value, fixed(float(f"{value:.14g}"), -power, commas=max(-low, high) >= 10_000))
            for value in values
        ]


def padded(*values: Floats) -> tuple[float, float]:
    """Ends for an axis, a little beyond the values and never equal."""
    joined = np.concatenate(values)
    low, high = float(np.nanmin(joined)), float(np.nanmax(joined))
    margin = max((high - low) * 0.04, abs(low) * 1e-13) if high > low else abs(low) * 0.1 or 1
    return low - margin, high + margin
