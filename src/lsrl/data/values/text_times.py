"""Dates and durations as people write them."""

import numpy as np

from lsrl.core.column import Column, Ints, Mask
from lsrl.core.zones import zone_from_offsets
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.data.values.formats import CENTURY_PIVOT
from lsrl.data.values.spelling import ZONES
from lsrl.data.values.text_cells import TextCells
from lsrl.data.values.text_numbers import Masks


def date_signs(cells: TextCells) -> Masks:
    if not cells.any(lambda spelling: "first" in spelling.spans):
        return _day_or_year(cells) | _spans_of_years(cells)
    unordered = cells.each(lambda spelling: "first" in spelling.spans)
    short_year = unordered & (_length(cells, "year") == 2)
    first, middle, last = (cells.whole(name) for name in ("first", "middle", "year"))
    # Only where the last number moves more than the first, as days do, might the year come first.
    may_lead = len(np.unique(last[short_year])) > len(np.unique(first[short_year]))
    return {
        ("order matters", ""): unordered & ((first != middle) | short_year),
        ("not", "dmy"): unordered & ((middle > 12) | (first > 31)),
        ("not", "mdy"): unordered & (first > 12),
        ("not", "ymd"): unordered
        & (~short_year | (middle > 12) | (last > 31) | (last == 0) | (_length(cells, "first") < 2)),
        ("year first", ""): short_year & may_lead,
        ("dotted", ""): cells.each(lambda spelling: spelling.words.get("between") == "."),
    }


def _day_or_year(cells: TextCells) -> Masks:
    """Jan-10, Feb-10 are months. In Jan-10, Jan-11 and in Jan 15, Feb 12 the numbers may be days."""
    bare = cells.each(lambda s: s.month and "day" not in s.spans and "tick" not in s.words)
    if not bare.any() or not (bare := bare & (_length(cells, "year") <= 2)).any():
        return {}
    numbers, months = cells.whole("year")[bare], cells.each(lambda spelling: spelling.month, np.int64)[bare]
    moves_as_days = np.count_nonzero(np.diff(numbers)) > np.count_nonzero(np.diff(months))
    is_scattered = np.diff(np.unique(numbers * 12 + months)).max(initial=0) > 6
    is_open = (moves_as_days or is_scattered) and 1 <= numbers.min() <= numbers.max() <= 31
    return {("day or year", ""): bare & (is_open | (_length(cells, "year") == 1))}


def _spans_of_years(cells: TextCells) -> Masks:
    """2003-04 above 2004-05 is a school year, and no April."""
    short = cells.shaped(lambda shape: shape in ("9999-99", "9999/99"))
    if not short.any():
        return {}
    is_span = short & (cells.whole("month") == (cells.whole("year") + 1) % 100)
    return {("span of years", ""): is_span, ("month of a year", ""): short & ~is_span}


def century_signs(cells: TextCells, order: str) -> Masks:
    if not cells.any(lambda spelling: len(range(*spelling.spans.get("year", (0, 0)))) == 2):
        return {}
    years = cells.whole("year")
    if order == "ymd":
        years = np.where(_length(cells, "first") > 0, cells.whole("first"), years)
    years = np.where(_length(cells, "year") == 2, years, -1).astype(np.int8)
    return {("short year", str(year)): years == year for year in np.flatnonzero(np.bincount(years + 1)[1:])}


