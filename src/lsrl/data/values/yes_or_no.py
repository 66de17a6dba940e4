"""A y of two words, which is fitted as 0 and 1."""

from collections.abc import Collection
from typing import Any

import numpy as np

from lsrl.core.column import Column
from lsrl.data.naming import quote
from lsrl.data.table import Table
from lsrl.data.values.categories import NO_VALUE, category_of, label_counts
from lsrl.data.values.cells import Numbers, kind_of_texts
from lsrl.data.values.same_level import spelling_key
from lsrl.exceptions import DataError


def two_words(table: Table, index: int, markers: Collection[str]) -> tuple[str, ...]:
    """The words for 0 and for 1, as declared or else in dictionary order; none unless there are just two."""
    if table.value_labels.get(index):
        return ()
    words: dict[str, str] = {}
    for block in table.blocks([], [index]):
        for word in label_counts(category_of(block.columns[index], markers), None):
            if not NO_VALUE.fullmatch(word):
                key = spelling_key(word)
                words[key] = max(word, words.get(key, word))
        if len(words) > 2:
            return ()
    if len(words) < 2 or any(kind_of_texts([word]) != "text" for word in words.values()):
        return ()
    declared = [word for word in table.declared_levels(index) or () if word in words.values()]
    return tuple(declared if len(declared) == 2 else sorted(words.values(), key=str.casefold))


def as_zero_or_one(raw: Any, words: tuple[str, ...], markers: Collection[str], header: str) -> Numbers:
    category = category_of(raw, markers)
    meanings = {spelling_key(word): float(value) for value, word in enumerate(words)}
    levels = category.column.levels or ()
    for level in label_counts(category, None):
        if spelling_key(level) not in meanings and not NO_VALUE.fullmatch(level):
            raise DataError(
                f"{quote(header)} is {quote(words[0])} or {quote(words[1])}, but also has {quote(level)}."
            )
    by_level = np.array([*(meanings.get(spelling_key(level), np.nan) for level in levels), np.nan])
    values = by_level[np.where(category.gaps, len(levels), category.column.values)]
    missing = np.isnan(values)
    return Numbers(Column(np.nan_to_num(values)), "number", missing if missing.any() else None)
