"""Dates are summed as instants in UTC. A zone says what the local clock showed at each.

It is a name such as Asia/Tokyo or, where the data gave only offsets, "0=3600 1711846800=7200": from which
second each offset holds.
"""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import replace
lazy from zoneinfo import ZoneInfo

import numpy as np
lazy import polars as pl

from lsrl.core.column import Column, Ints

_DAY = 86_400
# Offsets that change more often belong to many places, which share no clock.
_MOST_CHANGES = 400
_MOST_SECONDS = 6 * 10**10


def zone_from_offsets(seconds: Ints, offsets: Ints) -> str:
    if offsets.min() == offsets.max():
        return f"{seconds.min()}={offsets[0]}"
    order = np.argsort(seconds, kind="stable")
    changes = order[np.r_[True, np.diff(offsets[order]) != 0]]
    return (
        " ".join(f"{seconds[at]}={offsets[at]}" for at in changes) if len(changes) < _MOST_CHANGES else "UTC"
    )


def zone_name(zone: object) -> str:
    """Of a tzinfo, or of the text that Arrow keeps, which may be an offset."""
    if isinstance(zone, dt.tzinfo) and (offset := zone.utcoffset(None)) is not None:
        return f"0={int(offset.total_seconds())}"
    name = str(getattr(zone, "key", None) or getattr(zone, "zone", None) or zone)
    if fixed := re.search(r"([-+])(\d\d):(\d\d)$", name):
        return f"0={int(fixed[1] + '1') * (int(fixed[2]) * 3600 + int(fixed[3]) * 60)}"
    named = re.search(r"(?:zoneinfo/|^)((?:[A-Z][\w+-]*/?)+)(?:'\))?$", name)
    return named[1] if named and is_zone(named[1]) else "UTC"


def is_zone(zone: str) -> bool:
    try:
        return bool(zone == "UTC" or re.fullmatch(r"(-?\d{1,12}=-?\d{1,6}( |$))+", zone) or ZoneInfo(zone))
    except KeyError, ValueError, OSError:
        return False


def joined_zone(zones: Iterable[str]) -> str | None:
    """One zone for the blocks of a source."""
    zones = list(zones)
    if len(zones) < 2:
        return next(iter(zones), None)
    return zone_from_offsets(*_steps(" ".join(zones))) if all("=" in zone for zone in zones) else "UTC"


def on_local_clock(dates: Column) -> Column:
    return dates if dates.zone is None else _moved(dates, _offsets(dates.zone, _seconds(dates)), None)


def in_zone(dates: Column, zone: str | None) -> Column:
    """New dates for data in `zone`. Those with no zone of their own are by its clock."""
    if zone is None or dates.zone is not None:
        return dates if zone is None else replace(dates, zone=zone)
    shown = _seconds(dates)
    # The offset of the day before holds, unless the clocks have changed since.
    before, after = _offsets(zone, shown - _DAY), _offsets(zone, shown + _DAY)
    return _moved(dates, -np.where(_offsets(zone, shown - before) == before, before, after), zone)


def days_ahead(zone: str | None, days: float) -> float:
    """How far the local clock is ahead of UTC, on a day counted from 1970."""
    return 0 if zone is None else int(_offsets(zone, _seconds(Column(np.array([days]))))[0]) / _DAY


def _offsets(zone: str, seconds: Ints) -> Ints:
    if zone == "UTC":
        return np.zeros_like(seconds)
    if "=" in zone:
        starts, offsets = _steps(zone)
        return offsets[np.maximum(np.searchsorted(starts, seconds, side="right") - 1, 0)]
    instants = pl.Series(seconds * 1000).cast(pl.Datetime("ms", dt.UTC)).dt.convert_time_zone(zone)
    return (instants.dt.base_utc_offset() + instants.dt.dst_offset()).dt.total_seconds().to_numpy()


def _steps(zone: str) -> tuple[Ints, Ints]:
    starts, offsets = np.array([step.split("=") for step in zone.split()], np.int64).T
    return starts, offsets


def _seconds(dates: Column) -> Ints:
    seconds = np.nan_to_num(dates.floats() * _DAY).clip(-_MOST_SECONDS, _MOST_SECONDS)
    return np.asarray(np.rint(seconds), np.int64)


def _moved(dates: Column, seconds: Ints, zone: str | None) -> Column:
    if not dates.is_integer:
        return Column(dates.floats() + seconds / _DAY, zone=zone)
    ticks = max(dates.ticks, _DAY)
    values = dates.values.astype(np.int64) * (ticks // dates.ticks) + seconds * (ticks // _DAY)
    return Column(values, ticks, zone=zone)
