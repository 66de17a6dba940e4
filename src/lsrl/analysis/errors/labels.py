"""A column's labels as hashes, by the one rule for spelling."""

from typing import NamedTuple

import numpy as np
lazy import polars as pl

from lsrl.analysis.row_sample import RowBlock, RowSample
from lsrl.core.column import Ints
from lsrl.core.label_sums import Keys
from lsrl.data.values.categories import NO_VALUE
from lsrl.data.values.same_level import MOST_SPELLINGS, spelling_key
lazy from lsrl.data.values.numbering import number_groups

BLANK = 0
_FEW_ROWS = 2000


class LabelRule(NamedTuple):
    name: str
    markers: tuple[str, ...]
    drops_markers: bool
    """Whether NA and the like are blank."""
    pools_spellings: bool

    @staticmethod
    def of(sample: RowSample, name: str) -> LabelRule:
        labels, options = sample.labels[name], sample.others.options
        is_text = labels.dtype == pl.String and name not in sample.others.declared
        pools_spellings = is_text and not options.keep_spellings and labels.n_unique() <= MOST_SPELLINGS
        return LabelRule(name, options.missing, is_text and not options.keep_markers, pools_spellings)

    def keys(self, block: RowBlock) -> tuple[Keys, Ints]:
        """Row i has the hash `keys[codes[i]]`, which is BLANK where it has no label."""
        labels = block.labels[self.name]
        if len(labels) <= _FEW_ROWS:
            return self._hashes(labels), np.arange(len(labels))
        distinct, codes = number_groups(labels.alias("label").to_frame())
        is_present = np.bincount(codes, minlength=len(distinct)) > 0
        return self._hashes(distinct.to_series())[is_present], (np.cumsum(is_present) - 1)[codes]

    def row_keys(self, block: RowBlock) -> Keys:
        keys, codes = self.keys(block)
        return keys[codes]

    def _hashes(self, labels: pl.Series) -> Keys:
        text = labels.cast(str)
        if labels.dtype.is_float():
            text = text.str.strip_suffix(".0")
        is_blank = text.is_null() | text.is_in(self.markers)
        if self.drops_markers:
            is_blank |= text.str.contains(f"(?i)^(?:{NO_VALUE.pattern})$")
        if self.pools_spellings:
            text = text.replace({each: spelling_key(each) for each in text.drop_nulls().unique()})
        return np.where(is_blank.to_numpy(), np.uint64(BLANK), text.hash().to_numpy())
