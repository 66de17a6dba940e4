"""A fitted model: numbers and names alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from lsrl.core.covariance import Covariance
from lsrl.core.moments import Moments
from lsrl.core.solution import Solution
from lsrl.core.surface import Surface, surface_of
from lsrl.core.terms import Terms
from lsrl.data.row_list import RowList
from lsrl.data.variable import Variable
from lsrl.data.weights import rule_text
from lsrl.model.errors import ErrorOptions, Errors

USUAL_LEVEL = 0.95
Origin = Literal["data", "merged", "saved", "summary", "equation"]


@dataclass(frozen=True, slots=True)
class Weighting:
    column: str | None
    """None for x itself."""
    power: int = 0
    """Weights are 1 over this power of the column; where it is zero, they are the column."""

    @property
    def rule(self) -> str:
        return rule_text(self.column or "x", self.power)


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    solution: Solution
    xs: tuple[Variable, ...]
    y: Variable
    level: float = USUAL_LEVEL
    focus: int | None = None
    """The predictor that the answer leads with."""
    weighting: Weighting | None = None
    left_out: Mapping[str, RowList] = frozendict()
    origin: Origin = "data"
    error_options: ErrorOptions = field(default_factory=ErrorOptions)
    errors: Errors | None = None
    """None until they have been worked out. Only the textbook's figures can be had before that."""
    caveats: Mapping[str, str] = frozendict()
    """Of a saved model: what each check flagged when it had its rows."""
    was_clear: bool = False
    """Of a saved model: whether checks were made, and flagged nothing."""
    is_poor: bool = False
    """Whether the checks found it a poor summary of its data."""
    leverage_limit: float | None = None
    """The data's largest leverage, where that has been found."""
    stated: Mapping[str, float] | None = None
    """Of a line given by its equation: whichever of r, residual_sd, n and standard errors came with it."""
    formats: Mapping[str, str] = frozendict()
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

    def __post_init__(self) -> None:
        for name in ("left_out", "caveats", "formats", "stated"):
            if isinstance(mapping := getattr(self, name), dict):
                object.__setattr__(self, name, frozendict(mapping))

    def having(self, **findings: Any) -> Model:
        """The same fit with more known about it. What was worked out from the solution is kept."""
        model = replace(self, **findings)
        vars(model)["surface"] = self.surface
        return model

    @cached_property
    def covariance(self) -> Covariance:
        return self.errors.covariance if self.errors else self.textbook

    @property
    def textbook(self) -> Covariance:
        if self.error_options.sigma:
            return Covariance(kind="known", sd=self.error_options.sigma, dof=math.inf)
        dof = self.solution.dof_residual if self.stated is None else max((self.n or 0) - 2, 0)
        return Covariance(kind="classical", sd=self.solution.residual_sd, dof=dof)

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
    def adjusted_r_squared(self) -> float:
        n = self.n or 0
        if self.stated is not None:
            return 1 - (1 - self.r_squared) * (n - 1) / (n - 2) if n > 2 else math.nan
        return self.solution.adjusted_r_squared

    @property
    def residual_sd(self) -> float:
        return self.solution.residual_sd if self.stated is None else self.stated.get("residual_sd", math.nan)

    @property
    def is_perfect(self) -> bool:
        return self.solution.is_perfect if self.stated is None else abs(self.r) == 1

    @property
    def is_binary(self) -> bool:
        """Whether y is only ever 0 or 1, so that a prediction is a probability."""
        return (
            self.knows_centre
            and bool(self.moments.ranges)
            and not self.terms.response
            and self.moments.is_zero_or_one(-1)
        )

    @property
    def is_larger(self) -> bool:
        """Whether it has a category or several predictors."""
        return bool(self.terms.categories) or self.terms.predictors > 1

    @property
    def knows_centre(self) -> bool:
        """An equation alone says nothing of the means and standard deviations."""
        return self.stated is None

    def x_range(self, predictor: int = 0) -> tuple[float, float] | None:
        ranges = self.moments.ranges if self.xs[predictor].kind != "category" else None
        return (float(ranges[predictor][0]), float(ranges[predictor][1])) if ranges else None

    def extent(self, slot: int) -> float:
        """The size of a predictor's largest value; infinite for y, and where it is not known."""
        ends = self.x_range(slot) if slot < len(self.xs) else None
        return max(map(abs, ends)) if ends else math.inf


NO_ROWS = {
    "summary": "a fit from summary numbers has no rows",
    "equation": "a line given by its equation has no rows",
    "saved": "a saved model keeps no rows",
    "merged": "a merged fit keeps no rows",
}
