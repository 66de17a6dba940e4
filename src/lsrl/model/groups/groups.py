"""The lines of all the groups, as numbers and names."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import FTest
from lsrl.core.terms import Product, Terms
from lsrl.data.row_list import RowList
from lsrl.data.variable import Variable
from lsrl.model.model import Model, Weighting

PLAINLY = 0.01


@dataclass(frozen=True, slots=True, kw_only=True)
class Groups:
    keys: pl.DataFrame
    """Sorted, and under the user's own headers."""
    counts: Ints
    status: pl.Series
    coefficients: dict[Product, Floats]
    """Of the constant and then each column. A group has NaN for a level that it lacks."""
    r_squared: Floats
    residual_sd: Floats
    within_slope: float
    """The one slope that fits best when each group keeps its own intercept."""
    slopes_differ: FTest | None
    """The test of one set of slopes for all groups, against a set for each."""
    terms: Terms
    variables: list[Variable]
    overall: Model | None
    weighting: Weighting | None
    left_out: Mapping[str, RowList]

    @property
    def common_slope(self) -> float:
        """NaN where the slopes plainly differ."""
        return math.nan if self.slopes_differ and self.slopes_differ.p_value < PLAINLY else self.within_slope
