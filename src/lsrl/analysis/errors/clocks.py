"""The columns that may give the time, each with the shape that the rows have along it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.analysis.row_sample import Clock, RowSample, TimeColumn
from lsrl.analysis.time_names import calendar_length
from lsrl.core.column import Floats, Ints
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.model.errors import ErrorOptions

_SHAPES = ("series", "panel", "shared", "none")
# These were tuned on the tables of R's datasets, AER, plm, nlme and MASS packages.
_MOST_ROWS_AT_A_TIME = 1.25
_LEAST_EVEN_STEPS = 0.6
_MOST_UNEVEN_COUNTS = 0.2
_LEAST_FILLED = 0.4


def clocks_in(sample: RowSample, asked: ErrorOptions) -> list[Clock]:
    """The likeliest first. One that was asked for counts whatever its shape."""
    if not sample.others.times:
        return []
    random = sample.random()
    clocks = [_with_shape(each, random) for each in _candidates(sample.others.times, bool(asked.time))]
    if asked.time:
        return clocks
    clocks = [
        each for each in clocks if each.shape != "none" or each.is_predictor or asked.method == "serial"
    ]
    return sorted(clocks, key=_rank)


def _rank(clock: Clock) -> tuple[Any, ...]:
    return (
        _SHAPES.index(clock.shape),
        not clock.is_predictor,
        not clock.is_regular,
        not clock.is_date,
        clock.name,
    )


def _candidates(columns: Mapping[str, TimeColumn], is_asked: bool) -> Iterator[Clock]:
    def clock(parts: Mapping[str, float]) -> Clock:
        first = columns[next(iter(parts))]
        return Clock(tuple(parts.items()), first.kind == "date", first.is_predictor)

    for name, column in columns.items():
        if column.kind != "text" or is_asked:
            yield clock({name: 1})
    lengths = {name: calendar_length(name) for name, column in columns.items() if column.kind != "date"}
    calendar = {name: length for name, length in lengths.items() if length}
    calendar = dict(sorted(calendar.items(), key=lambda each: (-each[1], each[0])))
    if len(calendar) > 1:
        yield clock(calendar)
    times_of_day = [{name: 1 / SECONDS_PER_DAY} for name, each in columns.items() if each.kind == "duration"]
    if hours := {name: length for name, length in calendar.items() if length < 1}:
        times_of_day.append(hours)
    for name, column in columns.items():
        if column.kind == "date":
            yield from (clock({name: 1, **each}) for each in times_of_day)


def _with_shape(clock: Clock, sample: RowSample) -> Clock:
    times = clock.times(sample.block)
    distinct, counts = np.unique(times[np.isfinite(times)], return_counts=True)
    if len(distinct) < 3 or counts.sum() < 0.8 * len(times):
        return clock
    share = len(times) / sample.n
    rows_at_a_time = rows_per_label(counts, share)
    is_regular = len(clock.parts) > 1 or _is_regular(np.diff(distinct), share * rows_at_a_time)
    clock = replace(clock, is_regular=is_regular)
    # A measurement, such as how long a patient lived, may be named like a time. It has no even steps.
    if rows_at_a_time < _MOST_ROWS_AT_A_TIME:
        return (
            replace(clock, shape="series")
            if is_regular or clock.is_date or (clock.is_predictor and _is_the_only_number(sample))
            else clock
        )
    # What sampling adds to the variance of the counts is taken off.
    unevenness = (counts.var() - counts.mean() * (1 - share)) / counts.mean() ** 2
    if (is_regular and unevenness < _MOST_UNEVEN_COUNTS**2) or _has_units(times, len(distinct), sample):
        return replace(clock, shape="panel")
    return replace(clock, shape="shared") if clock.is_date else clock


def rows_per_label(counts: Ints, share: float) -> float:
    """How many rows of the whole have a typical row's label, from the counts in this share of them."""
    return 1 + float(counts @ (counts - 1.0)) / float(counts.sum()) / share


def _is_regular(steps: Floats, seen: float) -> bool:
    """Even steps, or small multiples of one. The sample has about the share `seen` of the times."""
    usual = float(np.median(steps))
    if np.mean(np.abs(steps / usual - 1) < 0.15) >= _LEAST_EVEN_STEPS:
        return True
    multiples = steps / steps.min()
    is_on_grid = np.mean(np.abs(multiples - np.rint(multiples)) < 0.15) > 0.9
    return bool(is_on_grid and usual / steps.min() <= 2 / min(seen, 1))


def _has_units(times: Floats, count: int, sample: RowSample) -> bool:
    """Whether some column has each of its values at most once at a time, and at many of the times."""
    for labels in sample.labels.values():
        units = labels.n_unique()
        if 2 <= units <= sample.n / 2 and sample.n >= _LEAST_FILLED * units * count:
            pairs = times + 1j * labels.rank("dense").fill_null(0).to_numpy()
            if len(np.unique(pairs)) > 0.95 * len(times):
                return True
    return False


def _is_the_only_number(sample: RowSample) -> bool:
    return sum(x.levels is None for x in sample.rows.xs) == 1
