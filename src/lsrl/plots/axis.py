"""An axis, with its round values and their labels."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lsrl.core.column import Floats
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.words.numbers import fixed, places_for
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
    is_log: bool = False

    def place(self, values: Any) -> Any:
        """Positions that are evenly spaced along it."""
        with np.errstate(all="ignore"):
            return np.log10(np.maximum(values, 1e-300)) if self.is_log else values

    def ends(self, *values: Floats) -> tuple[float, float]:
        """A little beyond the values."""
        low, high = padded(*map(self.place, values))
        return (10 ** max(low, -300), 10 ** min(high, 300)) if self.is_log else (low, high)

    def share(self, values: Any, ends: tuple[float, float]) -> Any:
        """From 0 at the low end to 1 at the high one."""
        low, high = map(self.place, ends)
        return (self.place(values) - low) / (high - low)

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        """Round values between the ends, with their labels."""
        if self.levels:
            return [(at, level[:16]) for at, level in enumerate(self.levels)]
        if self.is_log and high > 8 * low:
            return _log_ticks(low, high, most)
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


def _log_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    for sizes in ((1, 2, 5), (1, 3), (1,)):
        values = [at for power in powers for size in sizes if low <= (at := float(f"{size}e{power}")) <= high]
        if len(values) <= most:
            break
    return [
        (at, fixed(at, places_for(at, 1), commas=high >= 10_000))
        for at in values[:: math.ceil(len(values) / most) or 1]
    ]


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
    starts = (np.array(_multiples(step, int(first) + since, int(last) + since), np.int64) - since).astype(
        f"M8[{unit}]"
    )
    days = starts.astype("M8[D]").astype(np.int64).tolist()
    return [(float(day), str(start)) for day, start in zip(days, starts) if low <= day <= high]


def padded(*values: Floats) -> tuple[float, float]:
    """Ends for an axis, a little beyond the values and never equal."""
    joined = np.concatenate(values)
    low, high = float(np.nanmin(joined)), float(np.nanmax(joined))
    margin = max((high - low) * 0.04, abs(low) * 1e-13) if high > low else abs(low) * 0.1 or 1
    return low - margin, high + margin


def spaced(is_log: bool, low: float, high: float, count: int) -> Floats:
    """Evenly, as they would look on the axis."""
    return np.geomspace(low, high, count) if is_log else np.linspace(low, high, count)
