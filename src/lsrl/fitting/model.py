"""A fitted model: its numbers, its names, and the way back to its rows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lsrl.core.moments import Moments
from lsrl.core.solution import Solution
from lsrl.core.surface import Surface, surface_of
from lsrl.core.terms import Terms
from lsrl.data.source import RowList, Source
from lsrl.data.variable import Variable

USUAL_LEVEL = 0.95


@dataclass(frozen=True, slots=True)
class Weighting:
    name: str
    power: int = 0
    """Weights are 1 / x to this power; where it is zero, `name` is their column or rule."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    solution: Solution
    xs: tuple[Variable, ...]
    y: Variable
    level: float = USUAL_LEVEL
    weighting: Weighting | None = None
    left_out: Mapping[str, RowList] = field(default_factory=dict)
    origin: str = "data"
    """Or "stream", "merged", "saved", "summary" or "equation"; only "data" has a source."""
    source: Source | None = None
    leverage_limit: float | None = None
    """The data's largest leverage, where that was found before the rows were given up."""
    stated: Mapping[str, float] | None = None
    """Of a line given by its equation: whichever of r, residual_sd, n and standard errors came with it."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """The data's `decimal`, `date_order` and `clock`, which the values that its user types will share."""
    inputs: tuple[Path, ...] = ()
    """The files that it came from, which no output may overwrite."""

    @property
    def terms(self) -> Terms:
        return self.solution.terms

    @property
    def moments(self) -> Moments:
        return self.solution.moments

    @cached_property
    def surface(self) -> Surface:
        return surface_of(self.solution)

    @property
    def n(self) -> int | None:
        return int(self.moments.n if self.stated is None else self.stated.get("n", 0)) or None

    @property
    def r(self) -> float:
        return self.solution.r if self.stated is None else self.stated.get("r", math.nan)

    @property
    def r_squared(self) -> float:
        return self.solution.r_squared if self.stated is None else self.r**2

    @property
    def residual_sd(self) -> float:
        return self.solution.residual_sd if self.stated is None else self.stated.get("residual_sd", math.nan)

    @property
    def is_perfect(self) -> bool:
        return self.solution.is_perfect if self.stated is None else abs(self.r) == 1

    @property
    def knows_centre(self) -> bool:
        """An equation alone says nothing of the means and standard deviations."""
        return self.stated is None

    def x_range(self, predictor: int = 0) -> tuple[float, float] | None:
        ranges = self.moments.ranges
        return (float(ranges[predictor][0]), float(ranges[predictor][1])) if ranges else None

    def extent(self, slot: int) -> float:
        """The size of a predictor's largest value; infinite for y, and where it is not known."""
        ends = self.x_range(slot) if slot < len(self.xs) else None
        return max(map(abs, ends)) if ends else math.inf
