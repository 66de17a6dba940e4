"""Any library's column as a category."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np

from lsrl.core.column import Column, Mask
from lsrl.data.values.cells import Numbers, level_name, library_of
from lsrl.data.values.labels import untrimmed_labels
from lsrl.data.values.spelling import EXACT
lazy from lsrl.data.values.numbering import number_groups

# Fewer than for numbers: None, Unknown and Missing may be answers.
NO_VALUE = re.compile(r"n/?a|#n/a|nan|null|<na>|[.?]|-+", re.IGNORECASE)


def category_of(raw: Any, markers: Collection[str] = ()) -> Numbers:
    """Blanks and `markers` are missing."""
    if library_of(raw) == "pandas":
        is_coded = raw.dtype.name == "category"
        codes, values = (raw.cat.codes.to_numpy(), raw.cat.categories) if is_coded else raw.factorize()
        values = [*values, None]  # at -1, which is pandas' code for no value
    else:
        groups, codes = number_groups(untrimmed_labels(raw).alias("level").to_frame())
        values = groups.to_series().to_list()
    names = ["" if value is None else level_name(value).strip(EXACT) for value in values]
    names = ["" if name in markers else name for name in names]
    levels = tuple(dict.fromkeys(filter(None, names)))
    if (
        names[: len(levels)] != list(levels)
        or len(names) > len(levels) + 1
        or (len(codes) and codes.max() >= len(levels))
    ):
        places = {level: at for at, level in enumerate(levels)}
        codes = np.array([places.get(name, -1) for name in names]).take(codes)
    if len(codes) and codes.min() < 0:
        return Numbers(Column(np.maximum(codes, 0), levels=levels), "category", codes < 0)
    return Numbers(Column(codes, levels=levels), "category")


def marked_rows(category: Numbers, known: Collection[str] = ()) -> Mask | None:
    """Those whose label is a marker of a missing value, such as NA, and no `known` level."""
    levels = category.column.levels or ()
    markers = [at for at, level in enumerate(levels) if NO_VALUE.fullmatch(level) and level not in known]
    if not markers:
        return None
    return np.isin(category.column.values, markers) & ~category.gaps


def label_counts(category: Numbers, rows: Mask | None) -> Counter[str]:
    """Of some rows, or of all."""
    codes, levels = category.column.values, category.column.levels or ()
    if category.missing is not None:
        rows = ~category.missing if rows is None else rows & ~category.missing
    counts = np.bincount(codes if rows is None else codes[rows], minlength=len(levels))
    return Counter({level: count for level, count in zip(levels, counts.tolist()) if count})
