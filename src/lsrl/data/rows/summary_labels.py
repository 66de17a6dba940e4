"""Finds the rows whose label says total, average or the like. A label only earns a row a hearing."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
lazy import polars as pl

from lsrl.core.column import Floats, Ints

_ANYWHERE = {
    "grand total": r"grand ?totals?",
    "total": r"(?:sub-?)?totals?|total[ei]|totaal|totalt|sum|summe|suma|somme|(?:ins)?gesamt\w*|итого|всего"
    r"|合計|合计|总计",
    "mean": r"averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media|среднее|平均",
    "all": r"overall|^all",
}
_ALONE = {
    "count": r"n|count",
    "min": r"min(?:imum)?|lowest",
    "max": r"max(?:imum)?|highest",
    "median": r"median",
    "range": r"range",
    "se": r"s\.?e\.?m?|st(?:d|andard)?\.? ?err(?:or)?\.?",
    "sd": r"s\.?d\.?|std|st(?:d|andard)?\.? ?dev(?:iation|\.?[sp]|\.)?",
    "variance": r"var|variance",
}
_LABEL = rf"(?i)\b(?:{'|'.join(_ANYWHERE.values())})\b"
_STATISTIC = "|".join(_ALONE.values())
SUMMARY = rf"{_LABEL}|^\s*(?:{_STATISTIC}):?\s*$"
FOOT_ROWS = 30
_HEAD_ROWS = 200
_LONGEST_LABEL = 50


@lru_cache(maxsize=1024)
def meaning_of(label: str) -> tuple[str, bool]:
    """Its word, and whether the label is plainly that: "North total" is, but "Total Wine" is not."""
    text = re.sub(r"\s*\(.*\)$", "", label.lower()).strip(" :*")
    if re.fullmatch(_STATISTIC, text):
        word = next(word for word, pattern in _ALONE.items() if re.fullmatch(pattern, text))
        return word, label.strip() != "N"  # more often no, or north
    for word, pattern in _ANYWHERE.items():
        if found := re.search(rf"\b(?:{pattern})\b", text):
            return word, found.end() == len(text) and ("total" in word or not found.start())
    return "blank", False


def labelled_rows(usual: Sequence[pl.Series], others: Sequence[pl.Series]) -> dict[int, str]:
    """By position. To search all `others` would outlast the fit, so each must first show such a word."""
    found: dict[int, str] = {}
    columns = [*usual, *others]
    ends = _telling_rows(columns[0]) if columns else None
    for at, column in enumerate(columns):
        labels = _summary_labels(column) if ends is not None and at < len(usual) else None
        if labels is not None and labels.is_empty():
            continue
        has_word = labels is not None and labels.str.contains(_LABEL).any()
        if has_word or shows_summary(column if ends is None else column[ends]):
            positions = _summaries_in(column, _summary_labels(column) if labels is None else labels)
            found = dict(zip(positions.tolist(), column.gather(positions).to_list())) | found
    return found


def blank_rows(labels: pl.Series, columns: Sequence[Floats]) -> list[int]:
    """A total may have no label. Where many rows have none, they must be larger than the rest."""
    if not 0 < labels.null_count() <= len(labels) / 3:
        return []
    found = labels.is_null().arg_true().to_numpy()
    first = found[:_HEAD_ROWS]
    sizes = (np.abs(np.nan_to_num(column[: first[-1] + 1])) for column in columns)
    is_large = any(size[first].mean() > 1.3 * size.mean() for size in sizes)
    blank: list[int] = (found if is_large else found[found >= len(labels) - FOOT_ROWS]).tolist()
    return blank


def shows_summary(cells: pl.Series) -> bool:
    """Among a few cells. A short label that is common there, such as N, is a category."""
    if not _has_letters(cells) or (found := cells.filter(cells.str.contains(SUMMARY))).is_empty():
        return False
    return any(len(label) > 3 or times < 10 for label, times in Counter(found).items())


def _telling_rows(first: pl.Series) -> Ints | None:
    """The head, the foot, and rows that start with an empty cell, as those with a label far along do."""
    if (count := len(first)) <= _HEAD_ROWS:
        return None
    blank = first.is_null().arg_true().head(_HEAD_ROWS).to_numpy() if first.has_nulls() else np.zeros(0, int)
    return np.concatenate([np.arange(_HEAD_ROWS), np.arange(count - FOOT_ROWS, count), blank])


def _has_letters(column: pl.Series) -> bool:
    return not (str(column[0] or "") < "A" and "!" <= str(column.max() or "!") < "A")


def _summary_labels(column: pl.Series) -> pl.Series:
    labels = _distinct(column) if _has_letters(column) else column.clear()
    return labels.filter(labels.str.contains(SUMMARY))


def _summaries_in(column: pl.Series, labels: pl.Series) -> Ints:
    labels = labels.filter(labels.str.len_chars() <= _LONGEST_LABEL).unique()
    # A label that often follows itself is a category, unless it is a total for each value of another column.
    head = column.head(10 * _HEAD_ROWS)
    again = head.filter(head == head.shift()).drop_nulls().alias("label").value_counts()
    common = [cell for cell, times in again.iter_rows() if times > 10 and not _is_plain_total(cell)]
    rare = column.is_in(labels.filter(~labels.is_in(common)).implode()).fill_null(False).to_numpy().copy()
    rare[-FOOT_ROWS:] = column.tail(FOOT_ROWS).is_in(labels.implode()).fill_null(False).to_numpy()
    return np.flatnonzero(rare)


def _is_plain_total(label: str) -> bool:
    return meaning_of(label) in (("total", True), ("all", True))


def _distinct(column: pl.Series) -> pl.Series:
    """Each value once where they are few, which is several times quicker to search than every row."""
    if len(column) <= 10_000 or len(first := column.head(1000).unique()) >= 200:
        return column
    hashes = column.hash()
    if len(first) <= 8 and sum((hashes == each).sum() for each in first.hash()) == len(column):
        return first
    return column.gather(hashes.arg_unique())
