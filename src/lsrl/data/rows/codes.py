"""Numbers such as -999 that stand for a missing value."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Floats

_CODE = re.compile(r"-(9{2,}(\.9+|\.25)?|9\.9{2,}|32768|9\.9+e\+\d+|1e\+[23]\d)")


@dataclass(frozen=True, slots=True)
class LowValues:
    """The lowest values of a column, so far as they look like codes, and the range of the rest."""

    suspects: Counter[float]
    low: float
    high: float

    def merge(self, other: LowValues) -> LowValues:
        return LowValues(self.suspects + other.suspects, min(self.low, other.low), max(self.high, other.high))

    def codes(self) -> frozenset[float]:
        """The suspects that lie far below every other value."""
        if self.low > self.high:
            return frozenset(value for value in self.suspects if value <= -99)
        low = self.low
        for value in sorted(self.suspects, reverse=True):
            is_far = low - value > max(self.high - low, -value / 2)
            is_lone_negative = low >= 0 and (value <= -999 or (value <= -99 and self.suspects[value] > 1))
            if is_far or is_lone_negative:
                return frozenset(other for other in self.suspects if other <= value)
            low = min(low, value)
        return frozenset()


def span_of(values: Floats) -> LowValues:
    suspects: Counter[float] = Counter()
    while len(values):
        low = float(values.min())
        if math.isnan(low):
            values = values[~np.isnan(values)]
        elif low < -9 and looks_like_code(f"{low:.7g}"):
            suspects[low] = int(np.count_nonzero(values == low))
            values = values[values != low]
        else:
            return LowValues(suspects, low, float(values.max()))
    return LowValues(suspects, math.inf, -math.inf)


def looks_like_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))
