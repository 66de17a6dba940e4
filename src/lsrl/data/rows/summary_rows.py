"""Rows that sum up others in ways that no running total shows: medians, extremes, a pivot's subtotals."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lsrl.core.column import Floats
from lsrl.data.rows.totals import LABEL, amounts_of, rounds_to
from lsrl.data.values.cells import Numbers

if TYPE_CHECKING:
    import polars as pl

_MEASURES: dict[str, Callable[[Floats], Any]] = {
    r"n|count": lambda values: [len(values)],
    r"min(?:imum)?|lowest": lambda values: [values.min()],
    r"max(?:imum)?|highest": lambda values: [values.max()],
    r"median": lambda values: [np.median(values)],
    r"range": lambda values: [np.ptp(values)],
    r"s\.?e\.?m?|st(?:d|andard)?\.? ?err(?:or)?\.?": lambda values: [
        values.std(ddof=1) / np.sqrt(len(values))
    ],
    r"s\.?d\.?|std|st(?:d|andard)?\.? ?dev(?:iation|\.?[sp]|\.)?": lambda values: [
        values.std(ddof=1),
        values.std(),
    ],
    r"var|variance": lambda values: [values.var(ddof=1), values.var()],
}
STATISTIC = rf"(?i)^(?:{'|'.join(_MEASURES)}):?$"
_LAST_ROWS = 30
# A long file's last block cannot bear out its statistics, but so many in a row are no accident.
_PLAINLY_A_SUMMARY = 3
_MOST_PIVOT_ROWS = 5000


def summary_rows(labels: Sequence[pl.Series], numbers: Sequence[Numbers], *, is_whole: bool) -> list[int]:
    """Their positions in a block, judged from the labels at its foot."""
    statistics, totals = list[dict[int, str]](), dict[int, str]()
    for column in labels:
        tail = [(cell or "")[:100].strip().lower() for cell in column.tail(_LAST_ROWS)]
        places = list(enumerate(tail, start=len(column) - len(tail)))
        totals |= {at: text for at, text in places if re.search(LABEL, text)}
        # A label that repeats is a category, such as N for no.
        named = {at: text.rstrip(":") for at, text in places if re.match(STATISTIC, text)}
        if named := {at: name for at, name in named.items() if (column == column[at]).sum() == 1}:
            statistics.append(named)
    if not statistics and not totals:
        return []
    values = np.array(amounts_of(numbers))
    with np.errstate(all="ignore"):
        found = [at for named in statistics for at in _statistics(values, named, totals, is_whole=is_whole)]
        grand = [at for at, text in totals.items() if re.search("total|gesamt", text)]
        return found or (_pivot(values, max(grand)) if grand else [])


def _statistics(
    values: Floats, names: Mapping[int, str], totals: Iterable[int], *, is_whole: bool
) -> list[int]:
    """Max may be a person, so a row has to be that statistic of the others."""
    is_ordinary = np.asarray(np.isfinite(values).any(axis=0))
    is_ordinary[[*names, *totals]] = False
    foot = {at: name for at, name in names.items() if not is_ordinary[at:].any()}
    sound = [at for at, name in foot.items() if _is_statistic(name, values[:, at], values[:, is_ordinary])]
    # Two vouch for the rest, whose formulas may differ from these.
    return list(foot) if len(sound) > 1 or (not is_whole and len(foot) >= _PLAINLY_A_SUMMARY) else sound


def _is_statistic(name: str, shown: Floats, others: Floats) -> bool:
    measure = next(each for pattern, each in _MEASURES.items() if re.fullmatch(pattern, name))
    agreed = [
        any(rounds_to(float(exact), value, leeway=1e-9) for exact in measure(rest))
        for value, column in zip(shown.tolist(), others)
        if np.isfinite(value) and len(rest := column[np.isfinite(column)]) > 2
    ]
    return bool(agreed) and all(agreed)


def _pivot(values: Floats, total: int) -> list[int]:
    """The grand total and the subtotals, where each group is headed by its sum with no such label."""
    values, grand = np.nan_to_num(values[:, :total]), np.nan_to_num(values[:, total])
    if total > _MOST_PIVOT_ROWS or not grand.any() or not np.allclose(values.sum(axis=1), 2 * grand, 1e-3, 0):
        return []
    heads, at = [], 0
    while at < total:
        ends = np.isclose(values[:, at + 1 :].cumsum(axis=1), values[:, at, None], 1e-3, 0).all(axis=0)
        if not ends.any():
            return []
        heads.append(at)
        at += int(np.flatnonzero(ends)[-1]) + 2
    # Rows that merely come in pairs are no pivot table.
    return [*heads, total] if total > 2 * len(heads) else []
