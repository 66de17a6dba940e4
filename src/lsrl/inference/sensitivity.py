"""Whether the sign, the size and the conclusion of an answer survive other analyses."""

import math
from typing import Literal, NamedTuple

import numpy as np

from lsrl.inference.adjusted import Difference
from lsrl.model.model import Model

# A change within a quarter of the estimate, or within half its standard error, leaves the size as it was.
_MOST_CHANGE, _MOST_STANDARD_ERRORS = 0.25, 0.5


class Answer(NamedTuple):
    """One analysis's answer: a percentage where the first fits the log of y, or else in y's units."""

    estimate: float
    low: float
    high: float
    p_value: float

    @staticmethod
    def of(found: Difference, model: Model, first: Model) -> Answer:
        ends = found.in_percent(model) if first.terms.response == "log" else found.in_units(model)
        return Answer(ends[0], ends[1], ends[2], found.p_value)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def change_from(self, first: Answer) -> Literal["conclusion", "sign", "size"] | None:
        """The gravest way in which it differs. A sign that neither is sure of is no matter."""
        if self.excludes_zero and first.excludes_zero and self.estimate * first.estimate < 0:
            return "sign"
        if self.excludes_zero != first.excludes_zero and math.isfinite(self.low + first.low):
            return "conclusion"
        error = np.nan_to_num(first.high - first.low) / 4
        allowed = max(_MOST_CHANGE * abs(first.estimate), _MOST_STANDARD_ERRORS * error)
        return "size" if abs(self.estimate - first.estimate) > allowed else None
