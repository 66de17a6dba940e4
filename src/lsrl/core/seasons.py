"""Dates as categories: their place in a year, a week or a day."""

import numpy as np

from lsrl.core.column import Column, Ints
from lsrl.core.zones import on_local_clock

SEASONS = {
    "month": (
        "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
        "November", "December",
    ),
    "quarter": ("Q1", "Q2", "Q3", "Q4"),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "hour": tuple(f"{hour:02}:00" for hour in range(24)),
}  # fmt: skip
_THURSDAY = 3  # the day that dates are counted from


def season_of(dates: Column, period: str) -> Column:
    if period == "hour":
        codes = hours_of(dates) % 24
    elif period == "weekday":
        codes = (hours_of(dates) // 24 + _THURSDAY) % 7
    else:
        codes = _months(dates) % 12 // (3 if period == "quarter" else 1)
    return Column(codes, levels=SEASONS[period])


def periods_of(dates: Column) -> list[str]:
    """The cycles that dates with this spacing can show, the shortest first. Their order does not matter."""
    hours = np.unique(hours_of(dates))
    days = np.unique(hours // 24)
    months = np.unique(_months(dates))
    if len(months) > len(days) * 0.9 and len(np.unique(months % 3)) == 1:
        return ["quarter"] * (len(np.unique(months % 12)) > 1)
    is_daily = len(days) > 1 and np.diff(days).min() < 4
    return ["hour"] * (len(hours) > len(days) * 1.1) + ["weekday"] * bool(is_daily) + ["month"]


def hours_of(dates: Column) -> Ints:
    """Since 1970, by the local clock."""
    dates = on_local_clock(dates)
    if dates.is_integer and dates.ticks % 24 == 0:
        return np.asarray(dates.values, np.int64) // (dates.ticks // 24)
    return np.asarray(np.floor(np.nan_to_num(dates.floats()).clip(-1e9, 1e9) * 24 + 1e-6), np.int64)


def _months(dates: Column) -> Ints:
    return np.asarray((hours_of(dates) // 24).astype("M8[D]").astype("M8[M]"), np.int64)