def date_values(cells: TextCells, order: str) -> tuple[Column, Mask]:
    """Ticks since 1970 in UTC, and which cells name a day and time that exist."""
    year, day = cells.whole("year"), np.where(_length(cells, "day"), cells.whole("day"), 1)
    month = cells.whole("month") + cells.each(lambda spelling: spelling.month, np.int64)
    if cells.any(lambda spelling: "quarter" in spelling.spans):
        month = np.where(_length(cells, "quarter"), 3 * cells.whole("quarter") - 2, month)
    if cells.any(lambda spelling: "first" in spelling.spans):
        unordered = _length(cells, "first") > 0
        parts = dict(zip(order, (cells.whole("first"), cells.whole("middle"), year)))
        year, month, day = (
            np.where(unordered, parts[key], old) for key, old in zip("ymd", (year, month, day))
        )
    year = np.where(_length(cells, "year") <= 2, year + np.where(year < CENTURY_PIVOT, 2000, 1900), year)
    months = np.clip((year - 1970) * 12 + month - 1, -1970 * 12, None)
    # Converting each month once is far quicker than converting every row.
    starts = np.arange(months.min(), months.max() + 2).astype("M8[M]").astype("M8[D]").view(np.int64)
    days = starts[months - months.min()] + day - 1
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (days < starts[months - months.min() + 1])
    if not cells.any(lambda spelling: "hour" in spelling.spans):
        return Column(days), exists
    seconds, is_time = _clock_seconds(cells)
    zone = cells.whole("zone_hour") * 3600 + cells.whole("zone_minute") * 60
    zone = np.where(cells.each(lambda spelling: spelling.words.get("zone_sign") == "-"), -zone, zone)
    zone += cells.each(lambda spelling: ZONES[spelling.words.get("zone", "z")] * 3600, np.int64)
    exists &= is_time & (cells.whole("hour") <= 24)
    seconds = np.where(exists, days * SECONDS_PER_DAY + seconds - zone, 0)
    is_zoned = exists & cells.each(lambda spelling: "zone" in spelling.words or "zone_sign" in spelling.words)
    ticks = _with_fraction(cells, seconds)
    name = zone_from_offsets(seconds[is_zoned], zone[is_zoned]) if is_zoned.any() else None
    return Column(ticks.values, ticks.ticks * SECONDS_PER_DAY, zone=name), exists


def duration_signs(cells: TextCells) -> Masks:
    has_half = cells.each(lambda spelling: "half" in spelling.words)
    has_seconds = cells.each(lambda spelling: "second" in spelling.spans or "fraction" in spelling.spans)
    return {
        ("two parts", ""): _length(cells, "leading") > 0,
        ("clock", "hh:mm"): has_half,
        ("clock", "mm:ss"): has_seconds,
    }


def duration_values(cells: TextCells, clock: str) -> tuple[Column, Mask]:
    seconds, is_time = _clock_seconds(cells)
    trailing = cells.whole("trailing")
    seconds += (cells.whole("leading") * 60 + trailing) * (60 if clock == "hh:mm" else 1)
    ticks = _with_fraction(cells, seconds + cells.whole("days") * SECONDS_PER_DAY)
    signed = np.where(cells.each(lambda spelling: spelling.negative), -ticks.values, ticks.values)
    return Column(signed, ticks.ticks), is_time & (trailing < 60)


def past_midnight(column: Column, valid: Mask) -> Mask:
    """The rows at which times of day, rising through the night, drop back to the small hours."""
    places = np.flatnonzero(valid)
    seconds = column.floats()[places]
    steps, found = np.diff(seconds), np.zeros(len(valid), bool)
    falls = np.flatnonzero(steps < 0)
    if 0 < 2 * len(falls) <= len(steps) and seconds.max() <= SECONDS_PER_DAY:
        longest = min(max(SECONDS_PER_DAY / 4, 2 * steps.max()), SECONDS_PER_DAY / 2)
        found[places[falls + 1]] = (steps[falls] + SECONDS_PER_DAY < longest).all()
    return found


def _clock_seconds(cells: TextCells) -> tuple[Ints, Mask]:
    hour, minute, second = (cells.whole(name) for name in ("hour", "minute", "second"))
    is_time = (minute < 60) & (second <= 60)
    if cells.any(lambda spelling: "half" in spelling.words):
        half = cells.each(
            lambda spelling: {"a": 0, "p": 12}.get(spelling.words.get("half", ""), -1), np.int64
        )
        is_time &= (half < 0) | (hour <= 12)
        hour = np.where(half < 0, hour, hour % 12 + half)
    return hour * 3600 + minute * 60 + second, is_time


def _with_fraction(cells: TextCells, seconds: Ints) -> Column:
    digits = _length(cells, "fraction")
    # Nanoseconds reach only from 1678 to 2262.
    places = 9 if digits.max() > 6 and np.abs(seconds).max() < 9e9 else 6
    return Column(
        seconds * 10**places + cells.whole("fraction") * 10 ** (9 - digits) // 10 ** (9 - places), 10**places
    )


def _length(cells: TextCells, name: str) -> Ints:
    return cells.each(lambda spelling: len(range(*spelling.spans.get(name, (0, 0)))), np.int64)
