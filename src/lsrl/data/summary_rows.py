"""Rows that sum up others in ways that no running total shows: medians, extremes, a pivot's subtotals."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lsrl.core.column import Floats
from lsrl.data.cells import Numbers
from lsrl.data.totals import LABEL, amounts_of, rounds_to

if TYPE_CHECKING:
    import polars as pl

_MEASURES: dict[str, Callable[[Floats], Any]] = {
    r"n|count": lambda values: [len(values)],
    r"min(?:imum)?|lowest": lambda values: [values.min()],
    r"max(?:imum)?|highest": lambda values: [values.max()],
    r"median": lambda values: [np.median(values)],
    r"range": lambda values: [np.ptp(values)],
    r"s\.?e\.?m?|st(?:an)?d\w*\.? ?err\w*\.?": lambda values: [values.std(ddof=1) / np.sqrt(len(values))],
    r"s\.?d\.?|st(?:an)?d\w*\.? ?(?:dev)?\w*\.?": lambda values: [values.std(ddof=1), values.std()],
    r"var|variance": lambda values: [values.var(ddof=1), values.var()],
}
STATISTIC = rf"(?i)^(?:{'|'.join(_MEASURES)}):?$"
_LAST_ROWS = 30
# So many different statistics in a row need no checking, which a long file's last block could not give.
_PLAINLY_A_SUMMARY = 3
_MOST_PIVOT_ROWS = 5000


def summary_rows(labels: Sequence[pl.Series], numbers: Sequence[Numbers]) -> list[int]:
    """Their positions in a block, judged from the labels at its foot."""
    statistics, totals = dict[int, str](), set[int]()
    for column in labels:
        tail = column.tail(_LAST_ROWS).to_list()
        for at, cell in enumerate(tail, start=len(column) - len(tail)):
            text = (cell or "")[:100].strip()
            if re.match(STATISTIC, text):
                statistics[at] = text.rstrip(":").lower()
            elif re.search(LABEL, text):
                totals.add(at)
    if not statistics and not totals:
        return []
    values = np.array(amounts_of(numbers))
    with np.errstate(all="ignore"):
        return _statistics(values, statistics, totals) if statistics else _pivot(values, max(totals))


def _statistics(values: Floats, names: Mapping[int, str], totals: set[int]) -> list[int]:
    """Max may be a person, so some such row has to be that statistic of the others."""
    is_ordinary = np.asarray(np.isfinite(values).any(axis=0))
    is_ordinary[[*names, *totals]] = False
    foot = {at: name for at, name in names.items() if not is_ordinary[at:].any()}
    is_sound = len(set(foot.values())) >= _PLAINLY_A_SUMMARY or any(
        _is_statistic(name, values[:, at], values[:, is_ordinary]) for at, name in foot.items()
    )
    return list(foot) if is_sound else []


def _is_statistic(name: str, shown: Floats, others: Floats) -> bool:
    measure = next(each for pattern, each in _MEASURES.items() if re.fullmatch(pattern, name))
    agreed = [
        any(rounds_to(float(exact), value) for exact in measure(rest))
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
        at += int(ends.argmax()) + 2
    return [*heads, total]
