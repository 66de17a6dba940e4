"""Numbers such as -999 that stand for a missing value."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy import polars as pl

from lsrl.core.column import Floats

_CODE = re.compile(r"-(9{2,}(\.9+|\.25)?|9\.9{2,}|32768|9\.9+e\+\d+|1e\+[23]\d)")
_USUAL = (-99, -999, -9999, -99.9, -99.99, -999.9)
_FEWEST_IN_A_GROUP = 3


@dataclass(frozen=True, slots=True)
class LowValues:
    """The lowest values of a column, so far as they look like codes, and the range of the rest."""

    suspects: Counter[float]
    low: float
    high: float
    prices: frozenset[float] = frozenset()
    """The suspects that may be refunds: the amount, or its ending of .99, is common in the column."""

    def merge(self, other: LowValues) -> LowValues:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return LowValues(self.suspects + other.suspects, low, high, self.prices | other.prices)

    def codes(self) -> frozenset[float]:
        """The suspects that lie far below every other value, or are the only ones below zero."""
        if self.low > self.high:
            return frozenset(value for value in self.suspects if value <= -99)
        low = self.low
        for value in sorted(self.suspects, reverse=True):
            is_far = low - value > max(self.high - low, -value / 2)
            is_lone = (
                low >= 0 and value <= -99 and (value % 1 == 0 or self.suspects[value] > 1 or value < -999)
            )
            if is_far or is_lone:
                return frozenset(other for other in self.suspects if other <= value)
            low = min(low, value)
        return frozenset()


def span_of(values: Floats, ends: Floats | None = None) -> LowValues:
    suspects: Counter[float] = Counter()
    if ends is not None and ends[0] > -9:
        return LowValues(suspects, *ends.tolist())
    while len(values):
        low = float(values.min())
        if math.isnan(low):
            values = values[~np.isnan(values)]
        elif low < -9 and looks_like_code(f"{low:.7g}"):
            suspects[low] = int(np.count_nonzero(values == low))
            values = values[values != low]
        else:
            prices = (value for value in suspects if _is_a_price(value, values))
            return LowValues(suspects, low, float(values.max()), frozenset(prices))
    return LowValues(suspects, math.inf, -math.inf)


def _is_a_price(value: float, others: Floats) -> bool:
    is_alike = np.isclose(others % 1, 0.99) if math.isclose(-value % 1, 0.99) else others == -value
    return bool(is_alike.sum() * 6 > len(others))


def codes_of_a_group(values: Floats, keys: Sequence[pl.Series]) -> frozenset[float]:
    """Values that are codes among the rows of one group, though other groups hide that."""
    if not (is_usual := np.isin(values, _USUAL)).any():
        return frozenset()
    frame = pl.DataFrame({str(at): key for at, key in enumerate(keys)} | {"value": values, "usual": is_usual})
    groups = frame.group_by(frame.columns[:-2]).agg("value", pl.col("usual").any()).filter("usual")
    spans = (span_of(each.to_numpy()) for each in groups["value"] if len(each) > _FEWEST_IN_A_GROUP)
    return frozenset(code for span in spans if span.low >= 0 for code in span.codes())


def looks_like_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))
