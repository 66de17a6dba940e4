"""Numbers such as -999 that stand for a missing value."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
lazy import polars as pl

from lsrl.core.column import Floats

_CODE = re.compile(r"-(9{2,}(\.9+|\.25)?|9\.9{2,}|32768|9\.9+e\+\d+|1e\+[23]\d)")
_USUAL = (-99, -999, -9999, -99.9, -99.99, -999.9)
_FEWEST_IN_A_GROUP = 3
_MOST_UNFAMILIAR = 4
# Surveys use -77 and -88. Higher values are common enough to need a wide gap above them.
_LOW_FOR_A_CODE = -77


@dataclass(frozen=True, slots=True)
class LowValues:
    """The lowest values of a column, so far as they look like codes, and the range of the rest."""

    suspects: Counter[float]
    low: float
    high: float
    prices: frozenset[float] = frozenset()
    """The suspects that may be refunds: the amount, or its ending of .99, is common in the column."""
    lowest: Counter[float] = field(default_factory=Counter)
    """The first few values from `low` up, while they are negative and whole."""
    above: float = math.inf
    """The next value after those."""

    def merge(self, other: LowValues) -> LowValues:
        low, high = min(self.low, other.low), max(self.high, other.high)
        suspects, prices = self.suspects + other.suspects, self.prices | other.prices
        above = min(self.above, other.above)
        return LowValues(suspects, low, high, prices, self.lowest + other.lowest, above)

    def unfamiliar_code(self) -> float | None:
        """A value such as -200 that repeats far below the rest. It may as well be real, so it is asked."""
        values = sorted(value for value in self.lowest if value < self.above)[:_MOST_UNFAMILIAR]
        repeated = None
        for value, rest in zip(values, sorted([*self.lowest, self.above])[1:]):
            if self.lowest[value] > 1:
                repeated = repeated or value
            elif len(set(f"{-value:.0f}")) > 1:  # one -777 does not hide many -888
                return None
            if repeated and _stands_apart(value, rest, self.high):
                return repeated
        return None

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
    if ends is not None and ends[0] > -9 and not _is_negative_and_whole(ends[0]):
        return LowValues(suspects, float(ends[0]), float(ends[1]), above=float(ends[0]))
    while len(values):
        low = float(values.min())
        if math.isnan(low):
            values = values[~np.isnan(values)]
        elif low < -9 and looks_like_code(f"{low:.7g}"):
            suspects[low] = int(np.count_nonzero(values == low))
            values = values[values != low]
        else:
            prices = frozenset(value for value in suspects if _is_a_price(value, values))
            return LowValues(suspects, low, float(values.max()), prices, *_lowest(values, low))
    return LowValues(suspects, math.inf, -math.inf)


def _lowest(values: Floats, low: float) -> tuple[Counter[float], float]:
    """The first few values from `low` up that are negative and whole, and the value after them."""
    found: Counter[float] = Counter()
    # Where whole numbers run on without a gap, only the few rows at the bottom need be searched.
    if _is_negative_and_whole(low) and (values == low + _MOST_UNFAMILIAR).any():
        values = values[values <= low + _MOST_UNFAMILIAR]
    while _is_negative_and_whole(low) and len(found) < _MOST_UNFAMILIAR:
        found[low] = int(np.count_nonzero(values == low))
        values = values[values > low]
        low = float(values.min()) if len(values) else math.inf
    return found, low


def _is_negative_and_whole(value: float) -> bool:
    return value < 0 and float(value).is_integer()


def _stands_apart(value: float, low: float, high: float) -> bool:
    """From other values that run from `low` to `high`."""
    # Settings such as -100, 0, 100 and 200 are steps of one size.
    if low >= high or (low % value == 0 and high % value == 0):
        return False
    is_far = low - value > 2 * (high - low)
    if value <= _LOW_FOR_A_CODE:
        return is_far or low >= 0
    return is_far and low >= 0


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
