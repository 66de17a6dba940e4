"""Any library's column as a category."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from lsrl.core.column import Column
from lsrl.data.values.cells import Numbers, level_name, library_of
from lsrl.data.values.labels import untrimmed_labels
from lsrl.data.values.spelling import EXACT
lazy from lsrl.data.values.numbering import number_groups

# Fewer than for numbers: None, Unknown and Missing may be answers.
NO_VALUE = re.compile(r"n/?a|#n/a|nan|null|<na>|[.?]|-+", re.IGNORECASE)


def category_of(raw: Any, markers: Collection[str] = (), head: Sequence[str] | None = None) -> Numbers:
    """`head` has the first cells of a text file or sheet, in which NA and the like mean no value."""
    if library_of(raw) == "pandas":
        is_coded = raw.dtype.name == "category"
        codes, values = (raw.cat.codes.to_numpy(), raw.cat.categories) if is_coded else raw.factorize()
        values = [*values, None]  # at -1, which is pandas' code for no value
    else:
        groups, codes = number_groups(untrimmed_labels(raw).alias("level").to_frame())
        values = groups.to_series().to_list()
    names = ["" if value is None else level_name(value).strip(EXACT) for value in values]
    names = [
        "" if name in markers or (head is not None and _is_no_value(name, head)) else name for name in names
    ]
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


def _is_no_value(name: str, head: Sequence[str]) -> bool:
    """Among EU and APAC, NA is North America."""
    is_code = name == "NA" and all(re.fullmatch(r"[A-Z]{2,5}|", cell.strip()) for cell in head)
    return bool(NO_VALUE.fullmatch(name)) and not is_code
