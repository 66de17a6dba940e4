"""The columns beside the fitted ones that may give the rows' time, or whose repeats they are."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.data.batch import Batch
from lsrl.data.request import ReadOptions
from lsrl.data.selection import Selection
from lsrl.data.source import Source
from lsrl.data.values.cells import Numbers
from lsrl.data.values.typed import first_values, loose_values
from lsrl.data.variable import split_brackets
from lsrl.model.errors import Named

_MOST_SEARCHED, _MOST_SUBJECTS = 60, 6
# In days, roughly: they need only keep the order.
_CALENDAR = {
    "year": 400,
    "quarter": 100,
    "month": 32,
    "week": 7,
    "day": 1,
    "hour": 1 / 24,
    "minute": 1 / 1440,
}
_UNITS = r"s|(sec|second|min|minute|hr|hour|day|week|wk|month|quarter|year|yr)s?|ms|h|d|qtr"
_TIME = re.compile(
    r"(.*: ?|(decimal|elapsed|calendar|fiscal|study|run|sample|unix|model) )?"
    r"(t|time|timestamp|time ?point|date|datetime|elapsed|epoch|period"
    rf"|zeit|jahr|datum|(?!min$|ms$)(?=\w{{2}})(?:{_UNITS}))"
    rf"( (in )?({_UNITS}|elapsed|index|no|number|stamp|utc|since .*|after .*|of year))?"
)
_SUBJECT = re.compile(
    r"(.* )?(id|subj|subject|patient|participant|person|animal|mouse|rat|plant|tree|plot|site|school"
    r"|class|firm|store|batch|run|lot|litter|family|household|cluster|group|block|unit|machine|sensor"
    r"|device|user)( ?(id|no|num|number|code))?"
)


@dataclass(frozen=True, slots=True)
class Clock:
    """One column or, like year and month, several that together put the rows in order."""

    parts: tuple[tuple[Named, float], ...]
    is_date: bool
    options: ReadOptions

    @property
    def name(self) -> str:
        return " and ".join(split_brackets(column.header)[0] for column, _ in self.parts)

    def times(self, batch: Batch) -> Column:
        total, selection, zone = np.zeros(len(batch)), batch.selection, None
        for column, size in self.parts:
            if (index := column.within(selection.table)) is None:
                return Column(total * np.nan)
            if index in selection.xs and index not in selection.categories:
                values = Numbers(batch.rows.xs[selection.xs.index(index)])
            else:
                values = loose_values(batch.cells(index), selection.table, index, self.options)
            total += size * values.floats()
            zone = values.column.zone
        return Column(total, zone=zone)


def is_named_like_time(header: str) -> bool:
    return bool(_TIME.fullmatch(_words(header)))


def is_named_like_subject(header: str) -> bool:
    return bool(_SUBJECT.fullmatch(_words(header)))


def clock_of(selection: Selection, asked: Named | None, options: ReadOptions) -> Clock | None:
    table = selection.table
    if asked:
        return Clock(((asked, 1),), "date" in table.kind(asked.place), options)
    places = dict.fromkeys([*selection.xs, *range(min(len(table.headers), _MOST_SEARCHED))])
    columns = [
        Named(table.headers[at], at)
        for at in places
        if at not in (selection.y, selection.weights, *selection.by)
    ]
    for column in columns:
        if "date" in table.kind(column.place):
            return Clock(((column, 1),), True, options)
    named = [
        each
        for each in columns
        if is_named_like_time(each.header) and table.kind(each.place) in ("number", "duration")
    ]
    parts = tuple(
        (each, _CALENDAR[_words(each.header)]) for each in named if _words(each.header) in _CALENDAR
    )
    if len(parts) > 1:
        return Clock(parts, False, options)
    for column in named:
        if column.place in selection.xs or _counts_on(first_values(table, column.place, options).floats()):
            return Clock(((column, 1),), False, options)
    return None


def _counts_on(values: Floats) -> bool:
    """As a clock does, and a measurement does not: in order, or in even steps."""
    values = values[np.isfinite(values)]
    steps, gaps = np.diff(values), np.diff(np.sort(values))
    if len(steps) < 3 or max((steps >= 0).mean(), (steps <= 0).mean()) > 0.9:
        return True
    if (usual := np.median(steps)) > 0 and (steps == usual).mean() > 0.6:  # over again for each unit
        return True
    return bool(gaps.min() > 0 and np.allclose(gaps / gaps.min(), np.rint(gaps / gaps.min()), atol=0.01))


def subject_columns(source: Source) -> list[Named]:
    """Labels, and whole numbers that are named like labels or come in runs as they do."""
    selection, table, found = source.first_rows, source.first_rows.table, []
    for at, header in enumerate(table.headers[:_MOST_SEARCHED]):
        if at in (*selection.fitted, *selection.by) or (kind := table.kind(at)) not in ("text", "number"):
            continue
        head = list(map(str, source.head(at)))
        runs = 1 + sum(map(str.__ne__, head, head[1:]))
        is_named, repeats = is_named_like_subject(header), len(set(head)) < 0.7 * len(head)
        is_label = kind == "text" or table.declared_levels(at) is not None
        is_whole = all(re.fullmatch(r"\W?\d*(\.0)?|None|nan", cell) for cell in head)
        in_runs = (
            is_whole and repeats and (runs == len(set(head)) or _takes_turns(head) or _numbers_them(head))
        )
        if (is_named or (is_label and repeats) or in_runs) and not is_named_like_time(header):
            found.append((not is_named, at))
    return [Named(table.headers[at], at) for _, at in sorted(found)[:_MOST_SUBJECTS]]


def _takes_turns(head: list[str]) -> bool:
    count = len(set(head))
    return head[count:] == head[:-count]


def _numbers_them(head: list[str]) -> bool:
    """Each new value is one more than the last, as when subjects are numbered as they come."""
    numbers = [int(found[1]) for cell in dict.fromkeys(head) if (found := re.search(r"(\d{1,18})", cell))]
    return len(numbers) > 5 and set(np.diff(numbers).tolist()) == {1}


def _words(header: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", split_brackets(header[:200])[0])
    return " ".join(re.split(r"[\s_./-]+", name.lower())).strip()
